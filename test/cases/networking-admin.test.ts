import { runCase } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { networkingAsAdmin } from "./networking-admin.case.ts";

runCase(useTarget(), networkingAsAdmin);
