import type { Types } from "../declare.ts";

export const qos: Types = {
  resources: [],
  dataSources: [],
};
