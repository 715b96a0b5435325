import type { Types } from "../declare.ts";
import { workflowData } from "./workflow.ts";

export const workflow: Types = {
  resources: [],
  dataSources: [workflowData],
};
