import { bool, int, list, object, set, string } from "../../../../sdk/index.ts";
import { isCidr, normalCidr } from "../../addresses.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { networks, subnets } from "../api.ts";
import { decodeSegments } from "../network-segments.ts";
import { all_tags, description, name, neutronDataSource, status, tags, tenant_id } from "./search.ts";

export const networkData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_network_v2",
  description: "Finds one network.",
  kind: networks,
  schema: {
    network_id: filter(string("The id.")).wire("id"),
    name,
    description,
    status,
    tenant_id,
    tags,
    external: filter(bool("Whether routers may use it as their gateway.")).wire("router:external"),
    mtu: filter(int("The largest packet, in bytes.")),
    transparent_vlan: filter(bool("Whether it passes VLAN tags.")).wire("vlan_transparent"),
    matching_subnet_cidr: string("The range of one of its subnets.").optional().local().check(isCidr),
    admin_state_up: string('`"true"` if it carries traffic.').computed(),
    shared: string('`"true"` if every project may attach to it.').computed(),
    dns_domain: string("The domain of its ports' DNS records.").computed(),
    availability_zone_hints: list(string(), "Zones for its DHCP servers.").computed(),
    subnets: list(string(), "The ids of its subnets.").computed(),
    segments: set(
      object({
        network_type: string("Such as `vlan`.").computed(),
        physical_network: string("The physical network's label.").computed(),
        segmentation_id: int("The VLAN or tunnel id.").computed(),
      }),
      "How it maps to the physical network, for administrators.",
    )
      .computed()
      .local(),
    all_tags,
  },

  async query({ matching_subnet_cidr, network_id }, cloud) {
    if (!matching_subnet_cidr) return {};
    const query = { cidr: normalCidr(matching_subnet_cidr), network_id };
    const ids = (await cloud.list(subnets, { query })).flatMap((subnet) => subnet.network_id ?? []);
    if (ids.length === 0) throw new Error(`No network has a subnet ${matching_subnet_cidr}.`);
    return { id: ids };
  },
  decode: (network) => ({ segments: decodeSegments(network) }),
});
