import { parseCidr } from "../../core/ip.ts";
import { ok, type Routes, under } from "../api/call.ts";
import type { Service } from "../api/service.ts";
import { fixedUuid } from "../api/values.ts";
import { ADMIN_PROJECT, ADMIN_USER } from "../identity/directory.ts";
import { ZONE } from "../region.ts";
import { addressGroups } from "./address-group.ts";
import { addressScopes } from "./address-scope.ts";
import { standardFields } from "./collection.ts";
import { neutronErrorReply } from "./errors.ts";
import { extensionRoutes } from "./extensions.ts";
import { firewallKinds } from "./firewall/index.ts";
import { floatingIps } from "./floating-ip.ts";
import { lbaasKinds } from "./lbaas-v1/index.ts";
import type { Standard } from "./model.ts";
import { createNetwork, networks } from "./network.ts";
import { pluginKinds } from "./plugins.ts";
import { ports } from "./port.ts";
import { portForwardings } from "./port-forwarding.ts";
import { qosPolicies } from "./qos-policy.ts";
import { qosRules } from "./qos-rule.ts";
import { quotaRoutes } from "./quotas.ts";
import { rbacPolicies } from "./rbac-policy.ts";
import { routers } from "./router.ts";
import { securityGroups } from "./security-group.ts";
import { securityGroupRules } from "./security-group-rule.ts";
import { segments } from "./segment.ts";
import type { Neutron } from "./state.ts";
import { createSubnet, subnets } from "./subnet.ts";
import { subnetPools } from "./subnet-pool.ts";
import { trunks } from "./trunk.ts";

const RESOURCES = [
  networks,
  segments,
  subnets,
  subnetPools,
  addressScopes,
  ports,
  trunks,
  routers,
  floatingIps,
  portForwardings,
  securityGroups,
  securityGroupRules,
  addressGroups,
  qosPolicies,
  ...qosRules,
  rbacPolicies,
  ...firewallKinds,
  ...lbaasKinds,
  ...pluginKinds,
];

export function networkService(neutron: Neutron): Service {
  const { url, settings } = neutron.region;
  seed(neutron);
  const version = { id: "v2.0", status: "CURRENT", links: [{ rel: "self", href: `${url}/network/v2.0/` }] };
  const zones = ["network", "router"].map((resource) => ({ name: ZONE, resource, state: "available" }));
  const collections: Routes = Object.assign({}, ...RESOURCES.map((resource) => resource.routes(neutron)));
  return {
    name: "network",
    catalog: { type: "network", name: "neutron", path: "" },
    openRoutes: { "GET /": () => ok({ versions: [version] }) },
    routes: under("/v2.0", {
      ...collections,
      ...extensionRoutes(settings.extensions),
      ...quotaRoutes(neutron, RESOURCES),
      "GET /availability_zones": () => ok({ availability_zones: zones }),
    }),
    malformedBody: "Body contains invalid data",
    errorReply: neutronErrorReply,
  };
}

function seed(neutron: Neutron): void {
  const caller = { userId: ADMIN_USER.id, projectId: ADMIN_PROJECT.id, roles: ["admin"], isAdmin: true };
  const standard = (name: string): Standard => standardFields(ADMIN_PROJECT.id, fixedUuid(neutron.region.name, name));
  const network = createNetwork(
    { neutron, caller },
    {
      name: "public",
      "router:external": true,
      is_default: true,
      "provider:network_type": "flat",
      "provider:physical_network": "public",
    },
    standard("public"),
  );
  // A benchmarking range (RFC 2544), so that the addresses lead nowhere.
  const cidr = parseCidr("198.18.0.0/20");
  createSubnet(
    { neutron, caller },
    { name: "public-subnet", network_id: network.id, ip_version: 4, cidr, enable_dhcp: false },
    standard("public-subnet"),
  );
}
