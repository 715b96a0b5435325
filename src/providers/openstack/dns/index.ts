import type { Types } from "../declare.ts";

export const dns: Types = {
  resources: [],
  dataSources: [],
};
