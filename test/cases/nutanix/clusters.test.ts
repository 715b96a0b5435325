import { runCase } from "../../support/case.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { nutanixClusters } from "./clusters.case.ts";

runCase(useNutanix(), nutanixClusters);
