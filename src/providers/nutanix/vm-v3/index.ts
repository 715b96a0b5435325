import type { Types } from "../declare.ts";
import { virtualMachineLookup } from "./data-source.ts";
import { virtualMachine } from "./virtual-machine.ts";

export const v3VirtualMachines: Types = { resources: [virtualMachine], dataSources: [virtualMachineLookup] };
