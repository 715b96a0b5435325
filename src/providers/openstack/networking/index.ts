import type { Types } from "../declare.ts";
import { addressGroup } from "./address-group.ts";
import { addressScope } from "./address-scope.ts";
import { addressScopeData } from "./data/address-scope.ts";
import { floatingIpData } from "./data/floating-ip.ts";
import { networkData } from "./data/network.ts";
import { portData, portIds } from "./data/port.ts";
import { quotaData } from "./data/quota.ts";
import { routerData } from "./data/router.ts";
import { securityGroupData } from "./data/security-group.ts";
import { segmentData } from "./data/segment.ts";
import { subnetData, subnetIds } from "./data/subnet.ts";
import { subnetPoolData } from "./data/subnet-pool.ts";
import { trunkData } from "./data/trunk.ts";
import { floatingIp } from "./floating-ip.ts";
import { floatingIpAssociate } from "./floating-ip-associate.ts";
import { network } from "./network.ts";
import { port } from "./port/resource.ts";
import { portSecurityGroups } from "./port/security-group-associate.ts";
import { portForwarding } from "./port-forwarding.ts";
import { quota } from "./quota.ts";
import { rbacPolicy } from "./rbac-policy.ts";
import { router } from "./router.ts";
import { routerInterface } from "./router-interface.ts";
import { routerRoute, subnetRoute } from "./routes/route.ts";
import { routerRoutes } from "./routes/router-routes.ts";
import { securityGroup } from "./security-group.ts";
import { securityGroupRule } from "./security-group-rule.ts";
import { segment } from "./segment.ts";
import { subnet } from "./subnet.ts";
import { subnetPool } from "./subnet-pool.ts";
import { trunk } from "./trunk.ts";

export const networking: Types = {
  resources: [
    addressGroup,
    addressScope,
    floatingIp,
    floatingIpAssociate,
    network,
    port,
    portForwarding,
    portSecurityGroups,
    quota,
    rbacPolicy,
    router,
    routerInterface,
    routerRoute,
    routerRoutes,
    securityGroup,
    securityGroupRule,
    segment,
    subnet,
    subnetPool,
    subnetRoute,
    trunk,
  ],
  dataSources: [
    addressScopeData,
    floatingIpData,
    networkData,
    portData,
    portIds,
    quotaData,
    routerData,
    securityGroupData,
    segmentData,
    subnetData,
    subnetIds,
    subnetPoolData,
    trunkData,
  ],
};
