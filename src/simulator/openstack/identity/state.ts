import { Table } from "../../core/table.ts";
import type { Caller } from "../api/call.ts";
import { type ApiError, forbidden } from "../api/errors.ts";
import type { Authority } from "../api/service.ts";
import type { Named, Scope } from "./directory.ts";

export type ApplicationCredential = Readonly<{
  id: string;
  name: string;
  description: string | null;
  secret: string;
  user: Named;
  project: Named;
  roles: readonly Named[];
  expiresAt: Date | undefined;
  unrestricted: boolean;
}>;

export type Token = Readonly<{
  id: string;
  auditId: string;
  methods: readonly string[];
  user: Named;
  scope: Scope;
  roles: readonly Named[];
  credential: ApplicationCredential | undefined;
  issuedAt: Date;
  expiresAt: Date;
}>;

export interface Endpoint {
  readonly type: string;
  readonly name: string;
  readonly region: string;
  /** May hold `{project_id}`. */
  readonly url: string;
}

export class Keystone implements Authority {
  readonly url: string;
  readonly endpoints: Endpoint[] = [];
  readonly tokens: Table<Token> = new Table();
  readonly credentials: Table<ApplicationCredential> = new Table();

  constructor(url: string) {
    this.url = url;
  }

  validToken(id: string | null): Token | undefined {
    const token = this.tokens.get(id);
    if (!token || token.expiresAt <= new Date()) return undefined;
    return token.credential && !this.credentials.has(token.credential) ? undefined : token;
  }

  callerOf(id: string): Caller | undefined {
    const token = this.validToken(id);
    if (!token) return undefined;
    const roles = token.roles.map((role) => role.name);
    const projectId = token.scope.kind === "project" ? token.scope.project.id : "";
    return { userId: token.user.id, projectId, roles, isAdmin: roles.includes("admin") };
  }
}

export function notAuthorized(action: string): ApiError {
  return forbidden(`You are not authorized to perform the requested action: identity:${action}.`);
}
