import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { keyManager } from "./key-manager.case.ts";

runCase(useTarget(), keyManager);
