import {
  type DataSourceDefinition,
  type Field,
  fromWire,
  list,
  object,
  type Report,
  type Schema,
  set,
  string,
  toWire,
  type Values,
} from "../../../../sdk/index.ts";
import { normalAddress, normalCidr, normalMac } from "../../addresses.ts";
import type { Cloud, Kind, Query } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id, idList, reportIds } from "../../search.ts";
import type { NeutronObject } from "../api.ts";

type Text = Field<string | null>;

export const name: Text = filter(string("The name."));
export const description: Text = filter(string("The description."));
export const status: Text = filter(string("The status, such as `ACTIVE`."));
export const tenant_id: Text = filter(string("The owning project."));
export const project_id: Text = tenant_id;
export const tags: Field<string[] | null> = set(string(), "Tags that it must all have.").optional().local();
export const all_tags: Field<string[] | null> = set(string(), "Every tag.").computed().wire("tags");

export function routes(text: string): Field<{ destination_cidr: string | null; next_hop: string | null }[] | null> {
  const route = object({
    destination_cidr: string("The destination.").computed().wire("destination"),
    next_hop: string("The address to send to.").computed().wire("nexthop"),
  });
  return list(route, text).computed();
}

const ordering = {
  sort_key: string("The field to sort by.").optional().local(),
  sort_direction: string("The direction to sort in.").optional().local().oneOf("asc", "desc"),
};

interface Search<S extends Schema, T> extends Omit<DataSourceDefinition<Cloud, S>, "read"> {
  readonly kind: Kind<T>;
  /** More filters, for what the schema marks `local`. */
  query?(config: Values<NoInfer<S>>, cloud: Cloud): Query | Promise<Query>;
  /** Tests an object for what the schema marks `local`. */
  matches?(object: NoInfer<T>, config: Values<NoInfer<S>>): boolean;
}

/** Declares a data source that finds one Neutron object. Every plain argument that is set is a filter. */
export function neutronDataSource<S extends Schema, T extends NeutronObject>(
  search: Search<S, T> & {
    /** The values of what the schema marks `local`. */
    decode?(
      object: NoInfer<T>,
      config: Values<NoInfer<S>>,
      cloud: Cloud,
    ): Report<Values<NoInfer<S>>> | Promise<Report<Values<NoInfer<S>>>>;
  },
): OpenStackDataSource {
  const schema = { id, ...search.schema };
  return openstackDataSource<S>({
    ...search,
    schema,
    async read(cloud, { config }) {
      const object = onlyMatch(await find(cloud, search, config), search.kind.noun, criteriaOf(config));
      return { ...fromWire<S>(schema, object), ...(await search.decode?.(object, config, cloud)) };
    },
  });
}

/** Declares a data source that lists the ids of all that match. */
export function neutronIdsDataSource<S extends Schema, T extends NeutronObject>(
  search: Search<S, T>,
): OpenStackDataSource {
  return openstackDataSource<S>({
    ...search,
    schema: { ...idList, ...search.schema, ...ordering },
    async read(cloud, { config }) {
      const { sort_key, sort_direction } = config as Values<typeof ordering>;
      // Neutron takes the two only together.
      const order = sort_key || sort_direction ? { sort_key: sort_key || "id", sort_dir: sort_direction || "asc" } : {};
      return reportIds(await find(cloud, search, config, order)) as unknown as Report<Values<S>>;
    },
  });
}

async function find<S extends Schema, T extends NeutronObject>(
  cloud: Cloud,
  { kind, schema, query, matches }: Search<S, T>,
  config: Values<S>,
  order: Query = {},
): Promise<T[]> {
  const plain = inNeutronSpelling(toWire(schema, config));
  const tags = (config.tags ?? []) as string[];
  // A cloud without an extension refuses to filter by its field, which there counts as false.
  const asked = Object.fromEntries(Object.entries(plain).filter(([, value]) => value !== false)) as Query;
  const found = await cloud.list(kind, {
    query: { ...asked, tags: tags.join(",") || undefined, ...(await query?.(config, cloud)), ...order },
  });
  return found.filter(
    (object) =>
      hasValues(object, plain) &&
      tags.every((tag) => object.tags?.includes(tag)) &&
      (matches?.(object, config) ?? true),
  );
}

/** Neutron compares addresses as text. */
function inNeutronSpelling(filters: Record<string, unknown>): Record<string, unknown> {
  const { cidr, gateway_ip, mac_address } = filters;
  return {
    ...filters,
    ...(typeof cidr === "string" && { cidr: normalCidr(cidr) }),
    ...(typeof gateway_ip === "string" && { gateway_ip: normalAddress(gateway_ip) }),
    ...(typeof mac_address === "string" && { mac_address: normalMac(mac_address) }),
  };
}
