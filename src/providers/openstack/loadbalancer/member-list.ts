import type { Cloud } from "../client/index.ts";
import { findEachLive, isLive, type Member, membersOf, type Pool } from "./api.ts";
import { parentPool } from "./parents.ts";

/**
 * All of a pool's members. A list may be cut short, so each that it lacks, and that the pool or `known` names, is
 * looked for by itself.
 */
export async function membersIn(cloud: Cloud, pool: Pool, known: readonly string[] = []): Promise<Member[]> {
  const kind = membersOf(pool.id);
  const listed = pool.members?.length === 0 ? [] : await cloud.list(kind);
  const lacking = new Set([...(pool.members ?? []).map(({ id }) => id), ...known]);
  for (const { id } of listed) lacking.delete(id);
  return [...listed.filter(isLive), ...(await findEachLive(cloud, kind, [...lacking]))];
}

export async function readMembers(cloud: Cloud, poolId: string): Promise<Member[]> {
  return membersIn(cloud, await parentPool(cloud, poolId));
}

interface BatchUpdate {
  readonly members: readonly object[];
  /** Without this, Octavia deletes the members that are left out. */
  readonly isAdditive?: boolean;
  /** Whether the pool is still as the request assumes. */
  isStillDue(present: readonly Member[]): boolean;
}

/**
 * Sends Octavia's batch update. After a lost reply it is sent again only while it is still due, since it overwrites
 * whatever it meets. If it no longer is, this resolves to the members that showed so, whoever changed them.
 */
export async function putMembers(cloud: Cloud, poolId: string, update: BatchUpdate): Promise<Member[] | undefined> {
  const { service, path } = membersOf(poolId);
  let changed: Member[] | undefined;
  await cloud.call(service, {
    method: "PUT",
    path,
    query: { additive_only: update.isAdditive },
    body: { members: update.members },
    repeatable: false,
    async tookEffect(looking) {
      const present = await readMembers(looking, poolId);
      changed = update.isStillDue(present) ? undefined : present;
      return changed !== undefined;
    },
  });
  return changed;
}
