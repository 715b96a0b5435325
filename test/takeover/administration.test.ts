import { administration } from "../cases/administration.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), administration);
