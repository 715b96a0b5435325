import { objectStorage } from "../cases/object-storage.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

// A project has one account, and the case may be using the other user's.
runTakeover(
  useTarget(),
  { ...objectStorage, asAdmin: true },
  {
    // We leave out of `headers` what is secret, and what differs in every reply.
    differs: [/\.headers\.(Date|X-Trans-Id|X-Openstack-Request-Id|X-Account-Meta-Temp-Url-Key)$/],
  },
);
