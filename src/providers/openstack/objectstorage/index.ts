import type { Types } from "../declare.ts";

export const objectStorage: Types = {
  resources: [],
  dataSources: [],
};
