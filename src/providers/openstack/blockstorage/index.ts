import { volumeZones } from "../availability-zones.ts";
import type { Types } from "../declare.ts";
import { quotaSetData } from "./data/quota-set.ts";
import { volumeData } from "./data/volume.ts";
import { hostAttach } from "./host-attach.ts";
import { quotaSet } from "./quota-set.ts";
import { volume } from "./volume/resource.ts";

export const blockStorage: Types = {
  resources: [quotaSet, volume, hostAttach],
  dataSources: [quotaSetData, volumeData, volumeZones],
};
