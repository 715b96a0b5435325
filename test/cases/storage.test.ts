import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { storage } from "./storage.case.ts";

runCase(useTarget(), storage);
