import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { networking } from "./networking.case.ts";

runCase(useTarget(), networking);
