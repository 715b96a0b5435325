import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { networkingOptions } from "./networking-options.case.ts";

runCase(useTarget(), networkingOptions);
