import { isIP } from "node:net";
import {
  ArgumentError,
  type Draft,
  type Field,
  int,
  list,
  type Report,
  string,
  UNKNOWN,
  type Values,
} from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import {
  type NutanixDataSource,
  type NutanixResource,
  v4DataSource,
  v4ListDataSource,
  v4Resource,
} from "../declare.ts";
import { count, flag, many, one, text, v4 } from "../wire.ts";
import { addresses, canonical, type Family, ip, mayHold, network } from "./addresses.ts";
import { entity, reportedOne, tenantId } from "./entity.ts";
import { decodeVpc, includedVpc, type Vpc } from "./vpc-v2.ts";

export interface Subnet {
  readonly reservedIpAddresses?: readonly { readonly ipv4?: object; readonly ipv6?: object }[];
  readonly vpc?: Vpc;
}

const kind: Kind<Subnet> = {
  noun: "subnet",
  namespace: "networking",
  path: ["config", "subnets"],
  rel: "networking:config:subnet",
};

const pool = (family: Family) => ({
  start_ip: ip(family, "The first address."),
  end_ip: ip(family, "The last address."),
});

const ipConfig = (family: Family) =>
  one(`The IPv${family} settings.`, {
    ip_subnet: network(family, "The subnet's network."),
    default_gateway_ip: ip(family, "The router's address."),
    dhcp_server_address: ip(family, "The address from which Prism answers DHCP."),
    pool_list: many("A range from which Prism gives out addresses.", pool(family)),
  });

const reserved = {
  value: string("The address, of either family.")
    .required()
    .check((value) => (isIP(value) ? undefined : "must be an IP address"))
    .comparedAs(canonical),
  prefix_length: count("The length of its prefix."),
};

const virtualSwitch = {
  ...entity,
  tenant_id: tenantId,
  name: text("The switch's name."),
  description: text("What the switch is for."),
  is_default: flag("Whether it is the default switch."),
  has_deployment_error: flag("Whether setting it up failed on some host."),
  mtu: count("The largest frame, in bytes."),
  bond_mode: text("How its uplinks are bonded, such as `ACTIVE_BACKUP`."),
  clusters: many("The clusters that have the switch.", {
    ext_id: text("The cluster's id."),
    gateway_ip_address: ip(4, "The router of the hosts' addresses."),
    hosts: many("The cluster's hosts.", {
      ext_id: text("The host's id."),
      internal_bridge_name: text("The bridge on the host."),
      host_nics: list(string(), "The uplinks."),
      ip_address: network(4, "The host's address on the switch."),
      route_table: count("The number of the host's route table."),
    }),
  }),
};

const subnetFields = {
  ...entity,
  name: string("The subnet's name.").required(),
  description: string("What the subnet is for.").optional(),
  subnet_type: string("`VLAN` on a cluster, or `OVERLAY` in a VPC.").required().oneOf("VLAN", "OVERLAY"),
  network_id: int("The VLAN id, from 0 to 4095. Prism numbers an overlay subnet itself.").optional(),
  cluster_reference: text("The id of a VLAN subnet's cluster."),
  vpc_reference: text("The id of an overlay subnet's VPC."),
  virtual_switch_reference: text("The id of a VLAN subnet's virtual switch."),
  bridge_name: text("The bridge that carries the subnet on each host."),
  network_function_chain_reference: text("The id of the network function chain that its traffic passes."),
  is_external: flag("Whether VPCs and floating IPs use the subnet to reach the outside."),
  is_nat_enabled: flag("Whether an external subnet translates the addresses of its VPCs."),
  is_advanced_networking: flag("Whether the network controller runs the subnet."),
  // Followed by position, so that an edit to a pool keeps the DHCP server's address.
  ip_config: many("The addresses that Prism manages.", { ipv4: ipConfig(4), ipv6: ipConfig(6) }).identifiedBy(),
  dhcp_options: one("What DHCP tells the guests.", {
    domain_name_servers: addresses("A DNS server."),
    ntp_servers: addresses("An NTP server."),
    domain_name: text("The guests' domain."),
    search_domains: list(string(), "The domains to search.").optional().computed(),
    tftp_server_name: text("The server to boot from."),
    boot_file_name: text("The file to boot."),
  }),
  reserved_ip_addresses: many("An address that Prism never gives out.", reserved).local(),
  dynamic_ip_addresses: addresses("A reserved address that is advertised to the gateway."),
  cluster_name: string("The cluster's name.").computed(),
  hypervisor_type: string("The cluster's hypervisor.").computed(),
  ip_prefix: string("The network in CIDR notation.").computed(),
  migration_state: string("How far a move to the network controller has come.").computed(),
  virtual_switch: reportedOne("The virtual switch, where Prism includes it.", virtualSwitch),
  vpc: includedVpc,
  ip_usage: reportedOne("How many addresses are in use.", {
    num_macs: count("The number of NICs."),
    num_free_ips: count("The number of free addresses.").wire("numFreeIPs"),
    num_assigned_ips: count("The number of addresses in use.").wire("numAssignedIPs"),
    ip_pool_usages: many("The same for each pool.", {
      num_free_ips: count("The number of free addresses.").wire("numFreeIPs"),
      num_total_ips: count("The pool's size.").wire("numTotalIPs"),
      range: one("The pool.", pool(4)),
    }),
  }),
};

