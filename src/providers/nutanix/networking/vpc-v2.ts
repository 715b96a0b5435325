import { blockList, type Field, int, list, type Report, string, type Values } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import {
  type NutanixDataSource,
  type NutanixResource,
  v4DataSource,
  v4ListDataSource,
  v4Resource,
} from "../declare.ts";
import { count, many, one, text, v4 } from "../wire.ts";
import {
  address,
  addresses,
  type Family,
  families,
  ipValue,
  type Network,
  prefixLength,
  sortedBy,
} from "./addresses.ts";
import { entity, reported, reportedOne, tenantId } from "./entity.ts";

export interface Vpc {
  readonly externallyRoutablePrefixes?: readonly { readonly ipv4?: object; readonly ipv6?: object }[];
}

const kind: Kind<Vpc> = {
  noun: "VPC",
  namespace: "networking",
  path: ["config", "vpcs"],
  rel: "networking:config:vpc",
};

// Nothing in a prefix is computed, so that two groupings of the same prefixes can be seen to be equal in a plan.
const prefixes = (family: Family) =>
  blockList(`An IPv${family} network.`, {
    ip: blockList("The network's first address.", {
      value: ipValue(family),
      prefix_length: int("The length of the address's own prefix, which has no bearing on the network.")
        .optional()
        .comparedAs(() => 0),
    }).atMost(1),
    prefix_length: prefixLength(family),
  });

const prefixGroup = { ipv4: prefixes(4), ipv6: prefixes(6) };
type PrefixGroup = Values<typeof prefixGroup>;

function asOneGroup(groups: PrefixGroup[]): PrefixGroup[] {
  const sorted = sortedBy<Network>(({ ip, prefix_length }) => `${ip[0]?.value}/${prefix_length}`);
  return [{ ipv4: sorted(groups.flatMap(({ ipv4 }) => ipv4)), ipv6: sorted(groups.flatMap(({ ipv6 }) => ipv6)) }];
}

const vpcFields = {
  ...entity,
  tenant_id: tenantId,
  name: string("The VPC's name.").required(),
  description: text("What the VPC is for."),
  vpc_type: text("`TRANSIT` for a VPC that connects other VPCs.").oneOf("REGULAR", "TRANSIT"),
  common_dhcp_options: one("DHCP options for all of the VPC's subnets.", {
    domain_name_servers: addresses("A DNS server."),
  }),
  external_subnets: many("A subnet through which the VPC reaches the outside.", {
    subnet_reference: string("The external subnet's id.").required(),
    external_ips: addresses("An address of the VPC on that subnet, for NAT or for its router."),
    gateway_nodes: list(string(), "The ids of the hosts that may carry the traffic.").optional().computed(),
    active_gateway_count: count("How many hosts carry the traffic at once."),
    active_gateway_node: reported("The hosts that carry the traffic now.", {
      node_id: text("The host's id."),
      node_ip_address: address("The host's address."),
    }).wire("activeGatewayNodes"),
  })
    .identifiedBy("subnet_reference")
    .comparedAs(sortedBy(({ subnet_reference }) => subnet_reference)),
  external_routing_domain_reference: text("The id of the VPC's external routing domain."),
  externally_routable_prefixes: many(
    "Networks that are reached from outside without NAT, in one block or in several.",
    prefixGroup,
  )
    .local()
    .comparedAs(asOneGroup),
  snat_ips: reported("The addresses from which the VPC's traffic leaves.", families),
};

/** A VPC inside another object. Its owner decodes it with `decodeVpc`. */
export const includedVpc: Field<Values<typeof vpcFields>[] | null> = reportedOne(
  "The VPC, where Prism includes it.",
  vpcFields,
).local();

/** The incumbent shows all prefixes in one block. */
export function decodeVpc(vpc: Vpc): Report<Values<typeof vpcFields>> {
  const all = vpc.externallyRoutablePrefixes ?? [];
  const group = v4.decode(prefixGroup, { ipv4: all.map(({ ipv4 }) => ipv4), ipv6: all.map(({ ipv6 }) => ipv6) });
  return { ...v4.decode(vpcFields, vpc), externally_routable_prefixes: all.length > 0 ? [group] : [] };
}

/** Prism takes one prefix in each element. */
function encodePrefixes(groups: PrefixGroup[]): object[] {
  return groups.flatMap((group) =>
    Object.entries(v4.encode(prefixGroup, group)).flatMap(([family, networks]) =>
      (networks as object[]).map((network) => ({ [family]: network })),
    ),
  );
}

const shape = { kind, schema: vpcFields, decode: decodeVpc };

export const vpcV2: NutanixResource = v4Resource({
  ...shape,
  type: "nutanix_vpc_v2",
  description: "A virtual private cloud: an isolated network of overlay subnets.",
  derived: { snat_ips: ["external_subnets"] },
  encode({ externally_routable_prefixes: groups }, changed) {
    const isSent = changed?.has("externally_routable_prefixes") ?? groups.length > 0;
    return isSent ? { externallyRoutablePrefixes: encodePrefixes(groups) } : {};
  },
});

export const vpcV2Lookups: readonly NutanixDataSource[] = [
  v4DataSource({ ...shape, type: "nutanix_vpc_v2", description: "A VPC, by its id." }),
  v4ListDataSource({
    ...shape,
    type: "nutanix_vpcs_v2",
    description: "The VPCs that match a filter.",
    attribute: "vpcs",
    options: ["select"],
  }),
];
