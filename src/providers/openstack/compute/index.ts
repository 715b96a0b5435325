import { computeZones } from "../availability-zones.ts";
import type { Types } from "../declare.ts";
import { flavorData } from "./data/flavor.ts";
import { instanceData } from "./data/instance.ts";
import { keyPairData } from "./data/key-pair.ts";
import { serverGroupData } from "./data/server-group.ts";
import { instance } from "./instance/resource.ts";
import { instanceSnapshot } from "./instance-snapshot.ts";
import { interfaceAttach } from "./interface-attach.ts";
import { keyPair } from "./key-pair.ts";
import { serverGroup } from "./server-group.ts";
import { volumeAttach } from "./volume-attach.ts";

export const compute: Types = {
  resources: [instance, instanceSnapshot, interfaceAttach, keyPair, serverGroup, volumeAttach],
  dataSources: [computeZones, flavorData, instanceData, keyPairData, serverGroupData],
};
