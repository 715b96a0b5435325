import { ArgumentError } from "../../../sdk/index.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { type Attached, findLive, type Pool, pools } from "./api.ts";

/** The load balancer of each listener and pool that has been seen. Neither ever moves, so no write outdates this. */
const owners = new Map<string, string>();

/** Saves the parts below this one the read that would find their load balancer. */
export function noteOwner({ id, loadbalancers }: Attached): void {
  const [owner] = loadbalancers ?? [];
  if (owner) owners.set(id, owner.id);
}

/** The id of the load balancer that a listener or pool is part of, or `undefined` if that part is found to be gone. */
export async function loadBalancerOf(cloud: Cloud, kind: Kind<Attached>, id: string): Promise<string | undefined> {
  if (cloud.isSharing && owners.has(id)) return owners.get(id);
  const object = await cloud.lookUp(kind, id, (shared) => findLive(shared, kind, id));
  if (!object) return undefined;
  noteOwner(object);
  if (!owners.has(id)) throw new Error(`Octavia does not say which load balancer ${kind.noun} ${id} is part of.`);
  return owners.get(id);
}

/** Reads, afresh, the pool that `pool_id` names. */
export async function parentPool(cloud: Cloud, id: string): Promise<Pool> {
  const pool = await findLive(cloud, pools, id);
  if (!pool) throw missingParent("pool_id", id);
  return pool;
}

export function missingParent(argument: string, id: unknown): Error {
  return new ArgumentError(argument, `${argument} is ${JSON.stringify(id)}, which does not exist.`);
}
