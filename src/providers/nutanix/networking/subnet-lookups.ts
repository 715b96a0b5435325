import { isRecord } from "../../../http/message.ts";
import {
  ArgumentError,
  blockSet,
  computedOnly,
  list,
  map,
  type Report,
  string,
  type Values,
} from "../../../sdk/index.ts";
import { type NutanixDataSource, nutanixDataSource } from "../declare.ts";
import { decodeReference, findOne, reference } from "../intent.ts";
import { text, v3 } from "../wire.ts";
import { reported } from "./entity.ts";
import { decodeSubnet, readOnlySubnet, type Subnet, subnets } from "./subnet.ts";
import { actual, v3ListDataSource } from "./v3.ts";

const message = { message: text("The text."), reason: text("Its code."), details: map(string(), "More about it.") };

const fields = computedOnly({
  ...readOnlySubnet,
  subnet_id: text("The subnet's id."),
  subnet_name: text("The subnet's name."),
  vpc_reference: reference("An overlay subnet's VPC."),
  message_list: reported("Why the last change failed.", message),
});

function decode(subnet: Subnet): Report<Values<typeof fields>> {
  const { name, resources, message_list = [] } = actual(subnet);
  return {
    ...decodeSubnet(subnet),
    subnet_id: subnet.metadata?.uuid,
    subnet_name: name,
    vpc_reference: decodeReference(resources?.vpc_reference),
    message_list: message_list.map((each) => v3.decode(message, each)),
  };
}

function valueAt(root: unknown, path: string): unknown {
  return path.split(".").reduce((value, key) => (isRecord(value) ? value[key] : undefined), root);
}

/** A filter's name is one of the data source's attributes, or a path in Prism's reply. */
function passes(subnet: Subnet, { name, values }: { name: string; values: string[] }): boolean {
  const attributes = decode(subnet);
  const side = actual(subnet);
  const roots = [attributes, subnet.metadata, side, side.resources];
  const candidates = roots.map((root) => valueAt(root, name));
  if (name === "dhcp_server_address") candidates.push(attributes.dhcp_server_address?.ip);
  return candidates.flat().some((value) => value !== undefined && value !== null && values.includes(String(value)));
}

export const subnetLookups: readonly NutanixDataSource[] = [
  nutanixDataSource({
    type: "nutanix_subnet",
    description: "A subnet, by its id or its name, through the v3 API.",
    schema: {
      ...fields,
      subnet_id: text("The subnet's id."),
      subnet_name: text("The subnet's name, which must match exactly one subnet."),
      additional_filter: blockSet("A further condition, to tell subnets of one name apart.", {
        name: string(
          "An attribute such as `cluster_uuid`, or a path in the subnet's `metadata`, `status` or `status.resources`.",
        ).required(),
        values: list(string(), "The values that match.").required(),
      }),
    },
    conflicts: [["subnet_id", "subnet_name"]],
    async read(prism, { config }) {
      const { subnet_id: id, subnet_name: name, additional_filter: filters } = config;
      const where = (subnet: Subnet): boolean => filters.every((filter) => passes(subnet, filter));
      const found = await findOne(prism, subnets, { id, name, where, arguments: ["subnet_id", "subnet_name"] });
      if (!where(found)) throw new ArgumentError("additional_filter", `Subnet ${id} does not match additional_filter.`);
      return { ...decode(found), id: found.metadata?.uuid };
    },
  }),
  v3ListDataSource({
    type: "nutanix_subnets",
    description: "The subnets that match a filter, through the v3 API.",
    kind: subnets,
    schema: { ...fields, cluster_reference: reference("A VLAN subnet's cluster.") },
    decode: (subnet) => ({ ...decode(subnet), cluster_reference: decodeReference(actual(subnet).cluster_reference) }),
  }),
];
