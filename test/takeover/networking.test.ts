import { networking } from "../cases/networking.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

// The id of a list of ids is a digest of them, and ours is another one.
runTakeover(useTarget(), networking, { differs: [/^data\.\w+_ids_v2\.\w+\.id$/] });
