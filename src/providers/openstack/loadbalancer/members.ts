import { isDeepStrictEqual } from "node:util";
import { ArgumentError, blockSet, fromWire, string, UNKNOWN, type Values } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision } from "../errors.ts";
import { findLive, type Member, membersOf, pools } from "./api.ts";
import { isSameEndpoint, memberFields } from "./member-fields.ts";
import { membersIn, putMembers, readMembers } from "./member-list.ts";
import { loadBalancerOf, missingParent } from "./parents.ts";
import { refuseFailed } from "./part.ts";
import { inTurn, type Turn } from "./queue.ts";
import { removeParts } from "./stranded.ts";
import type { Body } from "./wire.ts";

const block = { id: string("The member's id.").computed(), ...memberFields, weight: memberFields.weight.default(1) };
type Block = Values<typeof block>;
/** A member as Octavia has it, or as it is wanted. */
type Entry = Partial<Block>;

const schema = {
  pool_id: string("The pool.").required().replaces(),
  member: blockSet("A member.", block).identifiedBy("address", "protocol_port", "subnet_id"),
};

export const members: OpenStackResource = openstackResource({
  type: "openstack_lb_members_v2",
  description: "All the members of a pool, changed together. New members join before old ones leave.",
  schema,

  validate({ member }) {
    const known = (member === UNKNOWN ? [] : member).filter(
      (entry) => entry !== UNKNOWN && entry.address !== UNKNOWN && entry.protocol_port !== UNKNOWN,
    ) as Entry[];
    const twice = known.find((entry) => partnerIn(known, entry) !== entry);
    if (twice) throw new ArgumentError("member", `Two members have ${twice.address} and port ${twice.protocol_port}.`);
  },

  async create(cloud, { values: { pool_id, member }, save, signal }) {
    await inTurn(cloud, signal, await locate(cloud, pool_id), (turn) =>
      turn.write(async () => {
        const taken = collision("A set of members in this pool", pool_id);
        if ((await readMembers(cloud, pool_id)).length > 0) throw taken;
        const update = {
          members: member.map(encode),
          isStillDue: (present: readonly Member[]) => present.length === 0,
        };
        const changed = member.length > 0 ? await putMembers(cloud, pool_id, update) : undefined;
        if (changed && !(changed.length === member.length && member.every((entry) => partnerIn(changed, entry))))
          throw taken;
        save({ id: pool_id });
      }),
    );
    for (const found of await readMembers(cloud, pool_id)) refuseFailed(membersOf(pool_id), found);
  },

  async read(cloud, { state: { id, member } }) {
    const pool = await findLive(cloud, pools, id);
    if (!pool) return null;
    const present = await membersIn(cloud, pool, idsOf(member));
    return { pool_id: id, member: present.map((found) => fromWire(block, found)) };
  },

  async update(cloud, { prior, values: { member: wanted }, signal }) {
    const isWanted = (entry: Entry): boolean => {
      const partner = partnerIn(wanted, entry);
      return partner !== undefined && (partner.subnet_id || null) === (entry.subnet_id || null);
    };
    const join = (present: Entry[]): Entry[] => [
      // Octavia matches addresses as text, so its own spelling is sent.
      ...present.map((entry) => (isWanted(entry) ? { ...partnerIn(wanted, entry), address: entry.address } : entry)),
      ...wanted.filter((entry) => !partnerIn(present, entry)),
    ];
    await inTurn(cloud, signal, await locate(cloud, prior.id), async (turn) => {
      const joinAll = async (): Promise<void> => {
        const outcome = await editMembers(cloud, turn, prior.id, join);
        for (const found of outcome.filter(isWanted)) refuseFailed(membersOf(prior.id), found);
      };
      await joinAll();
      await editMembers(cloud, turn, prior.id, (present) =>
        present.filter((entry) => isWanted(entry) || !isAmong(prior.member, entry)),
      );
      // A member that moves to another subnet could not join while its old self was there.
      await joinAll();
    });
  },

  async delete(cloud, deletion) {
    const { id, member } = deletion.state;
    const loadBalancerId = (await findLive(cloud, pools, id)) && (await loadBalancerOf(cloud, pools, id));
    if (!loadBalancerId) return;
    const ids = idsOf(member);
    await removeParts(cloud, deletion, { loadBalancerId, ids, importId: id }, async (turn) => {
      const left = await editMembers(cloud, turn, id, (present) => present.filter((entry) => !isAmong(member, entry)));
      const stuck = left.find((entry) => isAmong(member, entry));
      if (stuck) throw new Error(`Octavia left member ${stuck.id} in status ${stuck.provisioning_status}.`);
    });
  },
});

async function locate(cloud: Cloud, poolId: string): Promise<string> {
  const id = await loadBalancerOf(cloud, pools, poolId);
  if (!id) throw missingParent("pool_id", poolId);
  return id;
}

function partnerIn(entries: readonly Entry[], entry: Entry): Entry | undefined {
  return entries.find((other) => isSameEndpoint(other, entry));
}

/** Whether state holds this member. After a failed create, it holds no ids. */
function isAmong(state: readonly Entry[], entry: Entry): boolean {
  return state.some((known) => (known.id ? known.id === entry.id : isSameEndpoint(known, entry)));
}

function idsOf(state: readonly Entry[]): string[] {
  return state.flatMap((entry) => entry.id || []);
}

/**
 * Applies `edit` to the pool's members in one call, if it changes anything, and returns the outcome. Octavia deletes
 * whatever the call leaves out, so each attempt starts from a new list.
 */
async function editMembers(
  cloud: Cloud,
  turn: Turn,
  poolId: string,
  edit: (present: Entry[]) => Entry[],
): Promise<Member[]> {
  const before = await readMembers(cloud, poolId);
  if (isDeepStrictEqual(edit(before).map(encode), before.map(encode))) return before;
  let isInDoubt = false;
  await turn.write(async () => {
    const present = await readMembers(cloud, poolId);
    const isStillDue = (now: readonly Member[]): boolean => isDeepStrictEqual(conditionOf(now), conditionOf(present));
    isInDoubt = (await putMembers(cloud, poolId, { members: edit(present).map(encode), isStillDue })) !== undefined;
  });
  // The change that was seen after a lost reply may have been another program's.
  return isInDoubt ? editMembers(cloud, turn, poolId, edit) : readMembers(cloud, poolId);
}

/** All that a batch update can change. */
function conditionOf(present: readonly Member[]): Map<string, unknown> {
  return new Map(present.map((member) => [member.id, [encode(member), member.provisioning_status]]));
}

/** Octavia puts a field that is left out back to its default, except for the name. */
function encode(entry: Entry): Body {
  return {
    address: entry.address,
    protocol_port: entry.protocol_port,
    subnet_id: entry.subnet_id || undefined,
    name: entry.name ?? "",
    admin_state_up: entry.admin_state_up,
    weight: entry.weight,
    backup: entry.backup || undefined,
    monitor_address: entry.monitor_address || undefined,
    monitor_port: entry.monitor_port || undefined,
  };
}
