import type { Types } from "../declare.ts";

export const vpc: Types = { resources: [], dataSources: [] };
