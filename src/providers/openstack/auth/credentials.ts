import type { CloudEntry } from "./clouds-yaml.ts";
import {
  badSetting,
  booleanOf,
  fromArgument,
  fromVariable,
  type Host,
  type Setting,
  SettingError,
  type Settings,
} from "./settings.ts";

/** Each argument of a login: its key under `auth` in clouds.yaml, then its variables. */
const fields = {
  auth_url: ["auth_url", "OS_AUTH_URL"],
  user_name: ["username", "OS_USERNAME"],
  user_id: ["user_id", "OS_USER_ID"],
  password: ["password", "OS_PASSWORD"],
  token: ["token", "OS_TOKEN", "OS_AUTH_TOKEN"],
  application_credential_id: ["application_credential_id", "OS_APPLICATION_CREDENTIAL_ID"],
  application_credential_name: ["application_credential_name", "OS_APPLICATION_CREDENTIAL_NAME"],
  application_credential_secret: ["application_credential_secret", "OS_APPLICATION_CREDENTIAL_SECRET"],
  tenant_id: ["project_id", "OS_TENANT_ID", "OS_PROJECT_ID"],
  tenant_name: ["project_name", "OS_TENANT_NAME", "OS_PROJECT_NAME"],
  user_domain_id: ["user_domain_id", "OS_USER_DOMAIN_ID"],
  user_domain_name: ["user_domain_name", "OS_USER_DOMAIN_NAME"],
  project_domain_id: ["project_domain_id", "OS_PROJECT_DOMAIN_ID"],
  project_domain_name: ["project_domain_name", "OS_PROJECT_DOMAIN_NAME"],
  domain_id: ["domain_id", "OS_DOMAIN_ID"],
  domain_name: ["domain_name", "OS_DOMAIN_NAME"],
  default_domain: ["default_domain", "OS_DEFAULT_DOMAIN"],
  system_scope: ["system_scope", "OS_SYSTEM_SCOPE"],
} as const;

type Field = keyof typeof fields;
const fieldNames = Object.keys(fields) as Field[];

export type Credentials = { readonly [F in Field | "auth_type"]?: Setting };

/** What to ask of Keystone. `who` completes "could not log in …", without secrets. */
export type Login = { readonly who: string } & (
  | { readonly auth: object; readonly givenToken?: undefined }
  | { readonly givenToken: string }
);

/** With a cloud, its entry takes the place of the provider's arguments. Variables fill the gaps in either. */
export function gatherCredentials(settings: Settings, cloud: CloudEntry | undefined, host: Host): Credentials {
  const credentials: Partial<Record<keyof Credentials, Setting>> = { auth_type: cloud?.setting("auth_type") };
  for (const field of fieldNames) {
    const [key, ...variables] = fields[field];
    const written = cloud ? cloud.auth(key) : fromArgument(settings, field);
    // With a cloud, the incumbent lets the later variable win.
    credentials[field] = written ?? fromVariable(host.env, ...(cloud ? variables.toReversed() : variables));
  }

  if (cloud) warnOfIgnoredArguments(settings, credentials, host);
  warnOfOverruledSettings(credentials, host);
  return credentials;
}

function warnOfIgnoredArguments(settings: Settings, credentials: Credentials, host: Host): void {
  const ignored = fieldNames.filter((field) => {
    const argument = fromArgument(settings, field);
    if (field === "system_scope") return argument && isSystem(argument) !== isSystem(credentials.system_scope);
    const inUse = credentials[field]?.value ?? (field === "default_domain" ? "default" : undefined);
    return argument && argument.value !== inUse;
  });
  if (ignored.length === 0) return;
  const cause = settings.cloud ? "cloud" : "OS_CLOUD";
  host.warn(
    "Provider arguments are ignored",
    `Because ${cause} is set, the login comes from clouds.yaml, and these have no effect: ${ignored.join(", ")}. ` +
      `Remove them, or unset ${cause}.`,
  );
}

/** A variable left over in the shell can beat what the user wrote down. */
function warnOfOverruledSettings(credentials: Credentials, host: Host): void {
  const { token, password, tenant_id, tenant_name, system_scope } = credentials;
  const { application_credential_id, application_credential_name, application_credential_secret } = credentials;
  const application = application_credential_id ?? application_credential_name;
  const warn = (loser: Setting | undefined, winner: Setting | undefined) => {
    if (!loser || loser.origin === "variable" || winner?.origin !== "variable") return;
    host.warn("A setting is overruled", `${loser.source} has no effect, because ${winner.source} is set.`);
  };

  warn(password, token ?? application);
  warn(application_credential_secret, token);
  const sameProject = tenant_name?.value === fromVariable(host.env, "OS_TENANT_NAME", "OS_PROJECT_NAME")?.value;
  if (!sameProject) warn(tenant_name, tenant_id);
  if (isSystem(system_scope)) warn(system_scope, tenant_id ?? tenant_name);
}

