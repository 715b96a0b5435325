import type { Types } from "../declare.ts";
import { endpointGroup } from "./endpoint-group.ts";
import { ikePolicy } from "./ike-policy.ts";
import { ipsecPolicy } from "./ipsec-policy.ts";
import { service } from "./service.ts";
import { siteConnection } from "./site-connection.ts";

export const vpn: Types = {
  resources: [endpointGroup, ikePolicy, ipsecPolicy, service, siteConnection],
  dataSources: [],
};
