import type { Clock } from "../core/clock.ts";
import type { SimulatedCloud } from "../core/cloud.ts";
import { Router, TOKEN } from "./api/router.ts";
import { serveAttachments } from "./compute/attachments.ts";
import { serveDisks } from "./compute/disks.ts";
import { serveGroups } from "./compute/groups.ts";
import { serveImages } from "./compute/images.ts";
import { serveInstances } from "./compute/instances.ts";
import { servePower } from "./compute/power.ts";
import { serveUtilization } from "./compute/quotas.ts";
import { serveExternalIps } from "./network/external-ips.ts";
import { serveExternalSubnets } from "./network/external-subnets.ts";
import { serveFirewall } from "./network/firewall.ts";
import { serveGateways } from "./network/gateways.ts";
import { serveInterfaces } from "./network/interfaces.ts";
import { serveRouters } from "./network/routers.ts";
import { serveVpcs } from "./network/vpcs.ts";
import { serveProjects } from "./projects.ts";
import { Rack } from "./rack.ts";
import { seed } from "./seed.ts";
import type { OxideSettings } from "./settings.ts";
import { serveAddressLots } from "./system/address-lots.ts";
import { serveIpPools } from "./system/ip-pools.ts";
import { serveSilos } from "./system/silos.ts";
import { serveSubnetPools } from "./system/subnet-pools.ts";
import { serveUser } from "./user.ts";

const PARTS = [
  serveUser,
  serveProjects,
  serveDisks,
  serveImages,
  serveInstances,
  servePower,
  serveUtilization,
  serveAttachments,
  serveGroups,
  serveVpcs,
  serveRouters,
  serveGateways,
  serveFirewall,
  serveInterfaces,
  serveExternalIps,
  serveExternalSubnets,
  serveIpPools,
  serveSubnetPools,
  serveSilos,
  serveAddressLots,
];

/** A freshly seeded rack, whose one user also administers the fleet. */
export function createOxide(url: string, settings: OxideSettings, clock: Clock): SimulatedCloud {
  const rack = new Rack(settings.seed, clock);
  seed(rack);
  const api = new Router(settings.pageSize);
  for (const serve of PARTS) serve(api, rack);
  const env = { OXIDE_HOST: url, OXIDE_TOKEN: TOKEN };

  return {
    env,
    adminEnv: env,
    fetch: (request) => api.fetch(request),
    describe({ method, url, headers }) {
      const { pathname, search } = new URL(url);
      const service = pathname.startsWith("/v1/") ? "oxide" : "freehold";
      const microversion = headers.get("api-version");
      return { service, method, path: pathname + search, ...(microversion !== null && { microversion }) };
    },
  };
}
