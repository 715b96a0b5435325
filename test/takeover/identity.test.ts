import { identity } from "../cases/identity.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

// A list of ids has a digest of our own for its id.
runTakeover(useTarget(), identity, { differs: [/project_ids_v3\.\w+\.id$/] });
