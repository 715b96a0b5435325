import { loadBalancing } from "../cases/load-balancer.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), loadBalancing);
