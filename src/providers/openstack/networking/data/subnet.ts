import { bool, int, list, object, set, string } from "../../../../sdk/index.ts";
import { isCidr } from "../../addresses.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter, matchesName, name_regex } from "../../search.ts";
import { subnets } from "../api.ts";
import {
  all_tags,
  description,
  name,
  neutronDataSource,
  neutronIdsDataSource,
  routes,
  tags,
  tenant_id,
} from "./search.ts";

const filters = {
  name,
  description,
  tenant_id,
  tags,
  network_id: filter(string("The network.")),
  cidr: filter(string("The range.")).check(isCidr),
  gateway_ip: filter(string("The gateway.")),
  ip_version: filter(int("The IP version.")).oneOf(4, 6),
  dhcp_enabled: filter(bool("Whether DHCP serves it.")).wire("enable_dhcp"),
  dns_publish_fixed_ip: filter(bool("Whether its addresses are published in the external DNS.")),
  ipv6_address_mode: filter(string("How ports get IPv6 addresses.")),
  ipv6_ra_mode: filter(string("What the router advertises.")),
  segment_id: filter(string("The segment.")),
  subnetpool_id: filter(string("The pool that its range came from.")),
};

export const subnetData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_subnet_v2",
  description: "Finds one subnet.",
  kind: subnets,
  schema: {
    subnet_id: filter(string("The id.")).wire("id"),
    ...filters,
    enable_dhcp: bool("Whether DHCP serves it.").computed(),
    allocation_pools: list(
      object({ start: string("The first address.").computed(), end: string("The last address.").computed() }),
      "The parts of the range that ports get addresses from.",
    ).computed(),
    dns_nameservers: set(string(), "Name servers for its hosts.").computed(),
    host_routes: routes("Routes that DHCP gives its hosts."),
    service_types: set(string(), "The device owners that may get an address here.").computed(),
    all_tags,
  },
});

export const subnetIds: OpenStackDataSource = neutronIdsDataSource({
  type: "openstack_networking_subnet_ids_v2",
  description: "Lists the ids of subnets.",
  kind: subnets,
  schema: { ...filters, name_regex },
  conflicts: [["name", "name_regex"]],
  matches: (subnet, config) => matchesName(config.name_regex, subnet),
});
