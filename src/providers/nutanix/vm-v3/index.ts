import type { Types } from "../declare.ts";

export const v3VirtualMachines: Types = { resources: [], dataSources: [] };
