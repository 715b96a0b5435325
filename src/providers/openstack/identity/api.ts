import type { ByKey, Cloud, Fields, Kind } from "../client/index.ts";

export interface KeystoneObject {
  readonly id: string;
  readonly name?: string | null;
  readonly description?: string | null;
  readonly domain_id?: string | null;
  readonly enabled?: boolean;
}

export interface Project extends KeystoneObject {
  readonly parent_id?: string | null;
  readonly is_domain?: boolean;
  readonly tags?: readonly string[];
}

/** Whatever else the user was given stands beside these fields. */
export interface User extends KeystoneObject {
  readonly default_project_id?: string | null;
  readonly password_expires_at?: string | null;
  readonly options?: Fields & { readonly multi_factor_auth_rules?: readonly string[][] };
}

export interface CatalogService extends KeystoneObject {
  readonly type?: string;
}

export interface Endpoint extends KeystoneObject {
  readonly service_id?: string;
  readonly interface?: string;
  readonly region?: string | null;
  readonly url?: string;
}

export interface Limit extends KeystoneObject {
  readonly service_id?: string;
  readonly region_id?: string | null;
  readonly resource_name?: string;
  readonly project_id?: string | null;
}

export interface ApplicationCredential extends KeystoneObject {
  readonly expires_at?: string | null;
  readonly roles?: readonly { readonly name: string }[];
}

export interface Ec2Credential {
  readonly access: string;
  readonly tenant_id?: string;
}

/** `parents` is the path of what the collection belongs to. */
function collection<T>(singular: string, ...parents: string[]): Kind<T> {
  const plural = `${singular}s`;
  const noun = singular.replace("_", " ");
  return { service: "identity", noun, path: [...parents, plural], singular, plural, updatedBy: "PATCH" };
}

/** Keystone's usual database ignores case. */
export function isSameName(a: unknown, b: unknown): boolean {
  const [first, second] = [a, b].map((name) => `${name ?? ""}`.trim().toLowerCase());
  return first === second;
}

/** For objects whose names are unique within what `scopeOf` narrows a list to. */
function keyedByName<T extends KeystoneObject>(
  kind: Kind<T>,
  scopeOf: (cloud: Cloud, fields: Fields) => Promise<Record<string, string>>,
): Kind<T> {
  const proof: ByKey<T> = {
    by: "key",
    async around(cloud, [fields = {}]) {
      const scope = await scopeOf(cloud, fields);
      const found = await cloud.list(kind, { query: { ...scope, name: String(fields.name).trim() } });
      return found.filter((object) => (object.domain_id ?? undefined) === scope.domain_id);
    },
    holds: (object, { name }) => isSameName(object.name, name),
  };
  return { ...kind, proof };
}

/** Where Keystone puts an object whose request names no domain, unless its operator has chosen another. */
async function homeDomain(cloud: Cloud, { domain_id }: Fields): Promise<Record<string, string>> {
  return { domain_id: String(domain_id ?? (await cloud.identity()).domain?.id ?? "default") };
}

/** For objects that these fields tell apart. A list is narrowed by `service_id`, and compared here. */
function keyedByFields<T extends KeystoneObject>(kind: Kind<T>, key: (object: Fields) => unknown[]): Kind<T> {
  const textOf = (object: object): string => JSON.stringify(key(object as Fields).map((part) => part ?? ""));
  const proof: ByKey<T> = {
    by: "key",
    around(cloud, [{ service_id, resource_name, project_id } = {}]) {
      const query = { service_id, resource_name, project_id } as Record<string, string | undefined>;
      return cloud.list(kind, { query });
    },
    holds: (object, fields) => textOf(object) === textOf(fields),
  };
  return { ...kind, proof };
}

export const projects: Kind<Project> = keyedByName<Project>(collection("project"), async (cloud, fields) =>
  fields.is_domain ? { is_domain: "true" } : homeDomain(cloud, fields),
);
export const users: Kind<User> = keyedByName<User>(collection("user"), homeDomain);
export const groups: Kind<KeystoneObject> = keyedByName<KeystoneObject>(collection("group"), homeDomain);
export const roles: Kind<KeystoneObject> = keyedByName<KeystoneObject>(
  collection("role"),
  async (cloud, fields): Promise<Record<string, string>> => (fields.domain_id ? homeDomain(cloud, fields) : {}),
);

export const services: Kind<CatalogService> = {
  ...collection<CatalogService>("service"),
  proof: { by: "marker", field: "description", filter: ({ type }) => ({ type: String(type) }) },
};

/** Keystone allows twins, but they serve no purpose, so a new one that matches in everything is taken to be ours. */
export const endpoints: Kind<Endpoint> = keyedByFields<Endpoint>(collection("endpoint"), (endpoint) => [
  endpoint.service_id,
  endpoint.interface,
  endpoint.region,
  endpoint.url,
]);

const subjectOf = ({ service_id, region_id, resource_name }: Fields) => [service_id, region_id, resource_name];

export const registeredLimits: Kind<Limit> = keyedByFields<Limit>(collection("registered_limit"), subjectOf);
export const limits: Kind<Limit> = keyedByFields<Limit>(collection("limit"), (limit) => [
  ...subjectOf(limit),
  limit.project_id ?? limit.domain_id,
]);

/** The projects in which a user has a role. */
export function projectsOf(userId: string): Kind<Project> {
  return collection("project", "users", userId);
}

export function applicationCredentialsOf(userId: string): Kind<ApplicationCredential> {
  return keyedByName<ApplicationCredential>(collection("application_credential", "users", userId), async () => ({}));
}

export function accessRulesOf(userId: string): Kind<KeystoneObject> {
  return collection("access_rule", "users", userId);
}

export function ec2CredentialsOf(userId: string): Kind<Ec2Credential> {
  const path = ["users", userId, "credentials", "OS-EC2"];
  return { ...collection<Ec2Credential>("credential"), noun: "EC2 credential", path, idField: "access" };
}
