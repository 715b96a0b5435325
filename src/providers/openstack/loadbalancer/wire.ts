import {
  fromWire,
  type Reading,
  type Report,
  type Schema,
  type State,
  toWire,
  type Update,
  type Values,
} from "../../../sdk/index.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { managedItems, withChange } from "../managed.ts";
import type { OctaviaObject } from "./api.ts";

export type Body = Record<string, unknown>;

function tagsOf(values: object): readonly string[] {
  return (values as { readonly tags?: readonly string[] | null }).tags ?? [];
}

/** Flags that are off are left out, since an older Octavia refuses a field that it does not know. */
export function creationBody<S extends Schema>(schema: S, values: Values<S>, extra: Body = {}): Body {
  const tags = tagsOf(values);
  const fields = Object.entries<unknown>({ ...toWire(schema, values), ...(tags.length > 0 && { tags }), ...extra });
  return Object.fromEntries(
    fields.filter(([key, value]) => value !== null && (value !== false || key === "admin_state_up")),
  );
}

/** The changed fields. Octavia checks `""` as a value, so all but free text is cleared with null. */
export async function updateBody<S extends Schema>(
  cloud: Cloud,
  kind: Kind<OctaviaObject>,
  schema: S,
  { prior, values, changed }: Update<S>,
): Promise<Body> {
  const body = toWire(schema, values, changed);
  for (const [key, value] of Object.entries(body)) {
    if (value === "" && key !== "name" && key !== "description") body[key] = null;
  }
  if (changed.has("tags"))
    body.tags = withChange((await cloud.get(kind, prior.id)).tags, tagsOf(prior), tagsOf(values));
  return body;
}

/** The plain fields and the managed tags. */
export function reportOf<S extends Schema>(
  schema: S,
  object: OctaviaObject,
  { state, imported }: Reading<S>,
): Report<State<S>> {
  const tags = "tags" in schema && { tags: managedItems(object.tags, tagsOf(state), imported) };
  return { ...fromWire(schema, object), ...tags } as Report<Values<S>> as Report<State<S>>;
}
