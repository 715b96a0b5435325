import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { revived } from "./revived.case.ts";

runCase(useTarget(), revived);
