import { ArgumentError, blockSet, bool, int, list, string, UNKNOWN } from "../../../sdk/index.ts";
import { address, defaultGateway, isCidr, normalCidr } from "../addresses.ts";
import { between } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { sorted } from "../managed.ts";
import { value_specs } from "../value-specs.ts";
import { subnets } from "./api.ts";
import { description, name, tagged, tenant_id } from "./fields.ts";
import { describePorts } from "./in-use.ts";
import { neutronResource } from "./neutron.ts";

const IPV6_MODES = ["slaac", "dhcpv6-stateful", "dhcpv6-stateless"];

export const subnet: OpenStackResource = neutronResource({
  type: "openstack_networking_subnet_v2",
  description: "A range of addresses on a network.",
  kind: subnets,
  schema: {
    network_id: string("The network.").required().replaces(),
    name,
    description,
    cidr: string("The range. A subnet pool chooses one if it is left out.")
      .optional()
      .computed()
      .replaces()
      .check(isCidr)
      .comparedAs(normalCidr),
    ip_version: int("The IP version.").default(4).replaces().oneOf(4, 6),
    subnetpool_id: string("The pool that the range comes from.").optional().computed().replaces(),
    prefix_length: int("The prefix length to ask the pool for.")
      .optional()
      .replaces()
      .unreadable()
      .local()
      .check(between(0, 128)),
    gateway_ip: address("The gateway. Neutron takes the start of the range unless it is set.").optional().computed(),
    no_gateway: bool("Whether the subnet has no gateway.").default(false).local(),
    enable_dhcp: bool("Whether DHCP serves the subnet.").default(true),
    allocation_pool: blockSet("A part of the range that ports get addresses from. By default, all but the gateway.", {
      start: address("The first address.").required(),
      end: address("The last address.").required(),
    })
      .computed()
      .wire("allocation_pools"),
    dns_nameservers: list(address(), "Name servers for the hosts, in order.").optional(),
    dns_publish_fixed_ip: bool("Whether its addresses are published in the external DNS.").optional().local(),
    ipv6_address_mode: string("How ports get IPv6 addresses.")
      .optional()
      .computed()
      .replaces()
      .oneOf(...IPV6_MODES),
    ipv6_ra_mode: string("What the router advertises.")
      .optional()
      .computed()
      .replaces()
      .oneOf(...IPV6_MODES),
    segment_id: string("The segment, on a routed network. It can be set once without replacement.")
      .optional()
      .computed(),
    service_types: list(string(), "The device owners that may get an address here.")
      .optional()
      .computed()
      .comparedAs(sorted),
    tenant_id,
    ...tagged,
    value_specs,
  },
  conflicts: [
    ["gateway_ip", "no_gateway"],
    ["cidr", "prefix_length"],
  ],
  derived: { gateway_ip: ["no_gateway"] },

  validate({ cidr, ip_version, prefix_length, subnetpool_id }) {
    if (typeof cidr === "string" && cidr !== "" && ip_version !== UNKNOWN) {
      const version = cidr.includes(":") ? 6 : 4;
      if (version !== (ip_version ?? 4))
        throw new ArgumentError("cidr", `cidr is IPv${version}: set ip_version = ${version}.`);
    }
    if (typeof prefix_length === "number" && prefix_length > 0 && !subnetpool_id) {
      throw new ArgumentError("prefix_length", "prefix_length needs subnetpool_id.");
    }
  },

  plan({ prior, replace }) {
    if (prior?.segment_id) replace("segment_id");
  },

  encode({ no_gateway, gateway_ip, cidr, prefix_length, dns_publish_fixed_ip }, changed) {
    // A cloud without an extension refuses its field even when it is false, so false is not sent at creation.
    if (!changed) {
      return {
        ...(no_gateway && { gateway_ip: null }),
        ...(prefix_length && { prefixlen: prefix_length }),
        ...(dns_publish_fixed_ip && { dns_publish_fixed_ip }),
      };
    }
    return {
      ...(changed.has("no_gateway") && { gateway_ip: no_gateway ? null : gateway_ip || defaultGateway(cidr ?? "") }),
      ...(changed.has("dns_publish_fixed_ip") && { dns_publish_fixed_ip: dns_publish_fixed_ip ?? false }),
    };
  },

  decode: ({ gateway_ip, dns_publish_fixed_ip }) => ({
    no_gateway: gateway_ip === undefined ? undefined : gateway_ip === null,
    dns_publish_fixed_ip,
  }),

  findHolders: (cloud, { id, network_id }) =>
    describePorts(cloud, { network_id }, (port) => port.fixed_ips?.some((ip) => ip.subnet_id === id) ?? false),
});
