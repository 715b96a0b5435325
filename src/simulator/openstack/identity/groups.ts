import { type Call, noContent, type Routes } from "../api/call.ts";
import { fail, notFound } from "../api/errors.ts";
import {
  authorize,
  collectionRoutes,
  defaultDomainId,
  deleteWhere,
  description,
  duplicate,
  flat,
  get,
  getDomain,
  idString,
  isNameTaken,
  keepDomain,
  linked,
  listReply,
  newId,
  readBody,
  trimmedName,
} from "./collection.ts";
import type { Group, Membership } from "./rows.ts";
import type { Keystone } from "./state.ts";
import { userView } from "./users.ts";

const FIELDS = { name: trimmedName(255), domain_id: idString, description };

export function groupRoutes(keystone: Keystone): Routes {
  const { groups, users, memberships } = keystone;

  function check(group: Group): Group {
    if (!isNameTaken(groups, group)) return group;
    throw duplicate("group", `Duplicate entry found with name ${group.name} at domain ID ${group.domain_id}`);
  }

  /** The membership that the path names, whether or not it is stored. */
  function named(call: Call, action: string): Membership {
    authorize(call, action);
    const group = get(groups, "group", call.param("group"));
    const user = get(users, "user", call.param("user"));
    return { id: `${group.id}/${user.id}`, group, user };
  }

  function stored(call: Call, action: string): Membership {
    const { id, user, group } = named(call, action);
    return memberships.get(id) ?? fail(notFound(`User '${user.id}' not found in group '${group.id}'`));
  }

  return {
    ...collectionRoutes(keystone, {
      noun: "group",
      table: groups,
      filters: ["domain_id", "name"],
      view: flat,
      create(call) {
        const input = readBody(call, "group", FIELDS, "name");
        const domain = getDomain(keystone, input.domain_id ?? defaultDomainId(keystone, call));
        return check({ id: newId(), description: "", ...input, domain_id: domain.id });
      },
      update(group, call) {
        const input = readBody(call, "group", FIELDS);
        keepDomain(group, input.domain_id);
        groups.update(group, check({ ...group, ...input, extra: { ...group.extra, ...input.extra } }));
      },
      remove: (group) => deleteGroup(keystone, group),
    }),
    "GET /groups/:group/users": (call) => {
      authorize(call, "list_users_in_group");
      const members = memberships.where("group", get(groups, "group", call.param("group")));
      const views = members.map(({ user }) => linked(keystone, "user", userView(user)));
      return listReply(call, "user", views, ["domain_id", "enabled", "name"]);
    },
    "GET /users/:user/groups": (call) => {
      authorize(call, "list_groups_for_user", call.caller.userId === call.param("user"));
      const joined = memberships.where("user", get(users, "user", call.param("user")));
      const views = joined.map(({ group }) => linked(keystone, "group", flat(group)));
      return listReply(call, "group", views, ["name"]);
    },
    "GET /groups/:group/users/:user": (call) => {
      stored(call, "check_user_in_group");
      return noContent();
    },
    "PUT /groups/:group/users/:user": (call) => {
      const membership = named(call, "add_user_to_group");
      if (!memberships.get(membership.id)) memberships.add(membership);
      return noContent();
    },
    "DELETE /groups/:group/users/:user": (call) => {
      const membership = stored(call, "remove_user_from_group");
      memberships.delete(membership);
      deleteWhere(keystone.tokens, "user", membership.user);
      return noContent();
    },
  };
}

export function deleteGroup(keystone: Keystone, group: Group): void {
  keystone.groups.delete(group);
  deleteWhere(keystone.memberships, "group", group);
  deleteWhere(keystone.grants, "actorId", group.id);
}
