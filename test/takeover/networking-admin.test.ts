import { networkingAsAdmin } from "../cases/networking-admin.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

runTakeover(useTarget(), networkingAsAdmin);
