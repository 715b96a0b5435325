// What all of the incumbent's v3 types share: the envelope around `spec` and `status`, and references to other objects.
import {
  ArgumentError,
  blockSet,
  type Field,
  map,
  type Planning,
  type Report,
  string,
  UNKNOWN,
  type Values,
} from "../../sdk/index.ts";
import type { Intent, Metadata, Prism, V3Kind } from "./client/index.ts";
import { type Body, text } from "./wire.ts";

/** How v3 points at another object. */
export interface Reference {
  readonly kind?: string;
  readonly uuid?: string;
  readonly name?: string;
}

type Texts = Record<string, string>;

/** A map with `kind`, `uuid` and `name`. Only the `uuid` counts. It is `local`: the codec leaves it to its owner. */
export function reference(description: string): Field<Texts | null> {
  return map(string(), `${description} A map with \`kind\` and \`uuid\`.`)
    .optional()
    .computed()
    .local()
    .check((value) => (value.uuid || !value.name ? undefined : "needs a uuid: a name does not identify an object"))
    .comparedAs(({ uuid }): Texts => (uuid ? { uuid } : {}));
}

/** `kind` is used where the user gave none. */
export function encodeReference(value: Texts | null | undefined, kind: string): Reference | undefined {
  return value?.uuid ? { kind: value.kind || kind, uuid: value.uuid } : undefined;
}

export function decodeReference(found: Reference | null | undefined): Texts {
  if (!found?.uuid) return {};
  return { kind: found.kind ?? "", uuid: found.uuid, ...(found.name === undefined ? {} : { name: found.name }) };
}

export type Category = Record<"name" | "value", string | null>;

/** The fields of every v3 type. All are `local`. Call `planMetadata` from `plan`. */
export const intentFields: {
  readonly api_version: Field<string | null>;
  readonly metadata: Field<Texts | null>;
  readonly state: Field<string | null>;
  readonly categories: Field<Category[]>;
  readonly project_reference: Field<Texts | null>;
  readonly owner_reference: Field<Texts | null>;
} = {
  api_version: string("The version of the v3 API that answered.").computed().local(),
  metadata: map(string(), "Prism's record of the object: its `uuid`, `spec_version` and times.").computed().local(),
  state: string("Whether Prism has carried out the last change, such as `COMPLETE`.").computed().local(),
  categories: blockSet("A category of the object. Without any such block, its categories are left alone.", {
    name: text("The category's key."),
    value: text("The category's value."),
  })
    .computed()
    .local()
    .check((all) => (all.every(({ name, value }) => name && value) ? undefined : "each need a name and a value")),
  project_reference: reference("The project that the object belongs to."),
  owner_reference: reference("The user who owns the object."),
};

type IntentValues = Values<typeof intentFields>;

/**
 * Marks the entries of `metadata` that an update changes. Configurations use `metadata.uuid` as the id, so the whole
 * map must not become unknown: that would replace whatever refers to the object.
 */
export function planMetadata({ prior, planned, changes }: Planning<Pick<typeof intentFields, "metadata">>): void {
  const isChanged = Object.keys(planned).some((name) => name !== "timeouts" && changes(name as "metadata"));
  if (!prior || !isChanged) return;
  const changing = ["name", "spec_version", "spec_hash", "last_update_time"].map((key) => [key, UNKNOWN]);
  planned.metadata = { ...prior.metadata, ...Object.fromEntries(changing) };
}

/** Upgrades state of schema version 0, which kept `categories` as a map. */
export function categoriesFromMap({ categories, ...state }: Body): Body {
  if (Array.isArray(categories)) return { ...state, categories };
  return { ...state, categories: Object.entries(categories ?? {}).map(([name, value]) => ({ name, value })) };
}

