import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { compute } from "./compute.case.ts";

runCase(useTarget(), compute);
