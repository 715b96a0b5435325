import type { Types } from "../declare.ts";
import { containerLookups } from "./container.ts";
import { imageV2, imageV2Lookups } from "./image/v2/index.ts";
import { image, imageLookup } from "./image/v3/index.ts";
import { groupCategories } from "./volume-group/categories.ts";
import { volumeDisk } from "./volume-group/disk.ts";
import { volumeGroup } from "./volume-group/group.ts";
import { iscsiAttachment } from "./volume-group/iscsi-client.ts";
import { volumeLookups } from "./volume-group/lookups.ts";
import { vmAttachment } from "./volume-group/vm.ts";

export const storage: Types = {
  resources: [image, imageV2, volumeGroup, volumeDisk, iscsiAttachment, vmAttachment, groupCategories],
  dataSources: [imageLookup, ...imageV2Lookups, ...containerLookups, ...volumeLookups],
};
