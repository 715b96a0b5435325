import { bgp } from "../cases/bgp.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), bgp);
