import { runCase } from "../../support/case.ts";
import { useOxide } from "../../support/oxide.ts";
import { compute } from "./compute.case.ts";

runCase(useOxide(), compute);
