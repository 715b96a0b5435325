import type { Types } from "../declare.ts";
import { allVms, oneVm } from "./data-sources.ts";
import { virtualMachine } from "./virtual-machine.ts";

export const virtualMachines: Types = { resources: [virtualMachine], dataSources: [oneVm, allVms] };
