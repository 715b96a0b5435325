import type { Types } from "../declare.ts";

export const loadBalancing: Types = {
  resources: [],
  dataSources: [],
};
