import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { containerInfra } from "./container-infra.case.ts";

runCase(useTarget(), containerInfra);
