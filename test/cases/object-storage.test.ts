import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { objectStorage } from "./object-storage.case.ts";

runCase(useTarget(), objectStorage);
