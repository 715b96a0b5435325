import { string } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { linkResource } from "./link.ts";

export const membership: OpenStackResource = linkResource({
  type: "openstack_identity_user_membership_v3",
  description: "A user's membership of a group.",
  noun: "membership",
  schema: {
    user_id: string("The user.").required().replaces().check(isNotEmpty),
    group_id: string("The group.").required().replaces().check(isNotEmpty),
  },
  pathOf: ({ user_id, group_id }) => ["groups", group_id, "users", user_id],
  idOf: ({ user_id, group_id }) => `${user_id}/${group_id}`,
  import(id) {
    const [user_id, group_id, ...rest] = id.split("/");
    if (!user_id || !group_id || rest.length > 0) throw new Error("The id must be USER_ID/GROUP_ID.");
    return { user_id, group_id };
  },
});
