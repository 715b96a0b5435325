import { computeZones } from "../availability-zones.ts";
import type { Types } from "../declare.ts";
import { aggregate } from "./aggregate.ts";
import { aggregateData } from "./data/aggregate.ts";
import { flavorData } from "./data/flavor.ts";
import { hypervisorData } from "./data/hypervisor.ts";
import { instanceData } from "./data/instance.ts";
import { keyPairData } from "./data/key-pair.ts";
import { limitsData } from "./data/limits.ts";
import { quotaSetData } from "./data/quota-set.ts";
import { serverGroupData } from "./data/server-group.ts";
import { flavor } from "./flavor.ts";
import { flavorAccess } from "./flavor-access.ts";
import { instance } from "./instance/resource.ts";
import { instanceSnapshot } from "./instance-snapshot.ts";
import { interfaceAttach } from "./interface-attach.ts";
import { keyPair } from "./key-pair.ts";
import { quotaSet } from "./quota-set.ts";
import { serverGroup } from "./server-group.ts";
import { volumeAttach } from "./volume-attach.ts";

export const compute: Types = {
  resources: [
    instance,
    instanceSnapshot,
    interfaceAttach,
    keyPair,
    serverGroup,
    volumeAttach,
    aggregate,
    flavor,
    flavorAccess,
    quotaSet,
  ],
  dataSources: [
    computeZones,
    flavorData,
    instanceData,
    keyPairData,
    serverGroupData,
    aggregateData,
    hypervisorData,
    limitsData,
    quotaSetData,
  ],
};
