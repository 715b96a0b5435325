import { isIPv4 } from "node:net";
import {
  ArgumentError,
  computedOnly,
  type Draft,
  type Field,
  list,
  map,
  type Report,
  string,
  UNKNOWN,
  type Values,
} from "../../../sdk/index.ts";
import type { V3Kind } from "../client/index.ts";
import { type NutanixResource, nutanixResource, overlay } from "../declare.ts";
import {
  categoriesFromMap,
  decodeIntent,
  decodeReference,
  encodeMetadata,
  encodeReference,
  intentFields,
  planMetadata,
  type Reference,
  reference,
} from "../intent.ts";
import { type Body, count, flag, text, v3 } from "../wire.ts";
import { isAddress, isPrefixLength, mayHold } from "./addresses.ts";
import { actual, referTo, type Sides } from "./v3.ts";

export type Subnet = Sides<{
  readonly vpc_reference?: Reference;
  readonly network_function_chain_reference?: Reference;
  readonly ip_config?: {
    readonly pool_list?: readonly { readonly range?: string }[];
    readonly dhcp_server_address?: { readonly port?: number };
    readonly dhcp_options?: object;
  };
}>;

export const subnets: V3Kind<Subnet> = { noun: "subnet", kind: "subnet", path: "subnets" };

type Texts = Record<string, string>;

const NETWORK = ["subnet_ip", "prefix_length"] as const;
const OPTION_KEYS = ["boot_file_name", "domain_name", "tftp_server_name"];
const SERVER_KEYS = ["ip", "ipv6", "fqdn"];

/** A map with fixed keys, in which an empty text is the same as no entry. */
function keyed(keys: readonly string[], description: string): Field<Texts | null> {
  const named = keys.map((key) => `\`${key}\``).join(", ");
  return map(string(), `${description} Its keys are ${named}.`)
    .optional()
    .computed()
    .check((texts) => {
      const stray = Object.keys(texts).find((key) => !keys.includes(key));
      return stray === undefined ? undefined : `has no key ${JSON.stringify(stray)}: use ${keys.join(", ")}`;
    })
    .comparedAs((texts) => Object.fromEntries(Object.entries(texts).filter(([, value]) => value)));
}

function decodeKeyed(keys: readonly string[], found: Body | undefined): Texts {
  return found ? Object.fromEntries(keys.map((key) => [key, String(found[key] ?? "")])) : {};
}

function encodeKeyed(keys: readonly string[], texts: Texts | null): Body {
  return Object.fromEntries(keys.map((key) => [key, texts?.[key] || undefined]));
}

function isRange(range: string): string | undefined {
  const ends = range.split(" ");
  return ends.length === 2 && ends.every(isIPv4) ? undefined : 'must be two addresses, as in "10.0.0.10 10.0.0.99"';
}

// The arguments are flat. These groups say where each lies in the `spec`.
const inSpec = { name: string("The subnet's name.").required(), description: text("What the subnet is for.") };
const inResources = {
  subnet_type: string("`VLAN` on a cluster, or `OVERLAY` in a VPC.").required().oneOf("VLAN", "OVERLAY"),
  vlan_id: count("The VLAN id.")
    .replaces()
    .check((id) => (id >= 0 && id <= 4095 ? undefined : "must be from 0 to 4095")),
  vswitch_name: text("The bridge that carries the subnet on each host."),
  is_external: flag("Whether VPCs and floating IPs use the subnet to reach the outside.").replaces(),
  enable_nat: flag("Whether an external subnet translates the addresses of its VPCs."),
};
const inIpConfig = {
  subnet_ip: text("The first address of the network that Prism manages.").check(isAddress(4)),
  prefix_length: count("The length of the network's prefix.").check(isPrefixLength(4)),
  default_gateway_ip: text("The router's address.").check(isAddress(4)),
};
const inDhcpOptions = {
  dhcp_domain_name_server_list: list(string(), "The DNS servers.")
    .optional()
    .computed()
    .wire("domain_name_server_list"),
  dhcp_domain_search_list: list(string(), "The domains to search.").optional().computed().wire("domain_search_list"),
};

const subnetFields = {
  ...intentFields,
  ...inSpec,
  ...inResources,
  ...inIpConfig,
  ...inDhcpOptions,
  cluster_uuid: text("The id of a VLAN subnet's cluster."),
  cluster_name: string("The cluster's name.").computed(),
  availability_zone_reference: reference("The subnet's availability zone."),
  network_function_chain_reference: reference("The network function chain that its traffic passes."),
  ip_config_pool_list_ranges: list(
    string().check(isRange),
    "The ranges from which Prism gives out addresses: each a first and a last address, with a space between.",
  )
    .optional()
    .computed(),
  dhcp_options: keyed(OPTION_KEYS, "What else DHCP tells the guests."),
  dhcp_server_address: keyed(SERVER_KEYS, "The address from which Prism answers DHCP."),
  dhcp_server_address_port: count("The DHCP server's port."),
};

/** What the resource shares with the data sources. */
export const readOnlySubnet: typeof subnetFields = computedOnly(subnetFields);

const schema = { ...subnetFields, vpc_reference_uuid: text("The id of an overlay subnet's VPC.").replaces() };

