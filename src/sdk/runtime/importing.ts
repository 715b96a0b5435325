// Finds and reads objects that no state holds yet.
import { Diagnostics } from "../diagnostics.ts";
import type { ListResource } from "../provider.ts";
import type { Resource } from "../resource.ts";
import { objectSpec, secretsIn, settle } from "../schema/spec.ts";
import { mapValues, member, type ValueObject } from "../values.ts";
import { identityFields } from "./identity.ts";
import { Lifecycle } from "./lifecycle.ts";
import type { Question } from "./lookups.ts";
import { emptyPrivateState, type PrivateState } from "./private-state.ts";
import type { Session } from "./session.ts";

/** As many as an engine reads at a time. */
const READERS = 10;

export interface Imported {
  readonly state: ValueObject;
  readonly privateState: PrivateState;
}

/** Imports an object and reads it, as an engine does. Resolves to null if it is gone, or after an error. */
export async function importObject(
  session: Session,
  resource: Resource<unknown>,
  identity: ValueObject,
  diagnostics: Diagnostics,
): Promise<Imported | null> {
  const privateState = emptyPrivateState();
  const own = new Diagnostics();
  const lifecycle = new Lifecycle(session, resource, privateState, own);
  const seed = await lifecycle.import(identity);
  const state = seed && (await lifecycle.read(seed));
  for (const { severity, summary, detail } of own.list) if (severity === "error") diagnostics.error(summary, detail);
  return state && !own.hasErrors ? { state, privateState } : null;
}

/** Maps a few items at a time, and keeps their order. */
export async function readEach<T, U>(items: readonly T[], read: (item: T) => Promise<U>): Promise<U[]> {
  const results: U[] = [];
  const queue = items.entries();
  const reader = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await read(item);
  };
  await Promise.all(Array.from({ length: READERS }, reader));
  return results;
}

interface Result {
  readonly identity: ValueObject;
  readonly name: string;
  readonly state?: ValueObject;
}

/** Answers a `list` block. An object that goes before it is read is left out. */
export async function query(
  { definition, fields }: ListResource<unknown>,
  resource: Resource<unknown>,
  { session, config, diagnostics }: Question,
  { limit, withState }: { readonly limit: number; readonly withState: boolean },
): Promise<Result[]> {
  const spec = objectSpec(fields);
  const values = settle(spec, config) as ValueObject;
  diagnostics.hide(secretsIn(spec, values));
  const listed = await session.run(values, {}, ({ client, signal }) =>
    definition.list(client, { config: values, signal, warn: diagnostics.warn }),
  );
  if (limit > 0 && listed.length > limit) {
    diagnostics.warn("The list is cut short", `It has ${listed.length} objects. Raise the block's limit of ${limit}.`);
  }
  const results = listed.slice(0, limit || undefined).map(({ identity, name }) => ({
    identity: mapValues(identityFields(resource) ?? {}, (_, argument) => member(identity, argument) ?? null),
    name,
  }));
  if (!withState) return results;

  const read = await readEach(results, async (result) => {
    const imported = await importObject(session, resource, result.identity, diagnostics);
    return imported ? [{ ...result, state: imported.state }] : [];
  });
  return read.flat();
}
