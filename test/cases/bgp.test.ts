import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { bgp } from "./bgp.case.ts";

runCase(useTarget(), bgp);
