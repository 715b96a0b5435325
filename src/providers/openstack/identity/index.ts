import type { Types } from "../declare.ts";
import { authScope } from "./data/auth-scope.ts";

export const identity: Types = {
  resources: [],
  dataSources: [authScope],
};
