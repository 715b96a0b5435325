import { bool, type Field, int, map, set, string } from "../../sdk/index.ts";
import { atLeast } from "./checks.ts";

function text(description: string, variables: string): Field<string | null> {
  return string(`${description} Read from ${variables} unless set.`).optional();
}

function flag(description: string, variable: string): Field<boolean | null> {
  return bool(`${description} Read from ${variable} unless set.`).optional();
}

/** Nova's rules, which are the strictest. A default tag goes to every service. */
function isTag(tag: string): string | undefined {
  return /^[^,/]{1,60}$/u.test(tag) ? undefined : "must hold tags of 1 to 60 characters, without a comma or a slash";
}

/** The provider's arguments. */
export const schema = {
  cloud: text("An entry of `clouds.yaml`.", "`OS_CLOUD`"),
  auth_url: text("Keystone's URL.", "`OS_AUTH_URL`"),
  region: text("The region of objects that name none.", "`OS_REGION_NAME`"),
  default_tags: set(
    string().check(isTag),
    "Tags that every resource with `tags` carries as well as its own.",
  ).optional(),

  user_name: text("The user to log in as.", "`OS_USERNAME`"),
  user_id: text("That user's id, in place of the name.", "`OS_USER_ID`"),
  password: text("The user's password.", "`OS_PASSWORD`").sensitive(),
  token: text("A token, which goes before a password.", "`OS_TOKEN` or `OS_AUTH_TOKEN`").sensitive(),
  application_credential_id: text("An application credential.", "`OS_APPLICATION_CREDENTIAL_ID`"),
  application_credential_name: text(
    "Its name, in place of the id; needs the user.",
    "`OS_APPLICATION_CREDENTIAL_NAME`",
  ),
  application_credential_secret: text("Its secret.", "`OS_APPLICATION_CREDENTIAL_SECRET`").sensitive(),
  passcode: text("A one-time passcode of six digits, beside the password or alone.", "`OS_PASSCODE`").sensitive(),
  totp_secret: text("The base32 secret from which to make a passcode at each login.", "`OS_TOTP_SECRET`").sensitive(),

  auth_type: text(
    "Chooses OpenID Connect: `v3oidcpassword`, `v3oidcclientcredentials` or `v3oidcaccesstoken`.",
    "`OS_AUTH_TYPE`",
  ),
  identity_provider: text("Keystone's name for the OpenID Connect provider.", "`OS_IDENTITY_PROVIDER`"),
  protocol: text("Keystone's name for its protocol, usually `openid`.", "`OS_PROTOCOL`"),
  client_id: text("The OpenID Connect client.", "`OS_CLIENT_ID`"),
  client_secret: text("Its secret, if it has one.", "`OS_CLIENT_SECRET`").sensitive(),
  discovery_endpoint: text("The URL of the provider's discovery document.", "`OS_DISCOVERY_ENDPOINT`"),
  access_token_endpoint: text("Its token endpoint, in place of discovery.", "`OS_ACCESS_TOKEN_ENDPOINT`"),
  access_token_type: text("The token to give Keystone: `access_token`, or `id_token`.", "`OS_ACCESS_TOKEN_TYPE`"),
  openid_scope: text("The scopes to ask for, by default `openid profile`.", "`OS_OPENID_SCOPE`"),
  access_token: text("The token for `v3oidcaccesstoken`.", "`OS_ACCESS_TOKEN`").sensitive(),

  tenant_id: text("The project to work in.", "`OS_TENANT_ID` or `OS_PROJECT_ID`"),
  tenant_name: text("That project's name, in place of the id.", "`OS_TENANT_NAME` or `OS_PROJECT_NAME`"),
  user_domain_id: text("The user's domain.", "`OS_USER_DOMAIN_ID`"),
  user_domain_name: text("That domain's name, in place of the id.", "`OS_USER_DOMAIN_NAME`"),
  project_domain_id: text("The project's domain.", "`OS_PROJECT_DOMAIN_ID`"),
  project_domain_name: text("That domain's name, in place of the id.", "`OS_PROJECT_DOMAIN_NAME`"),
  domain_id: text("The domain of both user and project, or, without a project, the scope.", "`OS_DOMAIN_ID`"),
  domain_name: text("That domain's name, in place of the id.", "`OS_DOMAIN_NAME`"),
  default_domain: text("The id of the domain to use when no other is named; `default` at last.", "`OS_DEFAULT_DOMAIN`"),
  system_scope: flag("Whether to log in to the whole system rather than to a project.", "`OS_SYSTEM_SCOPE`"),
  swauth: flag("Swift's own login, which is not supported: true is refused.", "`OS_SWAUTH`"),
  delayed_auth: flag("Whether to log in only when a request needs it, as by default.", "`OS_DELAYED_AUTH`"),
  allow_reauth: flag("Whether to log in again when the token expires, as by default.", "`OS_ALLOW_REAUTH`"),

  endpoint_type: text("The catalogue's interface: `public`, `internal` or `admin`.", "`OS_ENDPOINT_TYPE`"),
  endpoint_overrides: map(string(), "By service, a URL or another catalogue type to use for it.").optional(),
  use_octavia: bool("Load balancers are always Octavia's. With false, they are refused.")
    .optional()
    .deprecated("Remove it. Load balancers are always Octavia's."),
  cacert_file: text("The CAs to trust in place of the system's, as a path or PEM text.", "`OS_CACERT`"),
  cert: text("A client certificate, as a path or PEM text.", "`OS_CERT`"),
  key: text("Its private key, as a path or PEM text.", "`OS_KEY`").sensitive(),
  insecure: flag("Whether to accept any server certificate.", "`OS_INSECURE`"),
  max_retries: int("How often to repeat a request that can safely be repeated.").optional().check(atLeast(0)),
  disable_no_cache_header: bool("Whether to leave `Cache-Control: no-cache` out of requests.").optional(),
  enable_logging: flag("Whether to log requests and replies, without secrets, at `TF_LOG=debug`.", "`OS_DEBUG`"),
};
