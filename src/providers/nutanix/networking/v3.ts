// What the v3 networking types share.
import {
  blockSet,
  computedOnly,
  type Field,
  int,
  list,
  object,
  type Report,
  type Schema,
  string,
  type Values,
} from "../../../sdk/index.ts";
import type { Intent, Prism, V3Kind } from "../client/index.ts";
import { type NutanixDataSource, nutanixDataSource, overlay } from "../declare.ts";
import { decodeIntent, findOne, intentFields, type Reference } from "../intent.ts";
import { count, text } from "../wire.ts";
import { reportedOne } from "./entity.ts";

/** A `spec` or a `status`. */
export interface Side<Resources> {
  readonly name?: string;
  readonly description?: string;
  readonly state?: string;
  readonly cluster_reference?: Reference;
  readonly availability_zone_reference?: Reference;
  readonly message_list?: readonly object[];
  readonly execution_context?: object;
  readonly resources?: Resources;
}

export type Sides<Resources> = Intent<Side<Resources>, Side<Resources>>;

/** The status, with the spec for whatever the status leaves out. */
export function actual<Resources>({ spec = {}, status = {} }: Sides<Resources>): Side<Resources> {
  return overlay(spec, { ...status });
}

export function referTo(kind: string, uuid: string | null | undefined): Reference | undefined {
  return uuid ? { kind, uuid } : undefined;
}

/** The id of the one object with this name. Errors name the two `arguments`, by id and by name. */
export async function idNamed(
  prism: Prism,
  kind: V3Kind<Intent>,
  name: string,
  names: readonly [id: string, name: string],
): Promise<string> {
  const id = (await findOne(prism, kind, { name, arguments: names })).metadata?.uuid;
  if (!id) throw new Error(`Prism gave no id for the ${kind.noun} named ${JSON.stringify(name)}.`);
  return id;
}

/** All that VPCs and floating IPs show of the envelope. */
export const envelope: Pick<typeof intentFields, "api_version" | "metadata"> = {
  api_version: intentFields.api_version.optional().oneOf("3.1"),
  metadata: intentFields.metadata,
};

export function decodeEnvelope(found: Intent): Report<Values<typeof envelope>> {
  const { api_version, metadata } = decodeIntent(found);
  return { api_version: api_version ?? undefined, metadata };
}

const progress = {
  name: text("The object's name."),
  state: text("Whether Prism has carried out the last change, such as `COMPLETE`."),
  execution_context: reportedOne("The work under way.", { task_uuid: list(string(), "The ids of its tasks.") }),
};

/** The `status` of a data source, around the `resources` of its type. */
export function status<S extends Schema>(resources: S): Field<object[] | null> {
  return reportedOne("What there is.", { ...progress, resources: reportedOne("The settings.", resources) });
}

const notNegative = (value: number): string | undefined => (value < 0 ? "cannot be negative" : undefined);

const listing = blockSet("Which objects to list. Without it, all are.", {
  filter: text("A FIQL filter, such as `name==web`."),
  kind: text("The kind of object that is listed."),
  sort_attribute: text("The attribute to sort by."),
  sort_order: text("The direction of the sort.").oneOf("ASCENDING", "DESCENDING"),
  offset: count("How many matches to skip.").check(notNegative),
  length: count("The most objects to return.").check(notNegative),
  total_matches: int("How many objects match the filter.").computed(),
})
  .computed()
  .atMost(1);

interface ListDefinition<S extends Schema, T extends Intent> {
  readonly type: string;
  readonly description: string;
  readonly kind: V3Kind<T>;
  readonly schema: S;
  decode(found: NoInfer<T>): Report<Values<NoInfer<S>>>;
}

export function v3ListDataSource<S extends Schema, T extends Intent>(
  definition: ListDefinition<S, T>,
): NutanixDataSource {
  const { type, description, kind, schema, decode } = definition;
  return nutanixDataSource({
    type,
    description,
    schema: {
      api_version: intentFields.api_version,
      metadata: listing.check(([asked]) =>
        asked?.kind && asked.kind !== kind.kind ? `can only have the kind "${kind.kind}"` : undefined,
      ),
      entities: list(object(computedOnly<Schema>(schema)), `The ${kind.noun}s that match.`).computed(),
    },
    async read(prism, { config }) {
      const [asked] = config.metadata;
      const options = { filter: asked?.filter, sort_attribute: asked?.sort_attribute, sort_order: asked?.sort_order };
      const all = await prism.v3.list(kind, Object.fromEntries(Object.entries(options).filter(([, value]) => value)));
      const offset = asked?.offset ?? 0;
      const shown = all.slice(offset, asked?.length ? offset + asked.length : undefined);
      const length = asked?.length || shown.length;
      return {
        id: type,
        api_version: all[0]?.api_version ?? "3.1",
        metadata: [{ ...options, kind: kind.kind, offset, length, total_matches: all.length }],
        entities: shown.map(decode),
      };
    },
  });
}
