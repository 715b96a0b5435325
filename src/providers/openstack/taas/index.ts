import type { Types } from "../declare.ts";

export const tapAsAService: Types = {
  resources: [],
  dataSources: [],
};