export function decodeIntent({ api_version, metadata = {}, status }: Intent): Report<IntentValues> {
  return {
    api_version: api_version ?? null,
    metadata: {
      uuid: metadata.uuid ?? "",
      name: String(metadata.name ?? ""),
      spec_version: String(metadata.spec_version ?? 0),
      spec_hash: String(metadata.spec_hash ?? ""),
      creation_time: asIncumbentTime(metadata.creation_time),
      last_update_time: asIncumbentTime(metadata.last_update_time),
    },
    state: (status as { state?: string } | undefined)?.state ?? null,
    categories: categoriesOf(metadata),
    project_reference: decodeReference(metadata.project_reference as Reference | undefined),
    owner_reference: decodeReference(metadata.owner_reference as Reference | undefined),
  };
}

/** "2024-05-01 10:00:00 +0000 UTC", so that outputs made from `metadata` stay as they were. */
function asIncumbentTime(time: unknown): string {
  return String(time ?? "0001-01-01T00:00:00Z").replace(/^(.+)T(.+)Z$/, "$1 $2 +0000 UTC");
}

/** `categories` holds only one value of each key, so `categories_mapping` comes first. */
export function categoriesOf({ categories, categories_mapping }: Metadata = {}): Category[] {
  return Object.entries({ ...categories, ...categories_mapping }).flatMap(([name, values]) =>
    [values].flat().map((value) => ({ name, value })),
  );
}

/**
 * The `metadata` of a request. For an update, give the `changed` names and the metadata that was read: whatever did
 * not change stays as it is.
 */
export function encodeMetadata(
  values: Partial<Pick<IntentValues, "categories" | "project_reference" | "owner_reference">>,
  changed?: ReadonlySet<string>,
  found: Metadata = {},
): Metadata {
  const { categories: _, categories_mapping: __, ...rest } = found;
  const metadata: Body = rest;
  const isSent = (name: string): boolean => changed?.has(name) ?? true;

  const mapping = new Map<string, string[]>();
  for (const { name, value } of isSent("categories") ? (values.categories ?? []) : categoriesOf(found)) {
    if (name && value) mapping.set(name, [...(mapping.get(name) ?? []), value]);
  }
  Object.assign(metadata, { use_categories_mapping: true, categories_mapping: Object.fromEntries(mapping) });

  if (isSent("project_reference")) metadata.project_reference = encodeReference(values.project_reference, "project");
  if (isSent("owner_reference")) metadata.owner_reference = encodeReference(values.owner_reference, "user");
  return metadata;
}

export function nameOf({ spec, status }: Intent): string | undefined {
  return (spec as { name?: string } | undefined)?.name ?? (status as { name?: string } | undefined)?.name;
}

export interface Wanted<T> {
  readonly id?: string | null;
  readonly name?: string | null;
  /** The names of the two arguments, for errors. */
  readonly arguments: readonly [id: string, name: string];
  /** Narrows a search by name. */
  readonly where?: (object: T) => boolean;
}

/** Finds a data source's one object. Names are compared here, since v3 reads a filter as a pattern. */
export async function findOne<T extends Intent>(prism: Prism, kind: V3Kind<T>, wanted: Wanted<T>): Promise<T> {
  const { id, name, where = () => true } = wanted;
  const [idArgument, nameArgument] = wanted.arguments;
  if (id) return prism.v3.get(kind, id);
  if (!name) throw new ArgumentError(idArgument, `Set ${idArgument} or ${nameArgument}.`);

  const matches = (await prism.v3.list(kind)).filter((object) => nameOf(object) === name && where(object));
  const [match] = matches;
  if (!match) throw new ArgumentError(nameArgument, `No ${kind.noun} named ${JSON.stringify(name)} matches.`);
  if (matches.length === 1) return match;
  const ids = matches.map(({ metadata }) => metadata?.uuid).join(", ");
  throw new ArgumentError(
    nameArgument,
    `${matches.length} ${kind.noun}s are named ${JSON.stringify(name)}: ${ids}. Choose one with ${idArgument}.`,
  );
}
