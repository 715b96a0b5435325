import type { JsonObject } from "../../core/json.ts";
import type { Call, Routes } from "../api/call.ts";
import { badRequest, fail, unsupported } from "../api/errors.ts";
import { array, nullable, object, type Schema, strictBoolean, string } from "../api/schema.ts";
import {
  collectionRoutes,
  defaultDomainId,
  deleteWhere,
  duplicate,
  getDomain,
  idString,
  isNameTaken,
  keepDomain,
  mergeOptions,
  newId,
  readBody,
  trimmedName,
} from "./collection.ts";
import type { User } from "./rows.ts";
import type { Keystone } from "./state.ts";

/** Unlike `string`, it never quotes the value. */
const password: Schema<string> = (value) =>
  typeof value === "string" ? value : fail(badRequest("Invalid input for field password: it is not of type 'string'"));

const flag = nullable(strictBoolean);

const FIELDS = {
  name: trimmedName(255),
  domain_id: idString,
  enabled: strictBoolean,
  default_project_id: nullable(idString),
  password: nullable(password),
  options: object({
    ignore_change_password_upon_first_use: flag,
    ignore_password_expiry: flag,
    ignore_lockout_failure_attempts: flag,
    ignore_user_inactivity: flag,
    lock_password: flag,
    multi_factor_auth_enabled: flag,
    multi_factor_auth_rules: nullable(array(array(string(), { min: 1 }))),
  }),
  federated: () => fail(unsupported("the federated identities of a user")),
};

/** No user here has a federated identity or a password that expires, so these filters match nobody. */
const BARREN_FILTERS = ["idp_id", "protocol_id", "unique_id", "password_expires_at"];

export function userRoutes(keystone: Keystone): Routes {
  const { users } = keystone;

  function check(user: User): User {
    if (keystone.projects.get(user.default_project_id)?.is_domain) {
      throw badRequest(`User's default project ID cannot be a domain ID: ${user.default_project_id}`);
    }
    if (!isNameTaken(users, user)) return user;
    throw duplicate("user", `Duplicate entry found with name ${user.name} at domain ID ${user.domain_id}`);
  }

  function create(call: Call): User {
    const input = readBody(call, "user", FIELDS, "name");
    const domain = getDomain(keystone, input.domain_id ?? defaultDomainId(keystone, call));
    const defaults = { id: newId(), enabled: true, default_project_id: null, password: null };
    // An update keeps such keys as they are.
    const extra = Object.fromEntries(
      Object.entries(input.extra).map(([key, value]) => [key.replace(/[-:]/g, "_"), value]),
    );
    return check({ ...defaults, ...input, domain_id: domain.id, options: mergeOptions({}, input.options), extra });
  }

  function update(user: User, call: Call): void {
    const input = readBody(call, "user", FIELDS);
    keepDomain(user, input.domain_id);
    const merged = { options: mergeOptions(user.options, input.options), extra: { ...user.extra, ...input.extra } };
    users.update(user, check({ ...user, ...input, ...merged }));
    if (typeof input.password === "string" || input.enabled === false) deleteWhere(keystone.tokens, "user", user);
  }

  return collectionRoutes(keystone, {
    noun: "user",
    table: users,
    filters: ["domain_id", "enabled", "name"],
    view: userView,
    listed: ({ query }) => (BARREN_FILTERS.some((name) => query.has(name)) ? [] : users.all()),
    isOpen: ({ caller }, user) => user?.id === caller.userId,
    create,
    update,
    remove: (user) => deleteUser(keystone, user),
  });
}

export function userView({ id, name, domain_id, enabled, default_project_id, options, extra }: User): JsonObject {
  const fields = { id, name, domain_id, enabled, password_expires_at: null, options };
  return { ...extra, ...fields, ...(default_project_id && { default_project_id }) };
}

export function deleteUser(keystone: Keystone, user: User): void {
  keystone.users.delete(user);
  deleteWhere(keystone.memberships, "user", user);
  deleteWhere(keystone.grants, "actorId", user.id);
  deleteWhere(keystone.credentials, "user", user);
  deleteWhere(keystone.accessRules, "user", user);
  deleteWhere(keystone.storedCredentials, "user_id", user.id);
}
