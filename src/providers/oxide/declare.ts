import type { Query } from "../../http/paths.ts";
import {
  type DataSource,
  type DataSourceDefinition,
  dataSource,
  fromWire,
  list,
  object,
  type Reading,
  type Report,
  type Resource,
  type ResourceDefinition,
  resource,
  type Schema,
  type State,
  string,
  toWire,
  type Values,
} from "../../sdk/index.ts";
import { createNamed, type Kind, type Named, type Order, type Rack, relisted } from "./client/index.ts";
import { identity, reportTimes, type Timed, times } from "./fields.ts";

export type OxideResource = Resource<Rack>;
export type OxideDataSource = DataSource<Rack>;

/** The types of one folder. */
export interface Types {
  readonly resources: readonly OxideResource[];
  readonly dataSources: readonly OxideDataSource[];
}

/** Declares a resource type, adding `timeouts` and an identity. */
export function oxideResource<S extends Schema>(definition: ResourceDefinition<Rack, S>): OxideResource {
  const timeouts = { create: "10m", read: "10m", update: "10m", delete: "10m" };
  return resource({ timeouts, timeoutsAs: "attribute", identity: {}, ...definition });
}

/** Declares a data source, adding `timeouts`. */
export function oxideDataSource<S extends Schema>(definition: DataSourceDefinition<Rack, S>): OxideDataSource {
  return dataSource({ timeouts: { read: "10m" }, timeoutsAs: "attribute", ...definition });
}

/** Replies name an object's parent in these fields, while a request has it in the query. */
const PARENTS = ["project_id", "vpc_id", "vpc_router_id"];

type Step = "create" | "read" | "update" | "delete";

interface NamedDefinition<S extends Schema, T>
  extends Omit<ResourceDefinition<Rack, S>, Step>,
    Partial<Pick<ResourceDefinition<Rack, S>, Step>> {
  readonly kind: Kind<T>;
  /** The parent, more fields for the create request, and how to recognise the result. */
  order?(values: Values<NoInfer<S>>): Omit<Order<NoInfer<T>>, "body"> & { readonly body?: object };
  /** The values of what the schema marks `local`, or names otherwise than the reply does. */
  decode?(object: NoInfer<T>, reading: Reading<NoInfer<S>>): Report<State<NoInfer<S>>>;
}

/**
 * Declares an object with a name, adding its times. Its requests and replies follow from the schema: an update sends
 * every field that does not replace it, since a PUT clears some of what it lacks.
 */
export function namedResource<S extends Schema, T extends Named & Timed>(
  definition: NamedDefinition<S, T>,
): OxideResource {
  const { kind, schema, order, decode } = definition;
  const names = Object.keys(schema);
  const editable = new Set(names.filter((name) => !schema[name]?.spec.replaces && !schema[name]?.spec.local));
  return oxideResource<S>({
    async create(rack, { values, save }) {
      const { body, ...rest } = order?.(values) ?? {};
      // Named, so that an empty text is sent too: the API requires a description.
      const given = new Set(names.filter((name) => values[name] !== null && !PARENTS.includes(name)));
      const fields = { ...toWire(schema, values, given), ...body } as unknown as Order<T>["body"];
      const { id } = await createNamed(rack, kind, { ...rest, body: fields });
      save({ id } as Partial<State<S>>);
    },
    async read(rack, reading) {
      const object = await rack.findStored(kind, reading.state);
      if (!object) return null;
      // The id too, since an import may have given a name in its place.
      return { ...reportNamed(schema, object), ...decode?.(object, reading) } as Report<State<S>>;
    },
    async update(rack, { prior, values, changed }) {
      if ([...changed].some((name) => editable.has(name)))
        await rack.update(kind, prior.id, toWire(schema, values, editable));
    },
    delete: (rack, { state }) => rack.remove(kind, state.id),
    ...definition,
    schema: { ...schema, ...times },
    derived: Object.assign({ time_modified: "always" }, definition.derived),
  });
}

/** An object's plain fields, with its id and times. */
export function reportNamed(schema: Schema, found: Named & Timed): object {
  return { ...fromWire(schema, found), ...reportTimes(found), id: found.id };
}

interface LookupDefinition<S extends Schema, T> {
  readonly type: string;
  readonly description: string;
  readonly kind: Kind<T>;
  /** Its fields besides the id, name, description and times. */
  readonly schema: S;
  parent?(config: Values<NoInfer<S>>): Query;
  decode?(found: NoInfer<T>, rack: Rack): Report<Values<NoInfer<S>>> | Promise<Report<Values<NoInfer<S>>>>;
}

/** Declares a data source that finds one object by its name. */
export function namedDataSource<S extends Schema, T extends Named & Timed>(
  definition: LookupDefinition<S, T>,
): OxideDataSource {
  const { type, description, kind, parent, decode } = definition;
  const name = string(`The ${kind.noun}'s name.`).required().local();
  const schema = { ...identity, ...definition.schema, name };
  return oxideDataSource<Schema>({
    type,
    description,
    schema,
    async read(rack, { config }) {
      const found = await rack.get(kind, String(config.name), parent?.(config as Values<S>));
      return { ...reportNamed(schema, found), ...(await decode?.(found, rack)) };
    },
  });
}

interface ListDefinition<S extends Schema, T> extends Omit<LookupDefinition<S, T>, "decode"> {
  /** The name of the attribute that holds the list. */
  readonly attribute: string;
  /** Each object's fields besides the id, name, description and times. */
  readonly fields?: Schema;
  /** The incumbent's order, on which an index into the list depends. */
  readonly sortBy: "id_ascending" | "name_descending";
}

/** Declares a data source that lists a collection. */
export function listDataSource<S extends Schema, T extends Named & Timed>(
  definition: ListDefinition<S, T>,
): OxideDataSource {
  const { type, description, kind, schema, parent, attribute, sortBy } = definition;
  const fields = { ...identity, ...definition.fields };
  const order = sortBy === "id_ascending" ? "by id" : "by name, from z to a";
  return oxideDataSource<Schema>({
    type,
    description,
    schema: {
      ...schema,
      id: string("A constant.").computed(),
      [attribute]: list(object(fields), `The ${kind.noun}s, sorted ${order}.`).computed(),
    },
    async read(rack, { config }) {
      const query = { ...parent?.(config as Values<S>), sort_by: sortBy };
      const all = await relisted(
        rack,
        (from) => from.list(kind, query),
        ({ length }) => length > 0,
      );
      return { id: attribute, [attribute]: all.map((found) => reportNamed(fields, found)) };
    },
  });
}
