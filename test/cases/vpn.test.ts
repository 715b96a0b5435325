import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { vpn } from "./vpn.case.ts";

runCase(useTarget(), vpn);
