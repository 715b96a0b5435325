import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { writeOnly } from "./write-only.case.ts";

runCase(useTarget(), writeOnly);
