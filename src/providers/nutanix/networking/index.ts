import type { Types } from "../declare.ts";
import { floatingIp, floatingIpLookups } from "./floating-ip.ts";
import { floatingIpV2, floatingIpV2Lookups } from "./floating-ip-v2.ts";
import { subnet } from "./subnet.ts";
import { subnetLookups } from "./subnet-lookups.ts";
import { subnetV2, subnetV2Lookups } from "./subnet-v2.ts";
import { vpc, vpcLookups } from "./vpc.ts";
import { vpcV2, vpcV2Lookups } from "./vpc-v2.ts";

export const networking: Types = {
  resources: [subnet, subnetV2, vpc, vpcV2, floatingIp, floatingIpV2],
  dataSources: [
    subnetLookups,
    subnetV2Lookups,
    vpcLookups,
    vpcV2Lookups,
    floatingIpLookups,
    floatingIpV2Lookups,
  ].flat(),
};
