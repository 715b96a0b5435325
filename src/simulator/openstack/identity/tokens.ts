import { pick } from "../../core/json.ts";
import { type Call, noContent, ok, type Reply, type Routes } from "../api/call.ts";
import { fail, forbidden, notFound } from "../api/errors.ts";
import { fixedHexId, preciseTimestamp } from "../api/values.ts";
import { DOMAIN } from "./directory.ts";
import { type Keystone, notAuthorized, type Token } from "./state.ts";

export function tokenRoutes(keystone: Keystone): Routes {
  function subject({ request, caller }: Call, action: string): Token {
    const token =
      keystone.validToken(request.headers.get("X-Subject-Token")) ?? fail(notFound("Could not recognize Fernet token"));
    return caller.isAdmin || token.user.id === caller.userId ? token : fail(notAuthorized(action));
  }

  return {
    "GET /auth/tokens": (call) => tokenReply(keystone, call, subject(call, "validate_token"), 200),
    "DELETE /auth/tokens": (call) => {
      keystone.tokens.delete(subject(call, "revoke_token"));
      return noContent();
    },
    "GET /auth/catalog": ({ caller, url }) => {
      if (!caller.projectId) throw forbidden("A project-scoped token is required to produce a service catalog.");
      return ok({ catalog: catalog(keystone, caller.projectId), links: { self: url.href } });
    },
  };
}

export function tokenReply(keystone: Keystone, { query }: Call, token: Token, status: number): Reply {
  const { scope, credential } = token;
  const projectId = scope.kind === "project" ? scope.project.id : undefined;
  const isScoped = scope.kind !== "none";
  const view = {
    methods: token.methods,
    user: { domain: DOMAIN, ...token.user, password_expires_at: null },
    audit_ids: [token.auditId],
    expires_at: `${preciseTimestamp(token.expiresAt)}Z`,
    issued_at: `${preciseTimestamp(token.issuedAt)}Z`,
    ...(scope.kind === "project" && { project: { domain: DOMAIN, ...scope.project }, is_domain: false }),
    ...(scope.kind === "domain" && { domain: DOMAIN }),
    ...(scope.kind === "system" && { system: { all: true } }),
    ...(credential && {
      application_credential: { ...pick(credential, "id", "name"), restricted: !credential.unrestricted },
    }),
    ...(isScoped && { roles: token.roles }),
    ...(isScoped && !query.has("nocatalog") && { catalog: catalog(keystone, projectId) }),
  };
  return { status, body: { token: view }, headers: { "X-Subject-Token": token.id } };
}

/** Without a project, the endpoints whose URL needs one are left out. */
function catalog(keystone: Keystone, projectId: string | undefined): object[] {
  const names = new Map(keystone.endpoints.map(({ type, name }) => [type, name]));
  return [...names].map(([type, name]) => ({
    id: fixedHexId("service", type),
    type,
    name,
    endpoints: keystone.endpoints
      .filter((endpoint) => endpoint.type === type && (projectId || !endpoint.url.includes("{project_id}")))
      .flatMap(({ region, url }) =>
        ["public", "internal", "admin"].map((face) => ({
          id: fixedHexId("endpoint", type, region, face),
          interface: face,
          region_id: region,
          region,
          url: url.replace("{project_id}", projectId ?? ""),
        })),
      ),
  }));
}