export function decodeSubnet(subnet: Subnet): Report<Values<typeof subnetFields>> {
  const side = actual(subnet);
  const { resources = {} } = side;
  const { ip_config = {} } = resources;
  return {
    ...decodeIntent(subnet),
    ...v3.decode(inSpec, side),
    ...v3.decode(inResources, resources),
    ...v3.decode(inIpConfig, ip_config),
    ...v3.decode(inDhcpOptions, ip_config.dhcp_options ?? {}),
    // Prism does not return the description of every subnet.
    description: side.description,
    cluster_uuid: side.cluster_reference?.uuid ?? null,
    cluster_name: side.cluster_reference?.name ?? null,
    availability_zone_reference: decodeReference(side.availability_zone_reference),
    network_function_chain_reference: decodeReference(resources.network_function_chain_reference),
    ip_config_pool_list_ranges: (ip_config.pool_list ?? []).flatMap(({ range }) => range ?? []),
    dhcp_options: decodeKeyed(OPTION_KEYS, ip_config.dhcp_options as Body | undefined),
    dhcp_server_address: decodeKeyed(SERVER_KEYS, ip_config.dhcp_server_address),
    dhcp_server_address_port: ip_config.dhcp_server_address?.port ?? null,
  };
}

/** The whole spec of a new subnet or, given `changed`, what to lay over the one that was read. */
function specOf(values: Values<typeof schema>, changed?: ReadonlySet<string>): Body {
  const when = (name: keyof typeof schema, part: Body): Body => ((changed?.has(name) ?? values[name]) ? part : {});
  // An unmanaged subnet has no `ip_config`, not even an empty one.
  const nest = (key: string, part: Body): Body => (Object.keys(part).length > 0 ? { [key]: part } : {});
  const { availability_zone_reference: zone, network_function_chain_reference: chain } = values;

  const ipConfig = {
    ...v3.encode(inIpConfig, values, changed),
    ...when("ip_config_pool_list_ranges", {
      pool_list: values.ip_config_pool_list_ranges?.map((range) => ({ range })),
    }),
    ...nest("dhcp_options", {
      ...v3.encode(inDhcpOptions, values, changed),
      ...when("dhcp_options", encodeKeyed(OPTION_KEYS, values.dhcp_options)),
    }),
    ...nest("dhcp_server_address", {
      ...when("dhcp_server_address", encodeKeyed(SERVER_KEYS, values.dhcp_server_address)),
      ...when("dhcp_server_address_port", { port: values.dhcp_server_address_port }),
    }),
  };
  return {
    ...v3.encode(inSpec, values, changed),
    ...when("cluster_uuid", { cluster_reference: referTo("cluster", values.cluster_uuid) }),
    ...when("availability_zone_reference", { availability_zone_reference: encodeReference(zone, "availability_zone") }),
    ...nest("resources", {
      ...v3.encode(inResources, values, changed),
      ...when("vpc_reference_uuid", { vpc_reference: referTo("vpc", values.vpc_reference_uuid) }),
      ...when("network_function_chain_reference", {
        network_function_chain_reference: encodeReference(chain, "network_function_chain"),
      }),
      ...nest("ip_config", ipConfig),
    }),
  };
}

function validate(config: Draft<Values<typeof schema>>): void {
  const { subnet_type, vpc_reference_uuid: vpc, subnet_ip, prefix_length, ip_config_pool_list_ranges: pools } = config;
  if (subnet_type === "OVERLAY" && !vpc) {
    throw new ArgumentError("vpc_reference_uuid", "An OVERLAY subnet needs vpc_reference_uuid.");
  }
  if (subnet_type === "VLAN" && vpc && vpc !== UNKNOWN) {
    throw new ArgumentError("vpc_reference_uuid", "Only an OVERLAY subnet can be in a VPC.");
  }
  const ends = Array.isArray(pools)
    ? pools.flatMap((range) => (typeof range === "string" ? range.split(" ") : []))
    : [];
  const stray = ends.find((end) => !mayHold(subnet_ip, prefix_length, end));
  if (stray) {
    const cidr = `${String(subnet_ip)}/${String(prefix_length)}`;
    throw new ArgumentError("ip_config_pool_list_ranges", `The pool address ${stray} is outside ${cidr}.`);
  }
}

export const subnet: NutanixResource = nutanixResource({
  type: "nutanix_subnet",
  description: "A VLAN subnet on a cluster, or an overlay subnet in a VPC, through the v3 API.",
  schema,
  conflicts: [
    ["vpc_reference_uuid", "vlan_id"],
    ["vpc_reference_uuid", "cluster_uuid"],
  ],
  validate,
  derived: { cluster_name: ["cluster_uuid"], dhcp_server_address: NETWORK },
  upgrades: [categoriesFromMap],
  plan(planning) {
    const { config, planned } = planning;
    // Zero is the untagged VLAN, and not the lack of an opinion.
    if (config.vlan_id === 0 && config.subnet_type !== "OVERLAY") planned.vlan_id = 0;
    planMetadata(planning);
  },
  async create(prism, { values, save }) {
    await prism.v3.create(subnets, { metadata: encodeMetadata(values), spec: specOf(values) }, (id) => save({ id }));
  },
  async read(prism, { state }) {
    const found = await prism.v3.find(subnets, state.id);
    return found ? { ...decodeSubnet(found), vpc_reference_uuid: actual(found).resources?.vpc_reference?.uuid } : null;
  },
  async update(prism, { prior, values, changed }) {
    // The old DHCP server's address belongs to the old network.
    const sent = NETWORK.some((name) => changed.has(name)) ? new Set([...changed, "dhcp_server_address"]) : changed;
    await prism.v3.update(subnets, prior.id, ({ metadata, spec = {} }) => ({
      metadata: encodeMetadata(values, changed, metadata),
      spec: overlay(spec, specOf(values, sent)),
    }));
  },
  delete: (prism, { state }) => prism.v3.remove(subnets, state.id),
});
