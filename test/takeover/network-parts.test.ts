import { networkParts } from "../cases/network-parts.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), networkParts, {
  // The digest of a list of ids is our own.
  differs: [/^data\.openstack_networking_subnet_ids_v2\.rack\.id$/],
});
