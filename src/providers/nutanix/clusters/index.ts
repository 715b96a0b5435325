import type { Types } from "../declare.ts";

export const clusters: Types = { resources: [], dataSources: [] };