function isSystem(setting: Setting | undefined): boolean {
  return setting?.value === "all" || booleanOf(setting) === true;
}

type Reference = { readonly id: string } | { readonly name: string };

/** An id beats a name, unless only the name was written down and the id comes from a variable. */
function reference(id: Setting | undefined, name: Setting | undefined): Reference | undefined {
  if (name && (!id || (id.origin === "variable" && name.origin !== "variable"))) return { name: name.value };
  return id && { id: id.value };
}

function show(noun: string, target: Reference): string {
  return "id" in target ? `${noun} with id ${JSON.stringify(target.id)}` : `${noun} ${JSON.stringify(target.name)}`;
}

function domainFor(credentials: Credentials, owner: "user" | "project"): Reference {
  return (
    reference(credentials[`${owner}_domain_id`], credentials[`${owner}_domain_name`]) ??
    reference(credentials.domain_id, credentials.domain_name) ?? { id: credentials.default_domain?.value ?? "default" }
  );
}

function userOf(credentials: Credentials, needed: string): { user: object; who: string } {
  const user = reference(credentials.user_id, credentials.user_name);
  if (!user) throw new SettingError(`${needed} needs a user: set user_name or user_id, or OS_USERNAME.`, "user_name");
  if ("id" in user) return { user, who: show("user", user) };
  const domain = domainFor(credentials, "user");
  return { user: { ...user, domain }, who: `${show("user", user)} of the ${show("domain", domain)}` };
}

function scopeOf(credentials: Credentials): { scope: object; where: string } | undefined {
  const { tenant_id, tenant_name } = credentials;
  if (tenant_id) {
    const project = { id: tenant_id.value };
    return { scope: { project }, where: show("project", project) };
  }
  if (tenant_name) {
    const domain = domainFor(credentials, "project");
    const project = { name: tenant_name.value, domain };
    return { scope: { project }, where: `${show("project", project)} of the ${show("domain", domain)}` };
  }
  if (isSystem(credentials.system_scope)) return { scope: { system: { all: true } }, where: "system" };
  const domain = reference(credentials.domain_id, credentials.domain_name);
  return domain && { scope: { domain }, where: show("domain", domain) };
}

/** A token beats an application credential, which beats a password. */
export function loginFor(credentials: Credentials): Login {
  const { token, password, auth_type } = credentials;
  const scoped = scopeOf(credentials);
  const withScope = (identity: object, who: string): Login => ({
    auth: { identity, scope: scoped?.scope },
    who: scoped ? `${who}, for the ${scoped.where}` : who,
  });

  if (token) {
    const id = token.value.trim();
    if (!/^[!-~]+$/.test(id)) throw badSetting(token, "is not a token: it has spaces or unprintable characters.");
    const who = `with the token that ${token.origin === "argument" ? "the provider block" : token.source} gives`;
    return scoped ? withScope({ methods: ["token"], token: { id } }, who) : { givenToken: id, who };
  }
  if (auth_type && !/^(v[23])?(password|token|applicationcredential)$/.test(auth_type.value)) {
    throw badSetting(
      auth_type,
      `is ${auth_type.value}, which is not supported. Use an application credential, or set OS_TOKEN to a token ` +
        "from `openstack token issue`.",
    );
  }
  const application = applicationLogin(credentials);
  if (application) return application;
  if (!password) {
    throw new SettingError(
      "There is nothing to log in with. Set password, token or an application credential: in the provider block, " +
        "in OS_* variables or, with cloud, in clouds.yaml.",
    );
  }
  const { user, who } = userOf(credentials, "A password");
  return withScope(
    { methods: ["password"], password: { user: { ...user, password: password.value } } },
    `as the ${who}`,
  );
}

/** An application credential carries its own scope, and Keystone refuses another. */
function applicationLogin(credentials: Credentials): Login | undefined {
  const target = reference(credentials.application_credential_id, credentials.application_credential_name);
  const secret = credentials.application_credential_secret;
  if (!target) {
    if (secret) throw badSetting(secret, "needs application_credential_id or application_credential_name.");
    return undefined;
  }
  if (!secret) {
    const argument = "application_credential_secret";
    throw new SettingError(`An application credential needs ${argument}, or OS_${argument.toUpperCase()}.`, argument);
  }
  const owner = "name" in target ? userOf(credentials, "An application credential given by name") : undefined;
  const application_credential = { ...target, secret: secret.value, user: owner?.user };
  return {
    auth: { identity: { methods: ["application_credential"], application_credential } },
    who: `with the ${show("application credential", target)}${owner ? ` of the ${owner.who}` : ""}`,
  };
}
