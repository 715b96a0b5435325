import { vpn } from "../cases/vpn.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), vpn);
