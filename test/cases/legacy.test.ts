import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { legacy } from "./legacy.case.ts";

runCase(useTarget({ retiredApis: true }), legacy);
