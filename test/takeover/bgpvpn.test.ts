import { bgpVpn } from "../cases/bgpvpn.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), bgpVpn);
