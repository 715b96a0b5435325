import type { Routes } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { nullable, object, strictBoolean, string } from "../api/schema.ts";
import {
  collectionRoutes,
  deleteWhere,
  description,
  duplicate,
  flat,
  guardImmutable,
  idString,
  isNameTaken,
  mergeOptions,
  newId,
  readBody,
} from "./collection.ts";
import type { Role } from "./rows.ts";
import type { Keystone } from "./state.ts";

const FIELDS = {
  name: string({ min: 1, pattern: /[\S]+/ }),
  domain_id: nullable(idString),
  description,
  options: object({ immutable: nullable(strictBoolean) }),
};

export function roleRoutes(keystone: Keystone): Routes {
  const { roles } = keystone;

  function check(role: Role): Role {
    if (isNameTaken(roles, role)) throw duplicate("role", `Duplicate entry found with name ${role.name}`);
    return role;
  }

  return collectionRoutes(keystone, {
    noun: "role",
    table: roles,
    filters: ["name"],
    view: flat,
    isFoundFirst: true,
    listed: ({ query }) => roles.where("domain_id", query.get("domain_id") || null),
    create(call) {
      const input = readBody(call, "role", FIELDS, "name");
      const defaults = { id: newId(), domain_id: null, description: null };
      return check({ ...defaults, ...input, options: mergeOptions({}, input.options) });
    },
    update(role, call) {
      const input = readBody(call, "role", FIELDS);
      guardImmutable("role", role, input);
      const merged = { options: mergeOptions(role.options, input.options), extra: { ...role.extra, ...input.extra } };
      const wanted = { ...role, ...input, ...merged };
      if (wanted.domain_id !== role.domain_id) throw badRequest("Update of `domain_id` is not allowed.");
      roles.update(role, check(wanted));
    },
    remove(role) {
      guardImmutable("role", role);
      // Whoever was given the role on a project loses every application credential for that project.
      const grants = keystone.grants.where("role", role);
      for (const credential of keystone.credentials.all()) {
        const { user, project } = credential;
        if (grants.some(({ actorId, targetId }) => actorId === user.id && targetId === project.id)) {
          keystone.credentials.delete(credential);
        }
      }
      deleteWhere(keystone.grants, "role", role);
      roles.delete(role);
    },
  });
}
