import type { Types } from "../declare.ts";

export const compute: Types = { resources: [], dataSources: [] };