type SubnetValues = Values<typeof subnetFields>;

/** A subnet inside another object. Its owner decodes it with `decodeSubnet`. */
export const includedSubnet: Field<SubnetValues[] | null> = reportedOne(
  "The subnet, where Prism includes it.",
  subnetFields,
).local();

export function decodeSubnet(subnet: Subnet): Report<SubnetValues> {
  return {
    ...v4.decode(subnetFields, subnet),
    reserved_ip_addresses: (subnet.reservedIpAddresses ?? [])
      .flatMap(({ ipv4, ipv6 }) => ipv4 ?? ipv6 ?? [])
      .map((each) => v4.decode(reserved, each)),
    vpc: subnet.vpc ? [decodeVpc(subnet.vpc)] : [],
  };
}

/** The blocks that are known. A dynamic block may not be until the apply. */
function known<T>(blocks: typeof UNKNOWN | undefined | readonly (T | typeof UNKNOWN)[]): T[] {
  return blocks === UNKNOWN ? [] : (blocks ?? []).filter((block): block is T => block !== UNKNOWN);
}

function validate(config: Draft<SubnetValues>): void {
  const { subnet_type, network_id, vpc_reference, ip_config } = config;
  if (subnet_type === "OVERLAY" && !vpc_reference) {
    throw new ArgumentError("vpc_reference", "An OVERLAY subnet needs vpc_reference.");
  }
  if (subnet_type === "VLAN" && vpc_reference && vpc_reference !== UNKNOWN) {
    throw new ArgumentError("vpc_reference", "Only an OVERLAY subnet can be in a VPC.");
  }
  if (subnet_type === "VLAN" && typeof network_id === "number" && (network_id < 0 || network_id > 4095)) {
    throw new ArgumentError("network_id", "A VLAN's network_id must be from 0 to 4095.");
  }

  for (const settings of known(ip_config).flatMap(({ ipv4, ipv6 }) => [...known(ipv4), ...known(ipv6)])) {
    const [range] = known(settings.ip_subnet);
    const first = known(range?.ip)[0]?.value;
    const ends = known(settings.pool_list).flatMap(({ start_ip, end_ip }) => [...known(start_ip), ...known(end_ip)]);
    const stray = ends.find(({ value }) => !mayHold(first, range?.prefix_length, value));
    if (stray) {
      const cidr = `${String(first)}/${String(range?.prefix_length)}`;
      throw new ArgumentError("ip_config", `The pool_list address ${String(stray.value)} is outside ${cidr}.`);
    }
  }
}

const shape = { kind, schema: subnetFields, decode: decodeSubnet };

export const subnetV2: NutanixResource = v4Resource({
  ...shape,
  type: "nutanix_subnet_v2",
  description: "A VLAN subnet on a cluster, or an overlay subnet in a VPC.",
  validate,
  derived: {
    cluster_name: ["cluster_reference"],
    ip_prefix: ["ip_config"],
    ip_usage: "always",
    virtual_switch: ["virtual_switch_reference"],
    vpc: ["vpc_reference"],
  },
  plan({ config, prior, planned }) {
    const isNumberedByPrism = config.subnet_type === "OVERLAY" && config.network_id === null;
    if (prior && isNumberedByPrism) planned.network_id = prior.network_id;
  },
  encode({ reserved_ip_addresses: all }, changed) {
    if (!(changed?.has("reserved_ip_addresses") ?? all.length > 0)) return {};
    return { reservedIpAddresses: all.map((each) => ({ [`ipv${isIP(each.value)}`]: v4.encode(reserved, each) })) };
  },
});

export const subnetV2Lookups: readonly NutanixDataSource[] = [
  v4DataSource({ ...shape, type: "nutanix_subnet_v2", description: "A subnet, by its id." }),
  v4ListDataSource({
    ...shape,
    type: "nutanix_subnets_v2",
    description: "The subnets that match a filter.",
    attribute: "subnets",
    options: ["select", "expand"],
  }),
];
