import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { computeOptions } from "./compute-options.case.ts";

runCase(useTarget(), computeOptions);
