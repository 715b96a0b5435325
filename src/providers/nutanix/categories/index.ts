import type { Types } from "../declare.ts";

export const categories: Types = { resources: [], dataSources: [] };
