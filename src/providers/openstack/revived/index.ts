import type { Types } from "../declare.ts";
import { hostAttachV2, quotaSetV2, snapshotDataV2, volumeDataV2, volumeV1, volumeV2 } from "./block-storage.ts";
import { floatingIp } from "./floating-ip.ts";
import { floatingIpAssociate } from "./floating-ip-associate.ts";
import { securityGroup } from "./security-group.ts";

/** Types whose API has been retired, and whose objects live on under another. */
export const revived: Types = {
  resources: [floatingIp, floatingIpAssociate, hostAttachV2, quotaSetV2, securityGroup, volumeV1, volumeV2],
  dataSources: [snapshotDataV2, volumeDataV2],
};
