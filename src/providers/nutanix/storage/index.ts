import type { Types } from "../declare.ts";

export const storage: Types = { resources: [], dataSources: [] };
