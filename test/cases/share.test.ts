import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { share } from "./share.case.ts";

runCase(useTarget(), share);
