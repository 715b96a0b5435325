import type { Types } from "../declare.ts";

export const containerInfra: Types = {
  resources: [],
  dataSources: [],
};
