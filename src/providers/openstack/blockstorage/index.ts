import { volumeZones } from "../availability-zones.ts";
import type { Types } from "../declare.ts";
import { volumeData } from "./data/volume.ts";
import { volume } from "./volume/resource.ts";

export const blockStorage: Types = {
  resources: [volume],
  dataSources: [volumeData, volumeZones],
};
