import { ApiError } from "../../api/errors.ts";
import { computed, editable, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import type { Context } from "../state.ts";
import { deploy, lbaasCollection, mandatory, NEW_OBJECT, redeploy } from "./common.ts";
import type { Member } from "./state.ts";

function checkMember({ neutron: { lbaas }, caller }: Context, { id, pool_id, address, protocol_port }: Member): void {
  lbaas.pools.find(pool_id, caller);
  const isTwin = (other: Member): boolean =>
    other.id !== id && other.address === address && other.protocol_port === protocol_port;
  if (!lbaas.members.where("pool_id", pool_id).some(isTwin)) return;
  // The exception has no status of its own.
  throw new ApiError(
    500,
    `Member with address ${address} and port ${protocol_port} already present in pool ${pool_id}`,
    "MemberExists",
  );
}

export const members: Resource = defineKind({
  ...lbaasCollection("member", "description"),
  attributes: {
    pool_id: editable(check.uuid),
    address: required(check.address),
    protocol_port: required(check.range(1, 65535)),
    weight: editable(check.range(0, 256)),
    admin_state_up: editable(check.boolean),
    status: computed(),
  },
  collection: ({ lbaas }) => lbaas.members,
  create(context, input, standard) {
    const member: Member = { ...standard, ...NEW_OBJECT, weight: 1, ...input, ...mandatory(input, "pool_id") };
    checkMember(context, member);
    return deploy(context.neutron, context.neutron.lbaas.members, member);
  },
  update(context, member, input) {
    checkMember(context, { ...member, ...input });
    redeploy(context.neutron, context.neutron.lbaas.members, member);
    return input;
  },
});
