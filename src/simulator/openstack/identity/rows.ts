/** What Keystone stores. Fields that the API shows as they are have its names. */
import type { JsonObject } from "../../core/json.ts";
import type { Named } from "./directory.ts";

/** A domain is a project with `is_domain`, and has neither a domain nor a parent. */
export type Project = Readonly<{
  id: string;
  name: string;
  description: string | null;
  domain_id: string | null;
  parent_id: string | null;
  is_domain: boolean;
  enabled: boolean;
  tags: readonly string[];
  options: JsonObject;
  /** What the client sent and Keystone has no column for. It is shown beside the other fields. */
  extra: JsonObject;
}>;

export interface UserOptions {
  readonly ignore_change_password_upon_first_use?: boolean;
  readonly ignore_password_expiry?: boolean;
  readonly ignore_lockout_failure_attempts?: boolean;
  readonly ignore_user_inactivity?: boolean;
  readonly lock_password?: boolean;
  readonly multi_factor_auth_enabled?: boolean;
  readonly multi_factor_auth_rules?: readonly (readonly string[])[];
}

export type User = Readonly<{
  id: string;
  name: string;
  domain_id: string;
  enabled: boolean;
  default_project_id: string | null;
  password: string | null;
  options: UserOptions;
  extra: JsonObject;
}>;

export type Group = Readonly<{
  id: string;
  name: string;
  domain_id: string;
  description: string | null;
  extra: JsonObject;
}>;

export type Membership = Readonly<{ id: string; group: Group; user: User }>;

export type Role = Readonly<{
  id: string;
  name: string;
  domain_id: string | null;
  description: string | null;
  options: JsonObject;
  extra: JsonObject;
}>;

export type Grant = Readonly<{
  id: string;
  role: Role;
  actorKind: "user" | "group";
  actorId: string;
  targetKind: "project" | "domain" | "system";
  targetId: string;
  /** It then holds for the projects below its target, and not for the target. */
  isInherited: boolean;
}>;

export type CatalogService = Readonly<{ id: string; type: string; enabled: boolean; extra: JsonObject }>;

export type CatalogRegion = Readonly<{ id: string; description: string; parent_region_id: string | null }>;

export type Endpoint = Readonly<{
  id: string;
  service_id: string;
  interface: string;
  region_id: string | null;
  /** May hold `%(project_id)s`. */
  url: string;
  enabled: boolean;
  extra: JsonObject;
}>;

export type RegisteredLimit = Readonly<{
  id: string;
  service_id: string;
  region_id: string | null;
  resource_name: string;
  default_limit: number;
  description: string | null;
}>;

export type Limit = Readonly<{
  id: string;
  registered: RegisteredLimit;
  project_id: string | null;
  domain_id: string | null;
  resource_limit: number;
  description: string | null;
}>;

/** An entry of `/v3/credentials`. The blob of type `totp` is a secret in base 32, and that of `ec2` is JSON. */
export type StoredCredential = Readonly<{
  id: string;
  type: string;
  blob: string;
  user_id: string;
  project_id: string | null;
  extra: JsonObject;
}>;

/** A user's credentials share the rules that are alike. */
export type AccessRule = Readonly<{ id: string; user: User; service: string; path: string; method: string }>;

export type ApplicationCredential = Readonly<{
  id: string;
  name: string;
  description: string | null;
  secret: string;
  user: User;
  project: Project;
  roles: readonly Role[];
  accessRules: readonly AccessRule[];
  expiresAt: Date | undefined;
  unrestricted: boolean;
}>;

export type IdentityProvider = Readonly<{ id: string; enabled: boolean; domain_id: string }>;

/** Its name is unique only for its provider, so `id` holds both. */
export type Protocol = Readonly<{ id: string; name: string; providerId: string; mapping_id: string }>;

export interface MappingRule {
  readonly remote: readonly { readonly type: string }[];
  readonly local: readonly { readonly user: Partial<Named> & { readonly domain?: Partial<Named> } }[];
}

export type Mapping = Readonly<{ id: string; rules: readonly MappingRule[] }>;

export type Scope =
  | { readonly kind: "project"; readonly project: Project }
  | { readonly kind: "domain"; readonly domain: Project }
  | { readonly kind: "system" }
  | { readonly kind: "none" };

/** It holds no roles: they are worked out each time that it is used. */
export type Token = Readonly<{
  id: string;
  auditId: string;
  methods: readonly string[];
  user: User;
  scope: Scope;
  credential: ApplicationCredential | undefined;
  issuedAt: Date;
  expiresAt: Date;
}>;
