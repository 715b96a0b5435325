import { runCase } from "../../support/case.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { affinityCase } from "./affinity.case.ts";

runCase(useNutanix(), affinityCase);
