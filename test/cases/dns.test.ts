import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { dns } from "./dns.case.ts";

runCase(useTarget(), dns);
