import { volumeZones } from "../availability-zones.ts";
import type { Types } from "../declare.ts";
import { quotaSetData } from "./data/quota-set.ts";
import { snapshotData } from "./data/snapshot.ts";
import { volumeData } from "./data/volume.ts";
import { hostAttach } from "./host-attach.ts";
import { qos } from "./qos.ts";
import { qosAssociation } from "./qos-association.ts";
import { quotaSet } from "./quota-set.ts";
import { volume } from "./volume/resource.ts";
import { volumeType } from "./volume-type.ts";
import { volumeTypeAccess } from "./volume-type-access.ts";

export const blockStorage: Types = {
  resources: [quotaSet, volume, hostAttach, volumeType, volumeTypeAccess, qos, qosAssociation],
  dataSources: [quotaSetData, volumeData, volumeZones, snapshotData],
};
