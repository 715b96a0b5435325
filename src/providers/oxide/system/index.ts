import type { Types } from "../declare.ts";

export const system: Types = { resources: [], dataSources: [] };
