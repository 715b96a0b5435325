import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { bgpVpn } from "./bgpvpn.case.ts";

runCase(useTarget(), bgpVpn);
