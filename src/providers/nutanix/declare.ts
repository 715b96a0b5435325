import { isRecord } from "../../http/message.ts";
import {
  computedOnly,
  type DataSource,
  type DataSourceDefinition,
  dataSource,
  type Field,
  int,
  list,
  object,
  type Report,
  type Resource,
  type ResourceDefinition,
  resource,
  type Schema,
  type State,
  string,
  type Values,
} from "../../sdk/index.ts";
import type { Kind, Listing, Prism } from "./client/index.ts";
import { type Body, v4 } from "./wire.ts";

export type NutanixResource = Resource<Prism>;
export type NutanixDataSource = DataSource<Prism>;

/** The types of one folder. */
export interface Types {
  readonly resources: readonly NutanixResource[];
  readonly dataSources: readonly NutanixDataSource[];
}

/** Declares a resource type of the incumbent's, adding `timeouts` and an identity. */
export function nutanixResource<S extends Schema>(definition: ResourceDefinition<Prism, S>): NutanixResource {
  const timeouts = { create: "60m", update: "60m", delete: "60m" };
  return resource({ legacy: true, timeouts, identity: {}, ...definition });
}

/** Declares a data source of the incumbent's. */
export function nutanixDataSource<S extends Schema>(definition: DataSourceDefinition<Prism, S>): NutanixDataSource {
  const id = string("The id of what was found.").computed();
  return dataSource({ legacy: true, ...definition, schema: { id, ...definition.schema } });
}

/** A v4 object's fields, declared once for its resource and its data sources. */
export interface Shape<S extends Schema, T> {
  readonly kind: Kind<T>;
  readonly schema: S;
  /** The values of what the schema marks `local`. */
  decode?(object: NoInfer<T>): Report<Values<NoInfer<S>>>;
}

function report<S extends Schema, T extends object>({ schema, decode }: Shape<S, T>, found: T): Report<Values<S>> {
  return { ...v4.decode(schema, found), ...decode?.(found) };
}

type Step = "create" | "read" | "update" | "delete";

interface V4Definition<S extends Schema, T>
  extends Shape<S, T>,
    Omit<ResourceDefinition<Prism, S>, Step>,
    Partial<Pick<ResourceDefinition<Prism, S>, Step>> {
  /** Request fields for what the schema marks `local`. `changed` is given for an update. */
  encode?(values: Values<NoInfer<S>>, changed?: ReadonlySet<string>): Body;
}

/** Declares a plain v4 object. Its requests and replies follow from the schema. */
export function v4Resource<S extends Schema, T extends object>(definition: V4Definition<S, T>): NutanixResource {
  const { kind, schema, encode } = definition;
  const bodyOf = (values: Values<S>, changed?: ReadonlySet<string>): Body => ({
    ...v4.encode(schema, values, changed),
    ...encode?.(values, changed),
  });
  return nutanixResource<S>({
    async create(prism, { values, save }) {
      await prism.v4.create(kind, bodyOf(values), (id) => save({ id } as Partial<State<S>>));
    },
    async read(prism, { state }) {
      const found = await prism.v4.find(kind, state.id);
      return found ? (report(definition, found) as Report<State<S>>) : null;
    },
    async update(prism, { prior, values, changed }) {
      const body = bodyOf(values, changed);
      if (Object.keys(body).length > 0) await prism.v4.update(kind, prior.id, (found) => overlay(found, body));
    },
    delete: (prism, { state }) => prism.v4.remove(kind, state.id),
    ...definition,
  });
}

/** Lays changes over what was read, at any depth, so that fields which we do not know survive. Lists are replaced. */
export function overlay(found: object, changes: Body): Body {
  const result: Body = { ...found };
  for (const [key, change] of Object.entries(changes)) {
    const old = result[key];
    const isSameType = isRecord(old) && isRecord(change) && [undefined, old.$objectType].includes(change.$objectType);
    result[key] = isSameType ? overlay(old, change) : change;
  }
  return result;
}

interface Lookup {
  readonly type: string;
  readonly description: string;
}

/** A data source that reads one v4 object by its `ext_id`. */
export function v4DataSource<S extends Schema, T extends object>(definition: Lookup & Shape<S, T>): NutanixDataSource {
  const { type, description, kind, schema } = definition;
  return nutanixDataSource<Schema>({
    type,
    description,
    schema: { ...computedOnly(schema), ext_id: string(`The ${kind.noun}'s id.`).required() },
    async read(prism, { config }) {
      const id = String(config.ext_id);
      return { ...report(definition, await prism.v4.get(kind, id)), id };
    },
  });
}

export const LISTING: { [Name in keyof Listing]-?: Field<Required<Listing>[Name]> } = {
  filter: string("An OData filter, such as `name eq 'web'`.").optional(),
  order_by: string("An OData order, such as `name desc`.").optional(),
  select: string("The fields to return, separated by commas.").optional(),
  expand: string("The related objects to include.").optional(),
  apply: string("An OData transformation, such as a grouping.").optional(),
  page: int("The one page to read, from 0. Without this or `limit`, every page is read.")
    .optional()
    .check((page) => (page >= 0 ? undefined : "cannot be negative")),
  limit: int("The size of the one page to read.")
    .optional()
    .check((limit) => (limit >= 1 && limit <= 100 ? undefined : "must be from 1 to 100")),
};

interface ListDefinition extends Lookup {
  /** The attribute that holds the list. */
  readonly attribute: string;
  /** The options that Prism takes for this list, besides filter, order and paging. */
  readonly options?: readonly ("select" | "expand" | "apply")[];
}

/** A data source that lists v4 objects. */
export function v4ListDataSource<S extends Schema, T extends object>(
  definition: ListDefinition & Shape<S, T>,
): NutanixDataSource {
  const { type, description, kind, schema, attribute, options = [] } = definition;
  const { select, expand, apply, ...common } = LISTING;
  return nutanixDataSource<Schema>({
    type,
    description,
    schema: {
      ...common,
      ...Object.fromEntries(options.map((name) => [name, LISTING[name]])),
      [attribute]: list(object(computedOnly(schema)), `The ${kind.noun}s that match.`).computed(),
    },
    async read(prism, { config }) {
      const found = await prism.v4.list(kind, config as Listing);
      return { id: type, [attribute]: found.map((each) => report(definition, each)) };
    },
  });
}
