import type { Types } from "../declare.ts";
import { recordSetData, zoneData, zoneShareData } from "./data.ts";
import { quota } from "./quota.ts";
import { recordSet } from "./record-set.ts";
import { transferAccept } from "./transfer-accept.ts";
import { transferRequest } from "./transfer-request.ts";
import { zone } from "./zone.ts";
import { zoneShare } from "./zone-share.ts";

export const dns: Types = {
  resources: [zone, recordSet, zoneShare, transferRequest, transferAccept, quota],
  dataSources: [zoneData, recordSetData, zoneShareData],
};
