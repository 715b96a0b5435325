import type { CloudEntry } from "./clouds-yaml.ts";
import { booleanOf, fromArgument, fromVariable, type Host, type Setting, type Settings } from "./settings.ts";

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
  passcode: ["passcode", "OS_PASSCODE"],
  totp_secret: ["totp_secret", "OS_TOTP_SECRET"],
  identity_provider: ["identity_provider", "OS_IDENTITY_PROVIDER"],
  protocol: ["protocol", "OS_PROTOCOL"],
  client_id: ["client_id", "OS_CLIENT_ID"],
  client_secret: ["client_secret", "OS_CLIENT_SECRET"],
  discovery_endpoint: ["discovery_endpoint", "OS_DISCOVERY_ENDPOINT"],
  access_token_endpoint: ["access_token_endpoint", "OS_ACCESS_TOKEN_ENDPOINT"],
  access_token_type: ["access_token_type", "OS_ACCESS_TOKEN_TYPE"],
  access_token: ["access_token", "OS_ACCESS_TOKEN"],
  openid_scope: ["openid_scope", "OS_OPENID_SCOPE"],
} as const;

type Field = keyof typeof fields;
const fieldNames = Object.keys(fields) as Field[];

export type Credentials = { readonly [F in Field | "auth_type"]?: Setting };

/** With a cloud, its entry takes the place of the provider's arguments. Variables fill the gaps in either. */
export function gatherCredentials(settings: Settings, cloud: CloudEntry | undefined, host: Host): Credentials {
  const credentials: Partial<Record<keyof Credentials, Setting>> = { auth_type: authTypeOf(settings, cloud, host) };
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

/** The incumbent ignores OS_AUTH_TYPE. So it never sends a password that was written down for Keystone elsewhere. */
function authTypeOf(settings: Settings, cloud: CloudEntry | undefined, host: Host): Setting | undefined {
  if (cloud) return cloud.setting("auth_type");
  return (
    fromArgument(settings, "auth_type") ?? (settings.password ? undefined : fromVariable(host.env, "OS_AUTH_TYPE"))
  );
}

function warnOfIgnoredArguments(settings: Settings, credentials: Credentials, host: Host): void {
  const ignored = [...fieldNames, "auth_type" as const].filter((field) => {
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
  warn(credentials.access_token ?? credentials.client_secret, token ?? application);
  const sameProject = tenant_name?.value === fromVariable(host.env, "OS_TENANT_NAME", "OS_PROJECT_NAME")?.value;
  if (!sameProject) warn(tenant_name, tenant_id);
  if (isSystem(system_scope)) warn(system_scope, tenant_id ?? tenant_name);
}

export function isSystem(setting: Setting | undefined): boolean {
  return setting?.value === "all" || booleanOf(setting) === true;
}
