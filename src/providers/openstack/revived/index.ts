import type { Types } from "../declare.ts";

export const revived: Types = {
  resources: [],
  dataSources: [],
};
