import type { Types } from "../declare.ts";

export const bgpVpn: Types = {
  resources: [],
  dataSources: [],
};
