import { ArgumentError, computedOnly, map, string, UNKNOWN, type Values } from "../../../sdk/index.ts";
import type { Prism, V3Kind } from "../client/index.ts";
import { type NutanixDataSource, type NutanixResource, nutanixDataSource, nutanixResource } from "../declare.ts";
import { encodeMetadata, planMetadata, type Reference } from "../intent.ts";
import { text, v3 } from "../wire.ts";
import { isAddress } from "./addresses.ts";
import { reportedOne } from "./entity.ts";
import { subnets } from "./subnet.ts";
import { actual, decodeEnvelope, envelope, idNamed, referTo, type Sides, status, v3ListDataSource } from "./v3.ts";
import { vpcs } from "./vpc.ts";

interface Target {
  readonly vm_nic_reference?: Reference;
  readonly vpc_reference?: Reference;
  readonly private_ip?: string;
}

type FloatingIp = Sides<Target & { readonly external_subnet_reference?: Reference }>;

const kind: V3Kind<FloatingIp> = { noun: "floating IP", kind: "floating_ip", path: "floating_ips" };

const SUBNET = ["external_subnet_reference_uuid", "external_subnet_reference_name"] as const;
const VPC = ["vpc_reference_uuid", "vpc_reference_name"] as const;

const schema = {
  ...envelope,
  external_subnet_reference_uuid: text("The id of the external subnet that the address comes from.").replaces(),
  external_subnet_reference_name: string(
    "That subnet's name. Going from one name to another replaces the floating IP; going to or from the id does not.",
  )
    .optional()
    .unreadable(),
  vm_nic_reference_uuid: string("The id of the NIC that the address leads to.").optional(),
  vpc_reference_uuid: text("The id of the VPC that holds `private_ip`."),
  vpc_reference_name: string("That VPC's name.").optional().unreadable(),
  private_ip: string("The private address that it leads to.").optional().check(isAddress(4)),
};

type FloatingIpValues = Values<typeof schema>;

async function subnetOf(prism: Prism, values: FloatingIpValues): Promise<string | null> {
  const name = values.external_subnet_reference_name;
  return name ? idNamed(prism, subnets, name, SUBNET) : values.external_subnet_reference_uuid;
}

/** Has every key, so that it takes the place of an earlier target. */
async function targetOf(prism: Prism, config: FloatingIpValues): Promise<Target> {
  const name = config.vpc_reference_name;
  return {
    vm_nic_reference: referTo("vm_nic", config.vm_nic_reference_uuid),
    vpc_reference: referTo("vpc", name ? await idNamed(prism, vpcs, name, VPC) : config.vpc_reference_uuid),
    private_ip: config.private_ip || undefined,
  };
}

export const floatingIp: NutanixResource = nutanixResource({
  type: "nutanix_floating_ip",
  description: "An address on an external subnet that leads to a NIC or an address in a VPC, through the v3 API.",
  schema,
  conflicts: [SUBNET, VPC],
  derived: { vpc_reference_uuid: ["vm_nic_reference_uuid", "vpc_reference_name", "private_ip"] },
  validate(config) {
    if (!SUBNET.some((name) => config[name])) throw new ArgumentError(SUBNET[0], `Set ${SUBNET.join(" or ")}.`);
    const { private_ip, vm_nic_reference_uuid: nic } = config;
    if (!private_ip && VPC.some((name) => config[name] && config[name] !== UNKNOWN)) {
      throw new ArgumentError("private_ip", "With a VPC, set private_ip to the address in it.");
    }
    if (private_ip && private_ip !== UNKNOWN && !nic && !VPC.some((name) => config[name])) {
      throw new ArgumentError(VPC[0], `With private_ip, set ${VPC.join(" or ")}.`);
    }
  },
  plan(planning) {
    const { config, prior, replace } = planning;
    if (prior?.external_subnet_reference_name && config.external_subnet_reference_name) replace(SUBNET[1]);
    planMetadata(planning);
  },
  async create(prism, { config, save }) {
    const external_subnet_reference = referTo("subnet", await subnetOf(prism, config));
    const resources = { external_subnet_reference, ...(await targetOf(prism, config)) };
    await prism.v3.create(kind, { spec: { resources } }, (id) => save({ id }));
  },
  async read(prism, { state }) {
    const found = await prism.v3.find(kind, state.id);
    if (!found) return null;
    const { external_subnet_reference, vm_nic_reference, vpc_reference, private_ip } = actual(found).resources ?? {};
    // With a NIC, Prism may report an address that nobody asked for.
    const isImplied = vm_nic_reference && !found.spec?.resources?.private_ip;
    return {
      ...decodeEnvelope(found),
      external_subnet_reference_uuid: external_subnet_reference?.uuid,
      vm_nic_reference_uuid: vm_nic_reference?.uuid ?? null,
      vpc_reference_uuid: vpc_reference?.uuid ?? null,
      private_ip: isImplied && !state.private_ip ? null : (private_ip ?? null),
    };
  },
  async update(prism, { prior, config, changed }) {
    if (changed.has(SUBNET[1]) && (await subnetOf(prism, config)) !== prior.external_subnet_reference_uuid) {
      const advice = "Plan with -replace to take a new address from that subnet.";
      throw new ArgumentError(SUBNET[1], `The floating IP is on another subnet than the one named. ${advice}`);
    }
    const target = await targetOf(prism, config);
    await prism.v3.update(kind, prior.id, ({ metadata, spec }) => ({
      metadata: encodeMetadata({}, changed, metadata),
      spec: { ...spec, resources: { ...spec?.resources, ...target } },
    }));
  },
  delete: (prism, { state }) => prism.v3.remove(kind, state.id),
});

const references = {
  external_subnet_reference: map(string(), "The external subnet's `kind` and `uuid`."),
  vm_nic_reference: map(string(), "The NIC's `kind` and `uuid`."),
  vpc_reference: map(string(), "The VPC's `kind` and `uuid`."),
};

const shown = computedOnly({
  ...envelope,
  status: status({ ...references, floating_ip: text("The address.") }),
  spec: reportedOne("What was asked for.", { resources: reportedOne("The settings.", references) }),
});

const decode = (found: FloatingIp) => ({ ...v3.decode(shown, found), ...decodeEnvelope(found) });

export const floatingIpLookups: readonly NutanixDataSource[] = [
  nutanixDataSource({
    type: "nutanix_floating_ip",
    description: "A floating IP, by its id, through the v3 API.",
    schema: { ...shown, floating_ip_uuid: string("The floating IP's id.").required() },
    read: async (prism, { config: { floating_ip_uuid: id } }) => ({ ...decode(await prism.v3.get(kind, id)), id }),
  }),
  v3ListDataSource({
    type: "nutanix_floating_ips",
    description: "The floating IPs that match a filter, through the v3 API.",
    kind,
    schema: shown,
    decode,
  }),
];
