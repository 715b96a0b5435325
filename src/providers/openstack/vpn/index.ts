import type { Types } from "../declare.ts";

export const vpn: Types = {
  resources: [],
  dataSources: [],
};
