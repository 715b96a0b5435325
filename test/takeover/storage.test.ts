import { storage } from "../cases/storage.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

// The id of a list of ids or zones is a digest of them, and ours is another one.
runTakeover(useTarget(), storage, { differs: [/^data\.\w+_(ids_v2|zones_v3)\.\w+\.id$/] });
