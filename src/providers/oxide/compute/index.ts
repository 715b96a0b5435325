import type { Types } from "../declare.ts";
import { disk, diskLookup } from "./disk.ts";
import { externalIpsLookup } from "./instance/external-ips.ts";
import { instance } from "./instance/index.ts";

export const compute: Types = { resources: [disk, instance], dataSources: [diskLookup, externalIpsLookup] };
