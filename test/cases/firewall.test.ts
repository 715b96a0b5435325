import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { firewall } from "./firewall.case.ts";

runCase(useTarget(), firewall);
