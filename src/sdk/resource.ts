import type { Path } from "./diagnostics.ts";
import { type Draft, type Report, type Schema, specsOf, string, type Values } from "./schema/field.ts";
import { assertSound, type Fields } from "./schema/spec.ts";
import { type Timed, timeoutsSchema } from "./timeouts.ts";

/** The name of one of a schema's fields. */
export type Name<S extends Schema> = keyof S & string;

/** A stored object. Right after an import it holds only defaults and what `import` returned. */
export type State<S extends Schema> = Values<S> & { id: string };

/** Notes that the provider keeps with an object, out of the user's sight. They must survive JSON. */
export type Memory = Record<string, unknown>;

/** The provider's configuration, with its defaults. */
export type Settings = Readonly<Record<string, unknown>>;

export type Warn = (summary: string, detail: string, path?: string | Path) => void;

export interface Operation {
  /** Fires on Ctrl-C and when the timeout has passed. Its `reason` is an `Error` that says which. */
  readonly signal: AbortSignal;
  readonly warn: Warn;
}

export interface Reading<S extends Schema> extends Operation {
  readonly state: State<S>;
  /** True on the first read after an import, when state says nothing yet about what the user manages. */
  readonly imported: boolean;
  readonly settings: Settings;
  readonly memory: Memory;
}

export interface Creation<S extends Schema> extends Operation {
  /** The planned values. Those that the cloud is to choose are null. */
  readonly values: Values<S>;
  /** What the user wrote, write-only arguments included. */
  readonly config: Values<S>;
  readonly settings: Settings;
  readonly memory: Memory;
  /** Records values in state, whatever fails afterwards. Call it with the id as soon as the cloud has given one. */
  readonly save: (values: Partial<State<S>>) => void;
}

export interface Update<S extends Schema> extends Creation<S> {
  readonly prior: State<S>;
  /** The fields whose meaning changes. Never empty. */
  readonly changed: ReadonlySet<Name<S>>;
}

export interface Planning<S extends Schema> {
  readonly config: Draft<Values<S>>;
  /** Null for a new object. */
  readonly prior: State<S> | null;
  /** The plan so far. Edit it in place. */
  readonly planned: Draft<Values<S>>;
  /** `undefined` while any of the provider's configuration is unknown. */
  readonly settings: Settings | undefined;
  readonly memory: Readonly<Memory>;
  readonly warn: Warn;
  /** Whether a field of an existing object changes its meaning, or may. */
  readonly changes: (name: Name<S>) => boolean;
  /** Replaces the object because of this field. */
  readonly replace: (name: Name<S>) => void;
  readonly isReplaced: () => boolean;
}

/** A finished plan, to be held against the cloud. */
export interface Review<S extends Schema>
  extends Operation,
    Pick<Planning<S>, "config" | "prior" | "changes" | "isReplaced"> {
  readonly planned: Readonly<Draft<Values<S>>>;
}

/** What resources, data sources and ephemeral resources all declare. */
export interface Declaration<S extends Schema> {
  readonly type: string;
  readonly description: string;
  readonly schema: S;
  /** Only for a type inherited from a provider on the old Go SDK, whose state needs that SDK's looser rules. */
  readonly legacy?: boolean;
  /** Using the type draws a warning with this advice. */
  readonly deprecated?: string;
  /** Groups of arguments of which at most one may be set. */
  readonly conflicts?: readonly (readonly Name<NoInfer<S>>[])[];
  /** Checks rules that span fields, and throws an `ArgumentError` for a breach. */
  validate?(config: Draft<Values<NoInfer<S>>>): void;
}

/** Stored state as JSON. A number that JavaScript would round is given as a string. */
export type StoredState = Record<string, unknown>;

export interface ResourceDefinition<Client, S extends Schema> extends Declaration<S>, Timed {
  /** Computed fields that the cloud changes when others change. All others keep their value through an update. */
  readonly derived?: { readonly [Field in Name<NoInfer<S>>]?: readonly Name<NoInfer<S>>[] | "always" };

  /** Adjusts the plan that follows from the schema. */
  plan?(planning: Planning<NoInfer<S>>): void;
  /**
   * Asks the cloud about the finished plan, and warns or throws. It runs for an unchanged object too, but not for a
   * deletion, nor while the provider's configuration is unknown.
   */
  review?(client: Client, review: Review<NoInfer<S>>): Promise<void>;
  /** Warns, in a plan that destroys the object, of what else that will do. A replacement goes through `plan`. */
  planDeletion?(deletion: Pick<Reading<NoInfer<S>>, "state" | "memory" | "warn">): void;
  /** Makes the object and saves its id. `read` runs next and supplies the rest. */
  create(client: Client, creation: Creation<NoInfer<S>>): Promise<void>;
  /** Returns null only when the cloud itself has said that the object is gone. */
  read(client: Client, reading: Reading<NoInfer<S>>): Promise<Report<State<NoInfer<S>>> | null>;
  /** `read` runs next, after a failure too, so state shows what was done. Without `update`, changes are only recorded. */
  update?(client: Client, update: Update<NoInfer<S>>): Promise<void>;
  /** Succeeds if the object is already gone. */
  delete(client: Client, deletion: Reading<NoInfer<S>>): Promise<void>;
  /** Turns an import id into what `read` needs. By default it is the `id`. */
  import?(id: string): Partial<State<NoInfer<S>>>;
  /** Lets an `import` block give an `identity`: the import id as `id`, and the arguments in `scope`. */
  readonly identity?: {
    /** Arguments that say where to look for the id, such as a region. */
    readonly scope?: readonly Name<NoInfer<S>>[];
    /** An object's import id. With it, identities are kept in state, which a provider without them cannot `show`. */
    importId?(state: State<NoInfer<S>>): string;
  };

  /** Step N turns state of schema version N into version N + 1. Adding or removing a field needs no step. */
  readonly upgrades?: readonly ((state: StoredState) => StoredState)[];
  /** Other names of this very type. A `moved` block may come from them, and their state needs no conversion. */
  readonly sameAs?: readonly string[];
  /** The other types that a `moved` block may come from, each with a conversion to this type's current state. */
  readonly movedFrom?: Readonly<Record<string, (state: StoredState, version: number) => StoredState>>;
}

/** A resource type, ready to be listed in a provider. Its properties are not part of the public interface. */
export interface Resource<Client> {
  readonly definition: ResourceDefinition<Client, Schema>;
  readonly fields: Fields;
}

/** Declares a resource type. It gets an `id`, and `timeouts` if it names timeouts. */
export function resource<Client, S extends Schema>(definition: ResourceDefinition<Client, S>): Resource<Client> {
  const { type, schema, legacy = false } = definition;
  const fields = specsOf({
    id: string("The object's id.").computed(),
    ...schema,
    ...timeoutsSchema(definition),
  });
  assertSound(type, fields, legacy);
  return { definition: definition as unknown as ResourceDefinition<Client, Schema>, fields };
}
