// Databases and users live in an instance's guest. Trove accepts a write to them at once, and never says what the guest
// made of it, so each is followed by reads.
import type { Reading, Schema } from "../../../sdk/index.ts";
import { ApiError, type ByKey, type Cloud, type Kind } from "../client/index.ts";
import { collision, isRefusal } from "../errors.ts";
import { isNotReady, whenRunning } from "./status.ts";

/** The id of a database or a user. */
export const idWithin = (instance: string, name: string): string => `${instance}/${name}`;

export function partsOf(id: string): { instance_id: string; name: string } {
  const [, instance_id, name] = /^([^/]+)\/(.+)$/s.exec(id) ?? [];
  if (!instance_id || !name) throw new Error(`The id must be <instance_id>/<name>, not ${JSON.stringify(id)}.`);
  return { instance_id, name };
}

/** Runs a resource's read. A guest that is down can say nothing, and must not hold up the plan that would mend it. */
export async function readGuest<T>(
  { imported, warn }: Pick<Reading<Schema>, "imported" | "warn">,
  read: () => Promise<T>,
): Promise<T | Record<never, never>> {
  try {
    return await read();
  } catch (error) {
    if (imported || !(error instanceof ApiError && isNotReady(error))) throw error;
    warn("The database instance is not running", `Its last known contents stay in state.\n\n${error.message}`);
    return {};
  }
}

/** Asks the guest for an object, which `find` looks for. One that is there already is a collision. */
export async function order<T extends { readonly name: string }>(
  cloud: Cloud,
  kind: Kind<T>,
  object: T,
  find: (cloud: Cloud) => Promise<T | undefined>,
  importId: string,
): Promise<void> {
  const proof: ByKey<T> = {
    by: "key",
    around: async (looking) => [(await find(looking)) ?? []].flat() as T[],
    holds: () => true,
  };
  const send = async (): Promise<T> => {
    await cloud.call(kind.service, { method: "POST", path: kind.path, body: { [kind.plural]: [object] } });
    return object;
  };
  try {
    await whenRunning(cloud, () => cloud.create(kind, object, { proof, send, importIdOf: () => importId }));
  } catch (error) {
    if (!isRefusal(error, 400) || !error.reason.includes("already exists")) throw error;
    throw collision(`The ${kind.noun} ${JSON.stringify(object.name)}`, importId);
  }
}

export async function awaitPresent(
  cloud: Cloud,
  what: string,
  find: (cloud: Cloud) => Promise<unknown>,
): Promise<void> {
  await cloud.waitFor(`the guest to make ${what}, which it never does if it finds the name invalid`, () =>
    whenRunning(cloud, () => find(cloud)),
  );
}

export async function drop(
  cloud: Cloud,
  kind: Kind<unknown>,
  segment: string,
  find: (cloud: Cloud) => Promise<unknown>,
): Promise<void> {
  await whenRunning(cloud, () => cloud.remove(kind, segment));
  await cloud.waitFor(`the guest to delete the ${kind.noun}`, async () =>
    (await whenRunning(cloud, () => find(cloud))) ? undefined : true,
  );
}
