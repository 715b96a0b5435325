import { runCase } from "../../support/case.ts";
import { useOxide } from "../../support/oxide.ts";
import { oxideSystem } from "./system.case.ts";

runCase(useOxide(), oxideSystem);
