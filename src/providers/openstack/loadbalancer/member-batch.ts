// Each change keeps a whole load balancer busy, so members that are created at about the same time go in one.
import { Batcher } from "../../../http/batcher.ts";
import { lingering } from "../../../http/wait.ts";
import { ApiError, type Cloud } from "../client/index.ts";
import { isLive, type LoadBalancer, type Member, membersOf } from "./api.ts";
import { isSameEndpoint } from "./member-fields.ts";
import { putMembers, readMembers } from "./member-list.ts";
import type { Made, Order } from "./part.ts";
import { inTurn, type Turn } from "./queue.ts";

/** The API version that brought `additive_only`. Without that, a batch deletes the pool's other members. */
const ADDITIVE_VERSION = "2.11";
/** Each driver carries out a batch in its own way, and these are the names of the one that has been tried. */
const AMPHORA_DRIVERS = ["amphora", "amphorav2", "octavia"];
/** How long the ids of new members are sought after Ctrl-C or a timeout. */
const SEEKING_MS = 30_000;

type Outcome = Made<Member> | undefined;

const batchers = new Map<string, Batcher<Order, Outcome>>();

/**
 * Creates a member along with others. `undefined` means that nothing was made for it, and that it is to be sent by
 * itself: it had no company, or its address and port are taken, or Octavia refused the batch without saying for whom.
 */
export async function createWithOthers(poolId: string, order: Order): Promise<Outcome> {
  const { cloud, signal, loadBalancerId } = order;
  if (!cloud.isSharing) return undefined;
  const key = `${(await cloud.identity()).user.id} ${poolId}`;
  const batcher =
    batchers.get(key) ??
    new Batcher<Order, Outcome>("other new members", async (orders, shared) => {
      const outcomes = await createAll(poolId, orders, shared);
      return orders.map(async (each) => outcomes.get(each));
    });
  batchers.set(key, batcher);
  // Those that arrive during an earlier change all get through here at its end, and so fall into one batch.
  await inTurn(cloud, signal, loadBalancerId, async () => {});
  return batcher.add(order, signal);
}

async function createAll(poolId: string, orders: readonly Order[], signal: AbortSignal): Promise<Map<Order, Outcome>> {
  const [first, second] = orders;
  if (!first || !second) return new Map();
  const cloud = first.cloud.under(signal);
  if (!(await cloud.supports("load-balancer", ADDITIVE_VERSION).catch(() => false))) return new Map();

  return inTurn(cloud, signal, first.loadBalancerId, async (turn) => {
    const sent = await send(cloud, turn, poolId, orders);
    if (sent.length === 0) return new Map();
    const failure = await turn.active().then(
      () => undefined,
      (error: Error) => error,
    );
    const members = await seek(cloud.under(lingering(signal, SEEKING_MS)), poolId, sent);
    return new Map(sent.map((order) => [order, outcomeOf(order, members, failure)]));
  });
}

/** Resolves to the orders whose members now exist. */
async function send(cloud: Cloud, turn: Turn, poolId: string, orders: readonly Order[]): Promise<readonly Order[]> {
  try {
    return await turn.send(async (loadBalancer) => {
      if (!AMPHORA_DRIVERS.includes(loadBalancer.provider ?? "")) return [];
      const batch = fitForBatch(orders, loadBalancer, await readMembers(cloud, poolId));
      if (batch.length < 2) return [];
      const changed = await putMembers(cloud, poolId, {
        members: batch.map(({ body }) => body),
        isAdditive: true,
        isStillDue: (present) => !batch.some((order) => memberOf(order, present)),
      });
      // The batch is one transaction, so anything short of all of it is another program's work.
      const isMade = (order: Order): boolean => {
        const member = memberOf(order, changed ?? []);
        return member !== undefined && (member.name ?? "") === (order.body.name ?? "");
      };
      return !changed || batch.every(isMade) ? batch : [];
    });
  } catch (error) {
    if (error instanceof ApiError) return [];
    throw error;
  }
}

/** Where a POST would be refused as a duplicate, a batch silently overwrites the existing member. */
function fitForBatch(orders: readonly Order[], { project_id }: LoadBalancer, present: readonly Member[]): Order[] {
  const wanted = orders.filter(({ signal, body }) => !signal.aborted && (body.project_id || project_id) === project_id);
  return wanted.filter(
    (order) => !memberOf(order, present) && wanted.find(({ body }) => isSameEndpoint(body, order.body)) === order,
  );
}

/** The reply to a batch has no ids. */
async function seek(cloud: Cloud, poolId: string, sent: readonly Order[]): Promise<Member[]> {
  const listed = await cloud.list(membersOf(poolId)).catch(() => []);
  if (sent.every((order) => memberOf(order, listed))) return listed;
  return readMembers(cloud, poolId).catch((error: Error) => {
    throw new Error(
      "The member was created, but its id could not be read. Look it up with `openstack loadbalancer member list " +
        `${poolId}\`, and import it as ${poolId}/ID.\n\n${error.message}`,
    );
  });
}

function outcomeOf(order: Order, members: readonly Member[], failure: Error | undefined): Outcome {
  const object = memberOf(order, members);
  return object && { object, failure };
}

function memberOf({ body }: Order, members: readonly Member[]): Member | undefined {
  return members.find((member) => isLive(member) && isSameEndpoint(member, body));
}
