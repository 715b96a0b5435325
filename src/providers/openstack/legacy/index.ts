import type { Types } from "../declare.ts";

export const legacy: Types = {
  resources: [],
  dataSources: [],
};
