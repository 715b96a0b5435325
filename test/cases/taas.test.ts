import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { tapMirrors } from "./taas.case.ts";

runCase(useTarget(), tapMirrors);
