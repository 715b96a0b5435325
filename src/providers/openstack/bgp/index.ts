import type { Types } from "../declare.ts";

export const bgp: Types = {
  resources: [],
  dataSources: [],
};
