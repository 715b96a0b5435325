import {
  type DataSource,
  type DataSourceDefinition,
  dataSource,
  fromWire,
  type Reading,
  type Report,
  type Resource,
  type ResourceDefinition,
  resource,
  type Schema,
  type State,
  toWire,
  type Values,
} from "../../sdk/index.ts";
import { createNamed, type Kind, type Named, type Order, type Rack } from "./client/index.ts";
import { reportTimes, type Timed, times } from "./fields.ts";

export type OxideResource = Resource<Rack>;
export type OxideDataSource = DataSource<Rack>;

/** The types of one folder. */
export interface Types {
  readonly resources: readonly OxideResource[];
  readonly dataSources: readonly OxideDataSource[];
}

/** Declares a resource type, adding `timeouts`. */
export function oxideResource<S extends Schema>(definition: ResourceDefinition<Rack, S>): OxideResource {
  const timeouts = { create: "10m", read: "10m", update: "10m", delete: "10m" };
  return resource({ timeouts, timeoutsAs: "attribute", ...definition });
}

/** Declares a data source, adding `timeouts`. */
export function oxideDataSource<S extends Schema>(definition: DataSourceDefinition<Rack, S>): OxideDataSource {
  return dataSource({ timeouts: { read: "10m" }, timeoutsAs: "attribute", ...definition });
}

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
  const editable = new Set(Object.keys(schema).filter((name) => !schema[name]?.spec.replaces));
  return oxideResource<S>({
    async create(rack, { values, save }) {
      const { body, ...rest } = order?.(values) ?? {};
      // An empty description is left out by `toWire`, but the API requires one.
      const fields = { description: "", ...toWire(schema, values), ...body } as unknown as Order<T>["body"];
      const { id } = await createNamed(rack, kind, { ...rest, body: fields });
      save({ id } as Partial<State<S>>);
    },
    async read(rack, reading) {
      const object = await rack.find(kind, reading.state.id);
      if (!object) return null;
      return { ...fromWire(schema, object), ...reportTimes(object), ...decode?.(object, reading) } as Report<State<S>>;
    },
    update: (rack, { prior, values }) => rack.update(kind, prior.id, toWire(schema, values, editable)),
    delete: (rack, { state }) => rack.remove(kind, state.id),
    ...definition,
    schema: { ...schema, ...times },
    derived: Object.assign({ time_modified: "always" }, definition.derived),
  });
}
