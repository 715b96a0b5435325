import { runCase } from "../../support/case.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { v3VirtualMachines } from "./vm-v3.case.ts";

runCase(useNutanix(), v3VirtualMachines);
