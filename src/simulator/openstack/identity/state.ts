import { Table } from "../../core/table.ts";
import type { Call, Caller } from "../api/call.ts";
import { type ApiError, fail, forbidden, unauthorized } from "../api/errors.ts";
import type { Authority } from "../api/service.ts";
import { ROLES } from "./directory.ts";
import type {
  AccessRule,
  ApplicationCredential,
  CatalogRegion,
  CatalogService,
  Endpoint,
  Grant,
  Group,
  IdentityProvider,
  Limit,
  Mapping,
  Membership,
  Project,
  Protocol,
  RegisteredLimit,
  Role,
  Scope,
  StoredCredential,
  Token,
  User,
} from "./rows.ts";
import { seed } from "./seed.ts";

type Login = Pick<Token, "user" | "scope" | "credential">;

export class Keystone implements Authority {
  readonly url: string;
  readonly projects: Table<Project> = new Table();
  readonly users: Table<User> = new Table();
  readonly groups: Table<Group> = new Table();
  readonly memberships: Table<Membership> = new Table();
  readonly roles: Table<Role> = new Table();
  readonly grants: Table<Grant> = new Table();
  readonly regions: Table<CatalogRegion> = new Table();
  readonly services: Table<CatalogService> = new Table();
  readonly endpoints: Table<Endpoint> = new Table();
  readonly registeredLimits: Table<RegisteredLimit> = new Table();
  readonly limits: Table<Limit> = new Table();
  readonly tokens: Table<Token> = new Table();
  readonly credentials: Table<ApplicationCredential> = new Table();
  readonly accessRules: Table<AccessRule> = new Table();
  readonly storedCredentials: Table<StoredCredential> = new Table();
  readonly identityProviders: Table<IdentityProvider> = new Table();
  readonly protocols: Table<Protocol> = new Table();
  readonly mappings: Table<Mapping> = new Table();

  constructor(url: string) {
    this.url = url;
    seed(this);
  }

  domains(): Project[] {
    return this.projects.where("is_domain", true);
  }

  /** From the parent up to the domain. */
  ancestorsOf(project: Project): Project[] {
    const parent = this.projects.get(project.parent_id);
    return parent ? [parent, ...this.ancestorsOf(parent)] : [];
  }

  withImplied(roles: readonly Role[]): Role[] {
    const highest = ROLES.findIndex(({ id }) => roles.some((role) => role.id === id));
    const implied = highest < 0 ? [] : ROLES.slice(highest).flatMap(({ id }) => this.roles.get(id) ?? []);
    return [...new Set([...implied, ...roles])];
  }

  /** Direct, inherited, implied or by way of a group. A domain's own roles only ever imply others. */
  rolesOf({ user, scope, credential }: Login): Role[] {
    const actors = [user, ...this.memberships.where("user", user).map(({ group }) => group)];
    const grants = actors.flatMap(({ id }) => this.grants.where("actorId", id));
    const granted = grants.filter((grant) => this.#reaches(grant, scope)).map(({ role }) => role);
    return this.withImplied(granted).filter((role) => !role.domain_id && (credential?.roles.includes(role) ?? true));
  }

  /** Whether a token for the login would be valid now. */
  admits(login: Login): boolean {
    const { user, scope, credential } = login;
    const isEnabled = (id: string | null): boolean => id === null || this.projects.get(id)?.enabled === true;
    if (!this.users.has(user) || !user.enabled || !isEnabled(user.domain_id)) return false;
    if (credential && !this.credentials.has(credential)) return false;
    if (scope.kind === "project" && !(isEnabled(scope.project.id) && isEnabled(scope.project.domain_id))) return false;
    if (scope.kind === "domain" && !isEnabled(scope.domain.id)) return false;
    return scope.kind === "none" || this.rolesOf(login).length > 0;
  }

  validToken(id: string | null): Token | undefined {
    const token = this.tokens.get(id);
    return token && token.expiresAt > new Date() && this.admits(token) ? token : undefined;
  }

  tokenOf({ request }: Call): Token {
    return this.validToken(request.headers.get("X-Auth-Token")) ?? fail(unauthorized());
  }

  callerOf(id: string): Caller | undefined {
    const token = this.validToken(id);
    if (!token) return undefined;
    const roles = this.rolesOf(token).map((role) => role.name);
    const projectId = token.scope.kind === "project" ? token.scope.project.id : "";
    return { userId: token.user.id, projectId, roles, isAdmin: roles.includes("admin") };
  }

  #reaches({ targetKind, targetId, isInherited }: Grant, scope: Scope): boolean {
    if (isInherited)
      return scope.kind === "project" && this.ancestorsOf(scope.project).some(({ id }) => id === targetId);
    if (targetKind !== scope.kind) return false;
    return scope.kind === "system" || targetId === (scope.kind === "project" ? scope.project : scope.domain).id;
  }
}

export function notAuthorized(action: string): ApiError {
  return forbidden(`You are not authorized to perform the requested action: identity:${action}.`);
}
