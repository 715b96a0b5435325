import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { administration } from "./administration.case.ts";

runCase(useTarget(), administration);
