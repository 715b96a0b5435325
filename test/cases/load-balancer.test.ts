import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { loadBalancing } from "./load-balancer.case.ts";

runCase(useTarget(), loadBalancing);
