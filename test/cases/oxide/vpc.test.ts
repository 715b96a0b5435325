import { runCase } from "../../support/case.ts";
import { useOxide } from "../../support/oxide.ts";
import { oxideVpc } from "./vpc.case.ts";

runCase(useOxide(), oxideVpc);
