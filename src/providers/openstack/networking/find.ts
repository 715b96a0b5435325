import { isUuid } from "../checks.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { onlyMatch } from "../errors.ts";
import type { NeutronObject } from "./api.ts";

/** The one object with this name, or with this id if it is written as one. */
export function findByNameOrId<T extends NeutronObject>(cloud: Cloud, kind: Kind<T>, text: string): Promise<T> {
  return cloud.lookUp(kind, `name or id ${text}`, (fresh) => search(fresh, kind, text));
}

async function search<T extends NeutronObject>(cloud: Cloud, kind: Kind<T>, text: string): Promise<T> {
  const byId = isUuid(text) ? await cloud.find(kind, text) : undefined;
  if (byId) return byId;
  const named = (await cloud.list(kind, { query: { name: text } })).filter(({ name }) => name === text);
  // An administrator sees every project's `default`, and means their own.
  const project = named.length > 1 ? (await cloud.identity()).project?.id : undefined;
  const own = named.filter(({ tenant_id }) => project && tenant_id === project);
  return onlyMatch(own.length > 0 ? own : named, kind.noun, `the name ${JSON.stringify(text)}`);
}

/** Adds those of the expected objects that a list lacks and that exist, since only a read of one shows that it is gone. */
export async function withUnlisted<T extends NeutronObject>(
  cloud: Cloud,
  kind: Kind<T>,
  listed: readonly T[],
  expectedIds: readonly string[],
): Promise<T[]> {
  const listedIds = new Set(listed.map(({ id }) => id));
  const unlisted = [...new Set(expectedIds)].filter((id) => !listedIds.has(id));
  const found: (T | undefined)[] = await Promise.all(unlisted.map((id) => cloud.find(kind, id)));
  return [...listed, ...found.filter((object) => object !== undefined)];
}
