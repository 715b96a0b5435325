import { randomBytes } from "node:crypto";
import { type JsonObject, omit, pick } from "../../core/json.ts";
import { type Call, created, noContent, ok, type Routes, under } from "../api/call.ts";
import { badRequest, conflict, fail, forbidden, notFound } from "../api/errors.ts";
import { array, nullable, oneOf, openObject, strictBoolean, string, unwrap } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import { authorize, idString, linked, listReply, newId } from "./collection.ts";
import { lookUp, type Named } from "./directory.ts";
import type { AccessRule, ApplicationCredential, Role, Token, User } from "./rows.ts";
import { type Keystone, notAuthorized } from "./state.ts";

const ruleSchema = openObject(
  {
    service: idString,
    path: string({ max: 225, pattern: /^\/\.*/ }),
    method: oneOf("DELETE", "GET", "HEAD", "PATCH", "POST", "PUT"),
  },
  "service",
  "path",
  "method",
);
const createSchema = openObject(
  {
    name: string({ min: 1 }),
    description: nullable(string({ max: 65_535 })),
    secret: nullable(string({ max: 4096 })),
    expires_at: nullable(string()),
    unrestricted: strictBoolean,
    roles: array(openObject({ id: string(), name: string() })),
    access_rules: array(ruleSchema),
  },
  "name",
);

export function applicationCredentialRoutes(keystone: Keystone): Routes {
  function held(call: Call): ApplicationCredential[] {
    authorize(call, "list_application_credentials", call.caller.userId === call.param("user"));
    return keystone.credentials.all().filter((credential) => credential.user.id === call.param("user"));
  }

  /** The user in the path counts only if there is no such credential. */
  function find(call: Call, action: string): ApplicationCredential {
    const id = call.param("id");
    const credential = keystone.credentials.get(id);
    authorize(call, action, call.caller.userId === (credential?.user.id ?? call.param("user")));
    return credential ?? fail(notFound(`Could not find Application Credential: ${id}.`));
  }

  function rulesOf(call: Call, action: string): AccessRule[] {
    authorize(call, action, call.caller.userId === call.param("user"));
    return keystone.accessRules.all().filter((rule) => rule.user.id === call.param("user"));
  }

  function findRule(call: Call, action: string): AccessRule {
    const id = call.param("id");
    return rulesOf(call, action).find((rule) => rule.id === id) ?? fail(notFound(`Could not find Access Rule: ${id}.`));
  }

  function shareRule(user: User, wanted: ReturnType<typeof ruleSchema>): AccessRule {
    const known = keystone.accessRules
      .where("user", user)
      .find(
        ({ service, path, method }) => service === wanted.service && path === wanted.path && method === wanted.method,
      );
    return known ?? keystone.accessRules.add({ id: newId(), user, ...wanted });
  }

  function delegated(token: Token, claims: readonly Partial<Named>[]): Role[] {
    const held = keystone.rolesOf(token);
    const roles = claims.map(
      (claim) =>
        lookUp(keystone.roles.all(), claim) ??
        fail(notFound(claim.id ? `Could not find role: ${claim.id}.` : `Role ${claim.name} is not defined`)),
    );
    if (roles.every((role) => held.includes(role))) return roles.length > 0 ? keystone.withImplied(roles) : held;
    throw badRequest("Invalid application credential: Cannot create an application credential with unassigned role.");
  }

  function managingToken(call: Call): Token {
    const token = keystone.tokenOf(call);
    if (token.credential?.unrestricted !== false) return token;
    throw forbidden(
      "Using method 'application_credential' is not allowed for managing additional application credentials.",
    );
  }

  function create(call: Call): ApplicationCredential {
    const token = managingToken(call);
    if (token.user.id !== call.param("user")) throw notAuthorized("create_application_credential");
    if (token.scope.kind !== "project") throw badRequest("An application credential needs a project-scoped token.");
    const input = unwrap(call.body, "application_credential", createSchema);
    if (lookUp(keystone.credentials.where("user", token.user), { name: input.name })) {
      throw conflict(
        `Conflict occurred attempting to store application_credential - Duplicate entry found with name ${input.name}.`,
      );
    }
    return keystone.credentials.add({
      id: newId(),
      name: input.name,
      description: input.description ?? null,
      secret: input.secret || randomBytes(64).toString("base64url"),
      user: token.user,
      project: token.scope.project,
      roles: delegated(token, input.roles ?? []),
      expiresAt: input.expires_at ? readExpiry(input.expires_at) : undefined,
      unrestricted: input.unrestricted ?? false,
      accessRules: (input.access_rules ?? []).map((rule) => shareRule(token.user, rule)),
    });
  }

  function view(credential: ApplicationCredential): JsonObject {
    return {
      id: credential.id,
      name: credential.name,
      description: credential.description,
      user_id: credential.user.id,
      project_id: credential.project.id,
      system: null,
      expires_at: credential.expiresAt ? preciseTimestamp(credential.expiresAt) : null,
      unrestricted: credential.unrestricted,
      roles: credential.roles.map((role) => pick(role, "id", "name", "domain_id")),
      ...(credential.accessRules.length > 0 && {
        access_rules: credential.accessRules.map((rule) => omit(rule, "user")),
      }),
      links: { self: `${keystone.url}/v3/application_credentials/${credential.id}` },
    };
  }

  const credentialRoutes = under("/users/:user/application_credentials", {
    "POST ": (call) => {
      const credential = create(call);
      return created({ application_credential: { ...view(credential), secret: credential.secret } });
    },
    "GET ": (call) => listReply(call, "application_credential", held(call).map(view), ["name"]),
    "GET /:id": (call) => ok({ application_credential: view(find(call, "get_application_credential")) }),
    "DELETE /:id": (call) => {
      managingToken(call);
      keystone.credentials.delete(find(call, "delete_application_credential"));
      return noContent();
    },
  });

  const ruleView = (rule: AccessRule) => linked(keystone, "access_rule", omit(rule, "user"));
  const ruleRoutes = under("/users/:user/access_rules", {
    "GET ": (call) => listReply(call, "access_rule", rulesOf(call, "list_access_rules").map(ruleView), []),
    "GET /:id": (call) => ok({ access_rule: ruleView(findRule(call, "get_access_rule")) }),
    "DELETE /:id": (call) => {
      const rule = findRule(call, "delete_access_rule");
      if (keystone.credentials.where("user", rule.user).some(({ accessRules }) => accessRules.includes(rule))) {
        throw forbidden("May not delete access rule in use");
      }
      keystone.accessRules.delete(rule);
      return noContent();
    },
  });

  return { ...credentialRoutes, ...ruleRoutes };
}

function readExpiry(text: string): Date {
  const date = new Date(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`);
  if (Number.isNaN(date.getTime())) throw badRequest("Timestamp not in expected format.");
  if (date <= new Date()) throw badRequest("The 'expires_at' must not be before now.");
  return date;
}
