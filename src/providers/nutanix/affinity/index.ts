import type { Types } from "../declare.ts";

export const affinity: Types = { resources: [], dataSources: [] };
