import type { Types } from "../declare.ts";

export const orchestration: Types = {
  resources: [],
  dataSources: [],
};
