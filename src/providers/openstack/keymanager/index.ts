import type { Types } from "../declare.ts";

export const keyManager: Types = {
  resources: [],
  dataSources: [],
};
