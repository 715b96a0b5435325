// The parts of a load balancer in ERROR cannot be deleted one by one, which is how the engine goes about it. So each
// is noted as given up, and the load balancer's own delete cascades only if nothing else is left on it.
import type { Reading, Schema } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { findLive, type LoadBalancer, l7Policies, listeners, pools, type Reference } from "./api.ts";
import { BrokenLoadBalancer, inTurn, MissingLoadBalancer, type Turn } from "./queue.ts";

const givenUp = new Set<string>();

interface Parts {
  readonly loadBalancerId: string;
  readonly ids: readonly string[];
  readonly importId: string;
}

/** Runs `remove` in its turn. If the load balancer is in ERROR, the parts are left to go with it. */
export async function removeParts(
  cloud: Cloud,
  { signal, warn }: Pick<Reading<Schema>, "signal" | "warn">,
  { loadBalancerId, ids, importId }: Parts,
  remove: (turn: Turn) => Promise<void>,
): Promise<void> {
  try {
    await inTurn(cloud, signal, loadBalancerId, remove);
  } catch (error) {
    if (error instanceof MissingLoadBalancer) return;
    if (!(error instanceof BrokenLoadBalancer)) throw error;
    for (const id of ids) givenUp.add(id);
    warn(
      "Left to be deleted with its load balancer",
      `Load balancer ${loadBalancerId} is in status ERROR, so Octavia deletes its parts only along with it. This one ` +
        "leaves the state now, and goes if this run destroys the load balancer. Otherwise it still exists: once " +
        `the load balancer is repaired, import it with the id ${importId} and destroy it again.`,
    );
  }
}

/** Describes the parts of a load balancer that this run has not tried to delete. */
export async function partsOfOthers(cloud: Cloud, loadBalancer: LoadBalancer): Promise<string[]> {
  const found: string[] = [];
  const note = (noun: string, parts: readonly Reference[] = []): readonly Reference[] => {
    found.push(...parts.filter(({ id }) => !givenUp.has(id)).map(({ id }) => `${noun} ${id}`));
    return parts;
  };
  for (const { id } of note("listener", loadBalancer.listeners)) {
    const listener = await findLive(cloud, listeners, id);
    for (const policy of note("L7 policy", listener?.l7policies)) {
      note("L7 rule", (await findLive(cloud, l7Policies, policy.id))?.rules);
    }
  }
  for (const { id } of note("pool", loadBalancer.pools)) {
    const pool = await findLive(cloud, pools, id);
    note("member", pool?.members);
    if (pool?.healthmonitor_id) note("monitor", [{ id: pool.healthmonitor_id }]);
  }
  return found;
}
