// A pool's `member` blocks. They manage only the members that they name, so other members can stand beside them.
import { ArgumentError, blockSet, bool, type Field, type Memory, string } from "../../../sdk/index.ts";
import { address, normalAddress } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { createSettled, removeFully, updateSettled } from "../firewall/pending.ts";
import { withUnlisted } from "../networking/find.ts";
import { type Member, members, type Pool } from "./api.ts";
import { port } from "./fields.ts";
import { type Backend, memberAt, membersOf } from "./member.ts";

export interface MemberBlock extends Backend {
  readonly admin_state_up: boolean;
  readonly tenant_id: string | null;
  readonly region: string | null;
}

export const memberBlocks: Field<MemberBlock[]> = blockSet(
  "A server in the pool. Members that no block names are left alone.",
  {
    address: address("The server's address.").required(),
    port: port("The server's port."),
    admin_state_up: bool("Whether it is switched on.").default(true),
    tenant_id: string("The owning project. The pool's, unless set.").optional(),
    region: string("If set, it must be the pool's region.").optional(),
  },
)
  .identifiedBy("address", "port")
  .local();

function labelOf({ address, port }: Backend): string {
  return `${normalAddress(address)}, port ${port}`;
}

/** Values that are not known yet are checked when the engine plans again, during the apply. */
export function checkBlocks(blocks: unknown, poolRegion: string): void {
  const seen = new Set<string>();
  for (const block of Array.isArray(blocks) ? blocks : []) {
    const { address, port, region } = block as Partial<Record<keyof MemberBlock, unknown>>;
    if (typeof region === "string" && region && poolRegion && region !== poolRegion) {
      throw new ArgumentError("member", `A member cannot be in region ${region}: its pool is in ${poolRegion}.`);
    }
    if (typeof address !== "string" || typeof port !== "number") continue;
    const label = labelOf({ address, port });
    if (seen.has(label)) throw new ArgumentError("member", `Two member blocks name ${label}.`);
    seen.add(label);
  }
}

/**
 * An import cannot tell whether blocks or `openstack_lb_member_v1` resources will manage the members.
 * So it takes none, and notes them for blocks to claim.
 */
export async function noteImportedMembers(cloud: Cloud, poolId: string, memory: Memory): Promise<void> {
  memory.claimable = (await membersOf(cloud, poolId)).map(({ id }) => id);
}

export async function readBlocks(cloud: Cloud, pool: Pool, blocks: readonly MemberBlock[]): Promise<MemberBlock[]> {
  if (blocks.length === 0) return [];
  const found = await withUnlisted(cloud, members, await membersOf(cloud, pool.id), pool.members ?? []);
  return blocks.flatMap((block) => {
    const member = memberAt(found, block);
    if (!member) return [];
    const { admin_state_up = block.admin_state_up, tenant_id = block.tenant_id } = member;
    return [{ ...block, admin_state_up, tenant_id: block.tenant_id && tenant_id }];
  });
}

interface Change {
  readonly before: readonly MemberBlock[];
  readonly after: readonly MemberBlock[];
  readonly memory: Memory;
  /** Records the blocks whose members may exist, should a later step fail. */
  save(values: { member: MemberBlock[] }): void;
}

/** New members join before old ones leave, so that the pool is never empty on the way. */
export async function applyBlocks(cloud: Cloud, pool: Pick<Pool, "id" | "tenant_id">, change: Change): Promise<void> {
  const { before, after, memory, save } = change;
  if (before.length === 0 && after.length === 0) return;
  const found = await membersOf(cloud, pool.id);
  const isIn = (blocks: readonly MemberBlock[], block: Backend): boolean =>
    blocks.some((other) => labelOf(other) === labelOf(block));
  const isClaimable = ({ id }: Member): boolean => Array.isArray(memory.claimable) && memory.claimable.includes(id);

  const joining = after.filter((block) => !isIn(before, block));
  for (const block of joining) {
    const twin = memberAt(found, block);
    if (!twin || isClaimable(twin)) continue;
    throw new Error(
      `The pool already has a member at ${labelOf(block)} (${twin.id}), which no block made. ` +
        "Delete it, or leave the block out and import it as an openstack_lb_member_v1.",
    );
  }

  let recorded = [...before];
  for (const block of [...joining, ...after.filter((block) => isIn(before, block))]) {
    await ensureMember(cloud, pool, block, memberAt(found, block), () => {
      if (!isIn(recorded, block)) recorded = [...recorded, block];
      save({ member: recorded });
    });
  }
  for (const block of before.filter((block) => !isIn(after, block))) {
    const leaving = memberAt(found, block);
    if (leaving) await removeFully(cloud, members, leaving.id);
  }
  save({ member: [...after] });
}

async function ensureMember(
  cloud: Cloud,
  pool: Pick<Pool, "id" | "tenant_id">,
  { address, port, admin_state_up, tenant_id }: MemberBlock,
  existing: Member | undefined,
  record: () => void,
): Promise<void> {
  if (existing && (!tenant_id || tenant_id === existing.tenant_id)) {
    record();
    if (existing.admin_state_up !== admin_state_up)
      await updateSettled(cloud, members, existing.id, { admin_state_up });
    return;
  }
  // A member cannot change its owner, and its successor would collide with it.
  if (existing) await removeFully(cloud, members, existing.id);
  const body = {
    pool_id: pool.id,
    address,
    protocol_port: port,
    admin_state_up,
    tenant_id: tenant_id || pool.tenant_id,
  };
  await createSettled(cloud, members, body, record);
}
