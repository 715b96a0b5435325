import type { Types } from "../declare.ts";
import { stack } from "./stack.ts";

export const orchestration: Types = {
  resources: [stack],
  dataSources: [],
};
