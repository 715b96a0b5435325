import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { orchestration } from "./orchestration.case.ts";

runCase(useTarget(), orchestration);
