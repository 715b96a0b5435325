import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { networkParts } from "./network-parts.case.ts";

runCase(useTarget(), networkParts);
