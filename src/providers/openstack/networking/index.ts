import type { Types } from "../declare.ts";
import { floatingIpData } from "./data/floating-ip.ts";
import { networkData } from "./data/network.ts";
import { portData, portIds } from "./data/port.ts";
import { routerData } from "./data/router.ts";
import { securityGroupData } from "./data/security-group.ts";
import { subnetData, subnetIds } from "./data/subnet.ts";
import { floatingIp } from "./floating-ip.ts";
import { floatingIpAssociate } from "./floating-ip-associate.ts";
import { network } from "./network.ts";
import { port } from "./port/resource.ts";
import { router } from "./router.ts";
import { routerInterface } from "./router-interface.ts";
import { securityGroup } from "./security-group.ts";
import { securityGroupRule } from "./security-group-rule.ts";
import { subnet } from "./subnet.ts";

export const networking: Types = {
  resources: [
    floatingIp,
    floatingIpAssociate,
    network,
    port,
    router,
    routerInterface,
    securityGroup,
    securityGroupRule,
    subnet,
  ],
  dataSources: [floatingIpData, networkData, portData, portIds, routerData, securityGroupData, subnetData, subnetIds],
};
