import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { identity } from "./identity.case.ts";

runCase(useTarget(), identity);
