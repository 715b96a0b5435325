import type { Types } from "../declare.ts";

export const database: Types = {
  resources: [],
  dataSources: [],
};
