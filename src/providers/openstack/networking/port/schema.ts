import { blockList, blockSet, bool, int, list, map, set, string } from "../../../../sdk/index.ts";
import { address, isAddressOrCidr, macAddress, normalCidr } from "../../addresses.ts";
import { sorted } from "../../managed.ts";
import { value_specs } from "../../value-specs.ts";
import { description, name, tagged, tenant_id } from "../fields.ts";
import { isJsonObject, normalJson } from "./binding.ts";

export const schema = {
  network_id: string("The network.").required().replaces(),
  name,
  description,
  admin_state_up: bool("Whether the port carries traffic.").optional().computed(),
  mac_address: macAddress("The MAC address.").optional().computed().replaces(),
  device_id: string("The id of the server or router that uses the port.").optional().computed(),
  device_owner: string("The kind of device that uses the port.").optional().computed(),

  fixed_ip: blockList("An address for the port. With no block, Neutron chooses.", {
    subnet_id: string("The subnet to take it from.").optional(),
    ip_address: address("The address. Any free one unless set; `all_fixed_ips` then shows it.").optional(),
  })
    .computed()
    .local(),
  no_fixed_ip: bool("Whether the port has no address at all.").optional().local(),
  all_fixed_ips: list(string(), "Every address of the port.").computed().local().comparedAs(sorted),

  port_security_enabled: bool("Whether security groups and spoofing protection apply.").optional().computed(),
  security_group_ids: set(
    string(),
    "Security groups to keep on the port. Groups that others add are left alone. A new port without any gets `default`.",
  )
    .optional()
    .local(),
  no_security_groups: bool("Whether the port goes without even the `default` group.").optional().local(),
  all_security_group_ids: set(string(), "Every group, whoever added it.").computed().wire("security_groups"),
  allowed_address_pairs: blockSet("Another address that the port may send from.", {
    ip_address: string("An address or a network.").required().check(isAddressOrCidr).comparedAs(normalCidr),
    mac_address: macAddress("The port's own unless set.").optional(),
  }),

  extra_dhcp_option: blockSet("A DHCP option for this port.", {
    name: string("The option's name.").required().wire("opt_name"),
    value: string("Its value.").required().wire("opt_value"),
    ip_version: int("The IP version that it is for.").default(4).oneOf(4, 6),
  }).wire("extra_dhcp_opts"),
  dns_name: string("The host name in the internal DNS.").optional().computed(),
  dns_assignment: list(map(string()), "The `hostname`, `fqdn` and `ip_address` of each address.").computed(),
  qos_policy_id: string("The QoS policy.").optional().computed(),

  binding: blockList("How the port is plugged in. Most clouds let a project's members set only `vnic_type`.", {
    vnic_type: string("The kind of interface, such as `direct` for SR-IOV.").default("normal"),
    host_id: string("The host that the port is bound to.").optional().computed(),
    profile: string("A JSON object for the driver. `{}` clears it.")
      .optional()
      .computed()
      .check(isJsonObject)
      .comparedAs(normalJson),
    vif_type: string("The kind of plug that the driver chose.").computed(),
    vif_details: map(string(), "What the driver says of the plug.").computed(),
  })
    .atMost(1)
    .computed()
    .local(),

  tenant_id,
  ...tagged,
  value_specs,
};

export type PortSchema = typeof schema;
