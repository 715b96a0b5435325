import { defaultGateway, defaultPools, isSameAddress, normalAddress } from "../addresses.ts";
import { isSameSet } from "../managed.ts";
import {
  addressScopes,
  networks,
  type Route,
  rbacPolicies,
  routers,
  type Subnet,
  subnetPools,
  subnets,
} from "../networking/api.ts";
import { idOf } from "../networking/routes/route.ts";
import { type Found, found, type Key, type Listing } from "./listing.ts";
import { interfacesOf } from "./ports.ts";
import { groupBy } from "./survey.ts";

/** Those of a flat or VLAN network, and of GRE, VXLAN and Geneve over one. */
const ETHERNET_MTUS = [1500, 1458, 1450, 1442];

function unlessAutoAllocated(name: string | undefined): string | undefined {
  return /^auto_allocated_(network|router)$/.test(name ?? "")
    ? "Neutron made it for a server without a network"
    : undefined;
}

const network: Listing = {
  type: "openstack_networking_network_v2",
  service: "network",
  target: "network",
  references: { qos_policy_id: "QoS policy" },
  usual: { admin_state_up: [true], port_security_enabled: [true], mtu: [0, ...ETHERNET_MTUS] },
  find: async (survey) =>
    (await survey.own(networks)).map((object) => ({
      ...found(object),
      handles: [["network", object.name, "name"]],
      leftOut: unlessAutoAllocated(object.name),
      arrange: () => (object.segments || object["provider:physical_network"] ? {} : { segments: null }),
    })),
};

const subnet: Listing = {
  type: "openstack_networking_subnet_v2",
  service: "network",
  target: "subnet",
  references: { network_id: "network", subnetpool_id: "subnet pool" },
  find: async (survey) =>
    (await survey.own(subnets)).map((object) => ({
      ...found(object),
      parent: ["network", object.network_id],
      words: [["network", object.network_id], object.cidr],
      arrange: () => ({
        ...(isSameAddress(object.gateway_ip, defaultGateway(object.cidr ?? "")) && { gateway_ip: null }),
        ...(hasDefaultPools(object) && { allocation_pool: null }),
      }),
    })),
};

function hasDefaultPools({ cidr = "", gateway_ip, allocation_pools = [] }: Subnet): boolean {
  const spell = ({ start, end }: { start: string; end: string }) => `${normalAddress(start)} ${normalAddress(end)}`;
  return isSameSet(allocation_pools.map(spell), defaultPools(cidr, gateway_ip).map(spell));
}

const subnetRoute: Listing = {
  type: "openstack_networking_subnet_route_v2",
  service: "network",
  references: { subnet_id: "subnet" },
  find: async (survey) =>
    (await survey.own(subnets)).flatMap(({ id, host_routes = [] }) =>
      host_routes.map((route) => foundRoute(["subnet", id], route)),
    ),
};

const router: Listing = {
  type: "openstack_networking_router_v2",
  service: "network",
  extension: "router",
  target: "router",
  references: { external_network_id: "network", external_qos_policy_id: "QoS policy" },
  chosen: ["external_fixed_ip", "distributed"],
  usual: { admin_state_up: [true], enable_snat: [true] },
  find: async (survey) =>
    (await survey.own(routers)).map((object) => ({
      ...found(object),
      leftOut: unlessAutoAllocated(object.name),
      arrange: () => (object.external_gateway_info ? {} : { enable_snat: null }),
    })),
};

const routerRoute: Listing = {
  type: "openstack_networking_router_route_v2",
  service: "network",
  extension: "router",
  references: { router_id: "router" },
  async find(survey) {
    const interfaces = groupBy(await survey.once(interfacesOf), ({ device_id }) => device_id);
    return (await survey.own(routers)).flatMap(({ id, routes = [] }) => {
      const addresses = (interfaces.get(id) ?? []).flatMap(({ fixed_ips = [] }) => fixed_ips);
      const needs = addresses.map(({ subnet_id }): Key => ["route to", subnet_id]);
      return routes.map((route) => ({ ...foundRoute(["router", id], route), needs }));
    });
  },
};

function foundRoute(parent: readonly ["subnet" | "router", string], route: Route): Found {
  return { id: idOf(parent[1], route), parent, words: [parent, "to", route.destination], qualifier: route.nexthop };
}

const addressScope: Listing = {
  type: "openstack_networking_addressscope_v2",
  service: "network",
  extension: "address-scope",
  target: "address scope",
  find: async (survey) => (await survey.own(addressScopes)).map(found),
};

const subnetPool: Listing = {
  type: "openstack_networking_subnetpool_v2",
  service: "network",
  extension: "subnet_allocation",
  target: "subnet pool",
  references: { address_scope_id: "address scope" },
  chosen: ["ip_version"],
  usual: { min_prefixlen: [8, 64], max_prefixlen: [32, 128] },
  find: async (survey) => (await survey.own(subnetPools)).map(found),
};

const rbacPolicy: Listing = {
  type: "openstack_networking_rbac_policy_v2",
  service: "network",
  extension: "rbac-policies",
  references: { object_id: ["network", "security group", "subnet pool", "address scope", "address group"] },
  find: async (survey) =>
    (await survey.own(rbacPolicies)).map(({ id, object_type = "", object_id, target_tenant }) => {
      const parent: Key = [object_type === "security_group" ? "security group" : "network", object_id];
      const isForAll = target_tenant === "*";
      return {
        id,
        parent,
        words: [parent, object_type, "for", target_tenant?.slice(0, 8)],
        leftOut: isForAll ? "Neutron keeps it for an object that is shared or external" : undefined,
      };
    }),
};

export const networkListings: readonly Listing[] = [addressScope, subnetPool, network, subnet, subnetRoute, rbacPolicy];
export const routerListings: readonly Listing[] = [router, routerRoute];
