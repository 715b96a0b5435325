import { runCase } from "../../support/case.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { networking } from "./networking.case.ts";

runCase(useNutanix(), networking);
