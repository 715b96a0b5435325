import type { Types } from "../declare.ts";
import { networkAssociation } from "./network-association.ts";
import { portAssociation } from "./port-association.ts";
import { routerAssociation } from "./router-association.ts";
import { vpn } from "./vpn.ts";

export const bgpVpn: Types = {
  resources: [vpn, networkAssociation, portAssociation, routerAssociation],
  dataSources: [],
};
