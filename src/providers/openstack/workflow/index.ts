import type { Types } from "../declare.ts";

export const workflow: Types = {
  resources: [],
  dataSources: [],
};
