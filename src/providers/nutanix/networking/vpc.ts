import { computedOnly, list, map, string, type Values } from "../../../sdk/index.ts";
import type { Prism, V3Kind } from "../client/index.ts";
import {
  type NutanixDataSource,
  type NutanixResource,
  nutanixDataSource,
  nutanixResource,
  overlay,
} from "../declare.ts";
import { encodeMetadata, findOne, planMetadata, type Reference } from "../intent.ts";
import { count, many, text, v3 } from "../wire.ts";
import { ipValue, isAddress, prefixLength, sortedBy } from "./addresses.ts";
import { reported, reportedOne } from "./entity.ts";
import { subnets } from "./subnet.ts";
import { actual, decodeEnvelope, envelope, idNamed, referTo, type Sides, status, v3ListDataSource } from "./v3.ts";

interface Attachment {
  readonly external_subnet_reference?: Reference;
}

type Vpc = Sides<{ readonly external_subnet_list?: readonly Attachment[] }>;

export const vpcs: V3Kind<Vpc> = { noun: "VPC", kind: "vpc", path: "vpcs" };

const settings = {
  externally_routable_prefix_list: many("A network that is reached from outside without NAT.", {
    ip: ipValue(4),
    prefix_length: prefixLength(4),
  }).comparedAs(sortedBy(({ ip }) => ip)),
  common_domain_name_server_ip_list: many("A DNS server for all of the VPC's subnets.", {
    ip: text("The server's address.").check(isAddress(4)),
  }),
};

const attachment = { external_subnet_reference: map(string(), "The external subnet's `kind` and `uuid`.") };

const attachmentStatus = reported("How the VPC is attached to each external subnet.", {
  ...attachment,
  external_ip_list: list(string(), "The VPC's addresses on that subnet."),
  active_gateway_count: count("How many hosts carry the traffic at once."),
  active_gateway_node: reportedOne("The host that carries the traffic now.", {
    host_reference: map(string(), "The host's `kind` and `uuid`."),
    ip_address: text("The host's address."),
  }),
});

const BY_ID = "external_subnet_reference_uuid";
const BY_NAME = "external_subnet_reference_name";

const schema = {
  ...envelope,
  ...settings,
  name: string("The VPC's name.").required().local(),
  [BY_ID]: list(string(), "The ids of the subnets through which the VPC reaches the outside.")
    .optional()
    .computed()
    .local()
    .comparedAs(sortedBy(String)),
  [BY_NAME]: list(string(), "The names of those subnets, looked up when this list changes.")
    .optional()
    .local()
    .unreadable(),
  external_subnet_list_status: attachmentStatus.wire("external_subnet_list"),
};

async function externalIds(prism: Prism, values: Values<typeof schema>): Promise<string[]> {
  const names = values[BY_NAME] ?? [];
  if (names.length === 0) return values[BY_ID] ?? [];
  return Promise.all(names.map((name) => idNamed(prism, subnets, name, [BY_ID, BY_NAME])));
}

/** An attachment that stays is sent as it was, so that it keeps its addresses. */
function attachments(ids: string[], existing: readonly Attachment[] = []): Attachment[] {
  return ids.map(
    (id) =>
      existing.find((each) => each.external_subnet_reference?.uuid === id) ?? {
        external_subnet_reference: referTo("subnet", id),
      },
  );
}

export const vpc: NutanixResource = nutanixResource({
  type: "nutanix_vpc",
  description: "A virtual private cloud, through the v3 API.",
  schema,
  conflicts: [[BY_ID, BY_NAME]],
  plan: planMetadata,
  derived: { [BY_ID]: [BY_NAME], external_subnet_list_status: [BY_ID, BY_NAME] },
  async create(prism, { values, save }) {
    const external_subnet_list = attachments(await externalIds(prism, values));
    const spec = { name: values.name, resources: { ...v3.encode(schema, values), external_subnet_list } };
    await prism.v3.create(vpcs, { spec }, (id) => save({ id }));
  },
  async read(prism, { state }) {
    const found = await prism.v3.find(vpcs, state.id);
    if (!found) return null;
    const { name, resources = {} } = actual(found);
    const ids = (resources.external_subnet_list ?? []).flatMap((each) => each.external_subnet_reference?.uuid ?? []);
    return { ...v3.decode(schema, resources), ...decodeEnvelope(found), name, [BY_ID]: ids };
  },
  async update(prism, { prior, values, changed }) {
    const ids = changed.has(BY_ID) || changed.has(BY_NAME) ? await externalIds(prism, values) : undefined;
    await prism.v3.update(vpcs, prior.id, ({ metadata, spec = {} }) => {
      const resources = v3.encode(schema, values, changed);
      if (ids) resources.external_subnet_list = attachments(ids, spec.resources?.external_subnet_list);
      return { metadata: encodeMetadata({}, changed, metadata), spec: overlay(spec, { name: values.name, resources }) };
    });
  },
  delete: (prism, { state }) => prism.v3.remove(vpcs, state.id),
});

const shown = computedOnly({
  ...envelope,
  status: status({ ...settings, external_subnet_list: attachmentStatus }),
  spec: reportedOne("What was asked for.", {
    name: text("The VPC's name."),
    resources: reportedOne("The settings.", {
      ...settings,
      external_subnet_list: reported("The external subnets.", attachment),
    }),
  }),
});

const decode = (found: Vpc) => ({ ...v3.decode(shown, found), ...decodeEnvelope(found) });

export const vpcLookups: readonly NutanixDataSource[] = [
  nutanixDataSource({
    type: "nutanix_vpc",
    description: "A VPC, by its id or its name, through the v3 API.",
    schema: {
      ...shown,
      vpc_uuid: string("The VPC's id.").optional(),
      vpc_name: string("The VPC's name, which must match exactly one VPC.").optional(),
    },
    conflicts: [["vpc_uuid", "vpc_name"]],
    async read(prism, { config: { vpc_uuid: id, vpc_name: name } }) {
      const found = await findOne(prism, vpcs, { id, name, arguments: ["vpc_uuid", "vpc_name"] });
      return { ...decode(found), id: found.metadata?.uuid };
    },
  }),
  v3ListDataSource({
    type: "nutanix_vpcs",
    description: "The VPCs that match a filter, through the v3 API.",
    kind: vpcs,
    schema: shown,
    decode,
  }),
];
