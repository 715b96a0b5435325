import { legacy } from "../cases/legacy.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget({ retiredApis: true }), legacy, { incumbent: process.env.FREEHOLD_OLD_INCUMBENT });
