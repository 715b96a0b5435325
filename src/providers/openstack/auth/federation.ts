// The settings of an OpenID Connect login, under keystoneauth's names.
import { parseHttpUrl } from "../../../http/url.ts";
import type { Credentials } from "./credentials.ts";
import { badSetting, type Setting, SettingError, tokenIn } from "./settings.ts";

export interface Federation {
  /** Keystone's names for the identity provider and its protocol. */
  readonly identityProvider: string;
  readonly protocol: string;
  /** The access token, or how to get one. */
  readonly access: string | Grant;
  readonly who: string;
}

/** A request to the identity provider's token endpoint. */
export interface Grant {
  readonly endpoint: { readonly token: URL } | { readonly discovery: URL };
  readonly form: Readonly<Record<string, string>>;
  readonly clientId: string;
  readonly clientSecret: string | undefined;
  /** The field of the reply that Keystone is given. */
  readonly tokenField: string;
}

type Needed = (field: keyof Credentials) => Setting;

/** `undefined` unless `auth_type` asks for OpenID Connect. */
export function federationOf(credentials: Credentials): Federation | undefined {
  const type = credentials.auth_type?.value ?? "";
  const needed: Needed = (field) => {
    const setting = credentials[field];
    if (setting) return setting;
    const variable = `OS_${field.replace("user_name", "username").toUpperCase()}`;
    throw new SettingError(`${type} needs ${field}, or ${variable}.`, field);
  };
  const access = accessFor(type, credentials, needed);
  if (!access) return undefined;
  const identityProvider = needed("identity_provider").value;
  const who = `the identity provider ${JSON.stringify(identityProvider)}`;
  return { identityProvider, protocol: needed("protocol").value, access, who };
}

function accessFor(type: string, credentials: Credentials, needed: Needed): string | Grant | undefined {
  const grant = (form: Grant["form"], clientSecret: Setting | undefined): Grant => ({
    endpoint: endpointOf(type, credentials),
    form: { ...form, scope: credentials.openid_scope?.value ?? "openid profile" },
    clientId: needed("client_id").value,
    clientSecret: clientSecret?.value,
    tokenField: credentials.access_token_type?.value ?? "access_token",
  });
  switch (type) {
    case "v3oidcaccesstoken":
      return tokenIn(needed("access_token"));
    case "v3oidcclientcredentials":
      return grant({ grant_type: "client_credentials" }, needed("client_secret"));
    case "v3oidcpassword": {
      const form = { grant_type: "password", username: needed("user_name").value, password: needed("password").value };
      return grant(form, credentials.client_secret);
    }
    default:
      return undefined;
  }
}

function endpointOf(type: string, { access_token_endpoint, discovery_endpoint }: Credentials): Grant["endpoint"] {
  if (access_token_endpoint) return { token: urlIn(access_token_endpoint) };
  if (discovery_endpoint) return { discovery: urlIn(discovery_endpoint) };
  const complaint = "needs discovery_endpoint or access_token_endpoint, or OS_DISCOVERY_ENDPOINT.";
  throw new SettingError(`${type} ${complaint}`, "discovery_endpoint");
}

function urlIn(setting: Setting): URL {
  const url = parseHttpUrl(setting.value);
  if (!url) throw badSetting(setting, "is not an http:// or https:// URL.");
  return url;
}
