import { bool, int, list, map, object, set, string, type Values } from "../../../../sdk/index.ts";
import { address, isSameAddress, normalAddress } from "../../addresses.ts";
import type { Query } from "../../client/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { type Port, ports } from "../api.ts";
import { decodeBinding } from "../port/binding.ts";
import {
  all_tags,
  description,
  name,
  neutronDataSource,
  neutronIdsDataSource,
  status,
  tags,
  tenant_id,
} from "./search.ts";

const filters = {
  name,
  description,
  status,
  tenant_id,
  project_id: filter(string("The owning project.")),
  tags,
  network_id: filter(string("The network.")),
  admin_state_up: filter(bool("Whether it carries traffic.")),
  device_id: filter(string("The server or router that uses it.")),
  device_owner: filter(string("The kind of device that uses it.")),
  mac_address: filter(string("The MAC address.")),
  dns_name: filter(string("The host name in the internal DNS.")),
  fixed_ip: address("One of its addresses.").optional().local(),
  security_group_ids: set(string(), "Security groups, of which it must have at least one.").optional().local(),
};

function query({ fixed_ip }: Values<typeof filters>): Query {
  return { fixed_ips: fixed_ip ? `ip_address=${normalAddress(fixed_ip)}` : undefined };
}

function matches(port: Port, { fixed_ip, security_group_ids }: Values<typeof filters>): boolean {
  const hasAddress = !fixed_ip || port.fixed_ips?.some((ip) => isSameAddress(ip.ip_address, fixed_ip));
  const hasGroup = !security_group_ids?.length || security_group_ids.some((id) => port.security_groups?.includes(id));
  return Boolean(hasAddress && hasGroup);
}

export const portData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_port_v2",
  description: "Finds one port.",
  kind: ports,
  schema: {
    port_id: filter(string("The id.")).wire("id"),
    ...filters,
    all_fixed_ips: list(string(), "Every address.").computed().local(),
    all_security_group_ids: set(string(), "Every security group.").computed().wire("security_groups"),
    allowed_address_pairs: set(
      object({
        ip_address: string("An address or a network.").computed(),
        mac_address: string("The MAC address, unless it is the port's own.").computed(),
      }),
      "Other addresses that it may send from.",
    )
      .computed()
      .local(),
    extra_dhcp_option: list(
      object({
        name: string("The option's name.").computed().wire("opt_name"),
        value: string("Its value.").computed().wire("opt_value"),
        ip_version: int("The IP version that it is for.").computed(),
      }),
      "Its DHCP options.",
    )
      .computed()
      .wire("extra_dhcp_opts"),
    dns_assignment: list(map(string()), "The `hostname`, `fqdn` and `ip_address` of each address.").computed(),
    binding: list(
      object({
        vnic_type: string("The kind of interface.").computed(),
        host_id: string("The host that it is bound to.").computed(),
        profile: string("A JSON object for the driver.").computed(),
        vif_type: string("The kind of plug that the driver chose.").computed(),
        vif_details: map(string(), "What the driver says of the plug.").computed(),
      }),
      "How it is plugged in.",
    )
      .computed()
      .local(),
    all_tags,
  },
  query,
  matches,
  decode: (port) => ({
    all_fixed_ips: port.fixed_ips?.map((ip) => ip.ip_address),
    allowed_address_pairs: port.allowed_address_pairs?.map(({ ip_address, mac_address }) => ({
      ip_address,
      mac_address: mac_address === port.mac_address ? "" : mac_address,
    })),
    binding: decodeBinding(port),
  }),
});

export const portIds: OpenStackDataSource = neutronIdsDataSource({
  type: "openstack_networking_port_ids_v2",
  description: "Lists the ids of ports.",
  kind: ports,
  schema: filters,
  query,
  matches,
});
