import type { Declaration, Operation, Resource, Warn } from "./resource.ts";
import { type Field, type Report, type Schema, specsOf, type Values } from "./schema/field.ts";
import { assertSound, type Fields, type Spec } from "./schema/spec.ts";
import { type Timed, timeoutsSchema } from "./timeouts.ts";

export interface Lookup<S extends Schema> extends Operation {
  /** What the user wrote, with defaults. */
  readonly config: Values<S>;
}

export interface DataSourceDefinition<Client, S extends Schema> extends Declaration<S>, Timed<"read"> {
  read(client: Client, lookup: Lookup<NoInfer<S>>): Promise<Report<Values<NoInfer<S>>>>;
}

/** Its properties are not part of the public interface. */
export interface DataSource<Client> {
  readonly definition: DataSourceDefinition<Client, Schema>;
  readonly fields: Fields;
}

export function dataSource<Client, S extends Schema>(definition: DataSourceDefinition<Client, S>): DataSource<Client> {
  const fields = fieldsOf({ ...definition, schema: { ...definition.schema, ...timeoutsSchema(definition) } });
  return { definition: definition as unknown as DataSourceDefinition<Client, Schema>, fields };
}

/** Something that lives for one run of the engine and reaches neither plan nor state. */
export interface Lease<Client, S extends Schema> {
  readonly values: Report<Values<S>>;
  /** When the engine should call `renew`. */
  readonly renewAt?: Date;
  /** Returns the next time to renew, if there is one. */
  renew?(client: Client): Promise<Date | undefined>;
  close?(client: Client): Promise<void>;
}

export interface EphemeralResourceDefinition<Client, S extends Schema> extends Omit<Declaration<S>, "legacy"> {
  open(client: Client, lookup: Lookup<NoInfer<S>>): Promise<Lease<Client, NoInfer<S>>>;
}

/** Its properties are not part of the public interface. */
export interface EphemeralResource<Client> {
  readonly definition: EphemeralResourceDefinition<Client, Schema>;
  readonly fields: Fields;
}

export function ephemeralResource<Client, S extends Schema>(
  definition: EphemeralResourceDefinition<Client, S>,
): EphemeralResource<Client> {
  const erased = definition as unknown as EphemeralResourceDefinition<Client, Schema>;
  return { definition: erased, fields: fieldsOf(definition) };
}

/** An object that could be imported. */
export interface Listed {
  /** What an `import` block would give: the import id, and the arguments in the scope of the type's identity. */
  readonly identity: { readonly id: string; readonly [argument: string]: string };
  /** What the engine shows the user. */
  readonly name: string;
}

/** `type` names a resource type that has an identity, and `schema` holds the filters. */
export interface ListResourceDefinition<Client, S extends Schema> extends Omit<Declaration<S>, "legacy"> {
  list(client: Client, lookup: Lookup<NoInfer<S>>): Promise<readonly Listed[]>;
}

/** Its properties are not part of the public interface. */
export interface ListResource<Client> {
  readonly definition: ListResourceDefinition<Client, Schema>;
  readonly fields: Fields;
}

export function listResource<Client, S extends Schema>(
  definition: ListResourceDefinition<Client, S>,
): ListResource<Client> {
  return { definition: definition as unknown as ListResourceDefinition<Client, Schema>, fields: fieldsOf(definition) };
}

export interface FunctionDefinition<S extends Schema, Result> {
  readonly name: string;
  readonly description: string;
  /** In the order of the call. One that is not `required` may be null. */
  readonly parameters: S;
  readonly returns: Field<Result>;
  /** Must depend on its arguments alone. An `ArgumentError` points at the parameter that it names. */
  call(parameters: Values<NoInfer<S>>): NoInfer<Result>;
}

/** Its properties are not part of the public interface. */
export interface ProviderFunction {
  readonly definition: FunctionDefinition<Schema, unknown>;
  readonly parameters: Fields;
  readonly returns: Spec;
}

export function providerFunction<S extends Schema, Result>(
  definition: FunctionDefinition<S, Result>,
): ProviderFunction {
  return {
    definition: definition as unknown as FunctionDefinition<Schema, unknown>,
    parameters: specsOf(definition.parameters),
    returns: definition.returns.spec,
  };
}

/** Labels that say where objects live, such as `{ region: "north", project: "…" }`. */
export type Place = Readonly<Record<string, string>>;

/** A configured provider. */
export interface Connection<Client> {
  /**
   * Makes the client for one operation on an object with these values. `isRefresh` marks the read of a stored object
   * before a plan, the only kind that may be answered from what was read earlier in the run.
   */
  client(values: Readonly<Record<string, unknown>>, signal: AbortSignal, purpose: { isRefresh: boolean }): Client;
  /** Where the client points. An object that is missing from another place than its own is an error, not gone. */
  locate?(client: Client): Promise<Place>;
  /** Whether the client talks to a simulator, which must never be asked about a real cloud's objects. */
  readonly simulated?: boolean;
  close?(): void;
}

export type Log = (level: "debug" | "info" | "warn" | "error", message: string) => void;

export interface Surroundings {
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Writes to the engine's log, which `TF_LOG` shows. */
  readonly log: Log;
}

export interface ProviderDefinition<Client, S extends Schema> {
  readonly name: string;
  readonly description: string;
  readonly schema: S;
  readonly resources?: readonly Resource<Client>[];
  readonly dataSources?: readonly DataSource<Client>[];
  readonly ephemeralResources?: readonly EphemeralResource<Client>[];
  readonly listResources?: readonly ListResource<Client>[];
  readonly functions?: readonly ProviderFunction[];
  /** Runs once the whole configuration is known. */
  configure(config: Values<NoInfer<S>>, context: Surroundings & { readonly warn: Warn }): Promise<Connection<Client>>;
}

/** Its properties are not part of the public interface. */
export interface Provider {
  readonly definition: ProviderDefinition<unknown, Schema>;
  readonly fields: Fields;
  /** In place of the definition's types, loads a few among which this one must be. It keeps a large provider's start short. */
  typesAround?(typeName: string): Promise<Catalogue>;
  /** In place of the definition's list resources, which few runs need. */
  loadListResources?(): Promise<readonly ListResource<unknown>[]>;
}

export type Catalogue = Pick<ProviderDefinition<unknown, Schema>, "resources" | "dataSources" | "ephemeralResources">;

export function provider<Client, S extends Schema>(definition: ProviderDefinition<Client, S>): Provider {
  const fields = fieldsOf({ type: definition.name, schema: definition.schema });
  return { definition: definition as unknown as ProviderDefinition<unknown, Schema>, fields };
}

function fieldsOf({ type, schema, legacy = false }: Pick<Declaration<Schema>, "type" | "schema" | "legacy">): Fields {
  const fields = specsOf(schema);
  assertSound(type, fields, legacy);
  return fields;
}
