import { tapMirrors } from "../cases/taas.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), tapMirrors);
