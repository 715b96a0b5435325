import { pick } from "../../core/json.ts";
import { type Call, noContent, ok, type Reply, type Routes } from "../api/call.ts";
import { fail, forbidden, notFound } from "../api/errors.ts";
import { preciseTimestamp } from "../api/values.ts";
import { catalog } from "./catalog.ts";
import type { Named } from "./directory.ts";
import type { Token } from "./rows.ts";
import { type Keystone, notAuthorized } from "./state.ts";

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
  const named = (row: Named): Named => pick(row, "id", "name");
  const inDomain = (row: Named & { domain_id: string | null }): object => {
    const domain = keystone.projects.get(row.domain_id);
    return { domain: domain ? named(domain) : null, ...named(row) };
  };
  const view = {
    methods: token.methods,
    user: { ...inDomain(token.user), password_expires_at: null },
    audit_ids: [token.auditId],
    expires_at: `${preciseTimestamp(token.expiresAt)}Z`,
    issued_at: `${preciseTimestamp(token.issuedAt)}Z`,
    ...(scope.kind === "project" && { project: inDomain(scope.project), is_domain: scope.project.is_domain }),
    ...(scope.kind === "domain" && { domain: named(scope.domain) }),
    ...(scope.kind === "system" && { system: { all: true } }),
    ...(credential && {
      application_credential: { ...pick(credential, "id", "name"), restricted: !credential.unrestricted },
    }),
    ...(isScoped && { roles: keystone.rolesOf(token).map(named) }),
    ...(isScoped && !query.has("nocatalog") && { catalog: catalog(keystone, projectId) }),
  };
  return { status, body: { token: view }, headers: { "X-Subject-Token": token.id } };
}
