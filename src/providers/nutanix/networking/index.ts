import type { Types } from "../declare.ts";

export const networking: Types = { resources: [], dataSources: [] };
