import { ArgumentError, int, string } from "../../../sdk/index.ts";
import { createUnique, findListed, hasFields, type Kind, type Rack, unlessGone } from "../client/index.ts";
import { type OxideResource, oxideResource } from "../declare.ts";
import { goTime, isBetween, isNotEmpty, splitId, type Timed, times } from "../fields.ts";
import { isAsAsked, network, versionOf } from "../networks.ts";
import { subnetPools } from "./api.ts";

export interface Member extends Timed {
  readonly id: string;
  readonly subnet: string;
  readonly min_prefix_length?: number;
  readonly max_prefix_length?: number;
}

export function membersOf(pool: string): Kind<Member> {
  return { noun: "subnet pool member", path: [...subnetPools.path, pool, "members"] };
}

const prefixLength = (text: string) => int(text).optional().computed().replaces().check(isBetween(0, 128));

export const subnetPoolMember: OxideResource = oxideResource({
  type: "oxide_subnet_pool_member",
  description: "A network in a subnet pool.",
  schema: {
    subnet_pool_id: string("The pool's id or name.").required().replaces().check(isNotEmpty),
    subnet: network("The network, of the pool's IP version.").required().replaces(),
    min_prefix_length: prefixLength("The shortest prefix that may be taken from it."),
    max_prefix_length: prefixLength("The longest prefix that may be taken from it."),
    time_created: times.time_created,
  },
  validate({ subnet, min_prefix_length: min, max_prefix_length: max }) {
    if (typeof min === "number" && typeof max === "number" && min > max) {
      throw new ArgumentError("min_prefix_length", "min_prefix_length cannot exceed max_prefix_length.");
    }
    for (const [name, length] of Object.entries({ min_prefix_length: min, max_prefix_length: max })) {
      if (typeof subnet === "string" && versionOf(subnet) === "v4" && typeof length === "number" && length > 32) {
        throw new ArgumentError(name, `${name} must be at most 32 for IPv4.`);
      }
    }
  },
  import(both) {
    const [subnet_pool_id, id] = splitId(both, "POOL_ID/MEMBER_ID");
    return { subnet_pool_id, id };
  },
  async create(rack, { values, save }) {
    const { subnet_pool_id: pool, subnet } = values;
    const limits = {
      min_prefix_length: values.min_prefix_length ?? undefined,
      max_prefix_length: values.max_prefix_length ?? undefined,
    };
    const { id } = await createUnique<Member>(rack, {
      label: `subnet pool member ${subnet}`,
      find: (looking) =>
        findListed(
          looking,
          (from) => from.list(membersOf(pool)),
          (member) => isAsAsked(subnet, member.subnet),
        ),
      send: () => rack.call({ method: "POST", path: [...membersOf(pool).path, "add"], body: { subnet, ...limits } }),
      isAsSent: (member) => hasFields(member, limits),
      importId: (member) => `${pool}/${member.id}`,
    });
    save({ id });
  },
  async read(rack, { state }) {
    const member = await findMember(rack, state.subnet_pool_id, state.id);
    if (!member) return null;
    const { subnet, min_prefix_length, max_prefix_length } = member;
    return { subnet, min_prefix_length, max_prefix_length, time_created: goTime(member.time_created) };
  },
  async delete(rack, { state }) {
    // The request names only the network, which may be another member's by now.
    const member = await findMember(rack, state.subnet_pool_id, state.id);
    const path = [...membersOf(state.subnet_pool_id).path, "remove"];
    if (!member) return;
    const isGone = async (looking: Rack): Promise<boolean> =>
      !(await findMember(looking, state.subnet_pool_id, state.id));
    await rack.change({ method: "POST", path, body: { subnet: member.subnet } }, isGone).catch(unlessGone);
  },
});

function findMember(rack: Rack, pool: string, id: string): Promise<Member | undefined> {
  return findListed(
    rack,
    (from) => from.list(membersOf(pool)),
    (member) => member.id === id,
  ).catch(unlessGone);
}
