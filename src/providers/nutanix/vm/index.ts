import type { Types } from "../declare.ts";

export const virtualMachines: Types = { resources: [], dataSources: [] };
