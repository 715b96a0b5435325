/** What a speaker announces. Every router counts as a central one. */
import { parseAddress } from "../../../core/ip.ts";
import type { Router, Subnet } from "../model.ts";
import { interfacesOf, subnetsOf } from "../router-interface.ts";
import type { Neutron } from "../state.ts";
import type { Speaker } from "./state.ts";

interface Route {
  readonly destination: string;
  readonly next_hop: string;
}

export function advertisedRoutes(neutron: Neutron, speaker: Speaker): Route[] {
  return neutron.routers.all().flatMap((router) => {
    const gateway = router.external_gateway_info?.port;
    if (!gateway || !router.admin_state_up || !speaker.networks.includes(gateway.network_id)) return [];
    return gateway.fixed_ips.flatMap(({ subnet_id, ip_address: next_hop }) => {
      const { version } = parseAddress(next_hop);
      const hasHosts = speaker.advertise_floating_ip_host_routes && version === 4;
      const hasSubnets = speaker.advertise_tenant_networks && version === speaker.ip_version;
      const destinations = [
        ...(hasHosts ? floatingHosts(neutron, router) : []),
        ...(hasSubnets ? scopedSubnets(neutron, router, neutron.subnets.referenced(subnet_id)) : []),
      ];
      return destinations.map((destination) => ({ destination, next_hop }));
    });
  });
}

function floatingHosts(neutron: Neutron, router: Router): string[] {
  return neutron.floatingIps.where("router_id", router.id).map((ip) => `${ip.floating_ip_address}/32`);
}

/** The router's own subnets that are in the address scope of its gateway's. */
function scopedSubnets(neutron: Neutron, router: Router, outside: Subnet): string[] {
  const scopeOf = (subnet: Subnet): unknown => neutron.subnetPools.get(subnet.subnetpool_id)?.address_scope_id;
  if (!scopeOf(outside)) return [];
  const inside = subnetsOf(neutron, interfacesOf(neutron, router));
  return inside.filter((subnet) => scopeOf(subnet) === scopeOf(outside)).map((subnet) => subnet.cidr);
}
