import { randomBytes } from "node:crypto";
import { type Call, created, noContent, ok, type Routes, under } from "../api/call.ts";
import { badRequest, conflict, fail, forbidden, notFound, unauthorized, unsupported } from "../api/errors.ts";
import { anything, array, nullable, openObject, strictBoolean, string, unwrap } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import { lookUp, type Named, ROLES, withImplied } from "./directory.ts";
import { type ApplicationCredential, type Keystone, notAuthorized, type Token } from "./state.ts";

const createSchema = openObject(
  {
    name: string({ min: 1 }),
    description: nullable(string({ max: 65_535 })),
    secret: nullable(string({ max: 4096 })),
    expires_at: nullable(string()),
    unrestricted: strictBoolean,
    roles: array(openObject({ id: string(), name: string() })),
    access_rules: array(anything),
  },
  "name",
);

export function applicationCredentialRoutes(keystone: Keystone): Routes {
  function held({ caller, param }: Call, action: string): ApplicationCredential[] {
    if (!caller.isAdmin && caller.userId !== param("user")) throw notAuthorized(action);
    return keystone.credentials.all().filter((credential) => credential.user.id === param("user"));
  }

  function find(call: Call, action: string): ApplicationCredential {
    const id = call.param("id");
    return lookUp(held(call, action), { id }) ?? fail(notFound(`Could not find Application Credential: ${id}.`));
  }

  function managingToken({ request }: Call): Token {
    const token = keystone.validToken(request.headers.get("X-Auth-Token")) ?? fail(unauthorized());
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
    if (input.access_rules?.length) throw unsupported("access rules");
    if (lookUp(keystone.credentials.where("user", token.user), { name: input.name })) {
      throw conflict(
        `Conflict occurred attempting to store application_credential - Duplicate entry found with name ${input.name}.`,
      );
    }
    return keystone.credentials.add({
      id: randomBytes(16).toString("hex"),
      name: input.name,
      description: input.description ?? null,
      secret: input.secret || randomBytes(64).toString("base64url"),
      user: token.user,
      project: token.scope.project,
      roles: input.roles?.length ? withImplied(input.roles.map((role) => delegated(token, role))) : token.roles,
      expiresAt: input.expires_at ? readExpiry(input.expires_at) : undefined,
      unrestricted: input.unrestricted ?? false,
    });
  }

  function view(credential: ApplicationCredential): object {
    return {
      id: credential.id,
      name: credential.name,
      description: credential.description,
      user_id: credential.user.id,
      project_id: credential.project.id,
      system: null,
      expires_at: credential.expiresAt ? preciseTimestamp(credential.expiresAt) : null,
      unrestricted: credential.unrestricted,
      roles: credential.roles.map((role) => ({ ...role, domain_id: null })),
      links: { self: `${keystone.url}/v3/application_credentials/${credential.id}` },
    };
  }

  return under("/users/:user/application_credentials", {
    "POST ": (call) => {
      const credential = create(call);
      return created({ application_credential: { ...view(credential), secret: credential.secret } });
    },
    "GET ": (call) => {
      const name = call.query.get("name");
      const found = held(call, "list_application_credentials").filter((entry) => name === null || entry.name === name);
      return ok({
        application_credentials: found.map(view),
        links: { self: call.url.href, next: null, previous: null },
      });
    },
    "GET /:id": (call) => ok({ application_credential: view(find(call, "get_application_credential")) }),
    "DELETE /:id": (call) => {
      managingToken(call);
      keystone.credentials.delete(find(call, "delete_application_credential"));
      return noContent();
    },
  });
}

function delegated(token: Token, claim: Partial<Named>): Named {
  const role = lookUp(ROLES, claim) ?? fail(notFound(`Could not find role: ${claim.id ?? claim.name}.`));
  if (token.roles.includes(role)) return role;
  throw badRequest(`Invalid application credential: Could not find role assignment with role: ${role.id}.`);
}

function readExpiry(text: string): Date {
  const date = new Date(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`);
  if (Number.isNaN(date.getTime())) throw badRequest("Timestamp not in expected format.");
  if (date <= new Date()) throw badRequest("The 'expires_at' must not be before now.");
  return date;
}
