import type { Types } from "../declare.ts";
import { shareAccess } from "./access.ts";
import { shareData } from "./data/share.ts";
import { shareNetworkData } from "./data/share-network.ts";
import { snapshotData } from "./data/snapshot.ts";
import { shareZones } from "./data/zones.ts";
import { securityService } from "./security-service.ts";
import { share } from "./share/resource.ts";
import { shareNetwork } from "./share-network.ts";

export const sharedFileSystem: Types = {
  resources: [share, shareAccess, shareNetwork, securityService],
  dataSources: [shareData, shareNetworkData, snapshotData, shareZones],
};
