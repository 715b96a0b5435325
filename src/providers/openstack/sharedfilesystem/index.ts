import type { Types } from "../declare.ts";

export const sharedFileSystem: Types = {
  resources: [],
  dataSources: [],
};
