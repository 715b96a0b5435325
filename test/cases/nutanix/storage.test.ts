import { runCase } from "../../support/case.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { storageCase } from "./storage.case.ts";

runCase(useNutanix(), storageCase);
