import type { Cloud, Kind, Proof } from "../client/index.ts";
import { findEachLive, type LoadBalancer, loadBalancers, type OctaviaObject, type Reference } from "./api.ts";

/** Something of which Octavia allows only one, such as a listener on a port. */
export interface NaturalKey<T> {
  /** The objects that could hold it, as their parent names them. `undefined` if the parent's reply does not say. */
  siblings(cloud: Cloud, loadBalancer: LoadBalancer): Promise<readonly Reference[] | undefined>;
  isHeldBy(object: T): boolean;
}

/**
 * The proof for one request, made from the load balancer as the turn has just read it. It goes by what parents say of
 * their parts, so no list can mislead it.
 */
export async function proofByKey<T extends OctaviaObject>(
  cloud: Cloud,
  kind: Kind<T>,
  loadBalancer: LoadBalancer,
  key: NaturalKey<T>,
): Promise<Proof<T>> {
  const before = await key.siblings(cloud, loadBalancer);
  if (!before) return { by: "nothing" };
  const older = new Set(before.map(({ id }) => id));

  async function newcomers(looking: Cloud): Promise<T[]> {
    const now = (await key.siblings(looking, await looking.get(loadBalancers, loadBalancer.id))) ?? [];
    return findEachLive(
      looking,
      kind,
      now.map(({ id }) => id).filter((id) => !older.has(id)),
    );
  }

  // The first call comes before the request, when nothing is new.
  let calls = 0;
  return { by: "key", around: async (looking) => (calls++ === 0 ? [] : newcomers(looking)), holds: key.isHeldBy };
}
