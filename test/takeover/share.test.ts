import { share } from "../cases/share.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

// The id of a list of zones is a digest of them, and ours is another one.
// The incumbent leaves a snapshot's project empty.
runTakeover(useTarget(), share, { differs: [/zones_v2\.all\.id$/, /snapshot_v2\.original\.project_id$/] });
