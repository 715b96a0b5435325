import type { Environment } from "../../../http/message.ts";

/** The provider's arguments. Null and "" mean unset. */
export interface Settings {
  readonly access_token?: string | null;
  readonly access_token_endpoint?: string | null;
  readonly access_token_type?: string | null;
  readonly allow_reauth?: boolean | null;
  readonly application_credential_id?: string | null;
  readonly application_credential_name?: string | null;
  readonly application_credential_secret?: string | null;
  readonly auth_type?: string | null;
  readonly auth_url?: string | null;
  readonly cacert_file?: string | null;
  readonly cert?: string | null;
  readonly client_id?: string | null;
  readonly client_secret?: string | null;
  readonly cloud?: string | null;
  readonly default_domain?: string | null;
  readonly delayed_auth?: boolean | null;
  readonly disable_no_cache_header?: boolean | null;
  readonly discovery_endpoint?: string | null;
  readonly domain_id?: string | null;
  readonly domain_name?: string | null;
  readonly enable_logging?: boolean | null;
  readonly endpoint_overrides?: Readonly<Record<string, string | null | undefined>> | null;
  readonly endpoint_type?: string | null;
  readonly identity_provider?: string | null;
  readonly insecure?: boolean | null;
  readonly key?: string | null;
  readonly max_retries?: number | null;
  readonly openid_scope?: string | null;
  readonly passcode?: string | null;
  readonly password?: string | null;
  readonly project_domain_id?: string | null;
  readonly project_domain_name?: string | null;
  readonly protocol?: string | null;
  readonly region?: string | null;
  readonly swauth?: boolean | null;
  readonly system_scope?: boolean | null;
  readonly tenant_id?: string | null;
  readonly tenant_name?: string | null;
  readonly token?: string | null;
  readonly totp_secret?: string | null;
  readonly use_octavia?: boolean | null;
  readonly user_domain_id?: string | null;
  readonly user_domain_name?: string | null;
  readonly user_id?: string | null;
  readonly user_name?: string | null;
}

/** What the client takes from the process around it. */
export interface Host {
  readonly env: Environment;
  log(level: "debug" | "info" | "warn", message: string): void;
  /** Shows the user a warning. Called only during `connect`. */
  warn(summary: string, detail: string): void;
  readonly userAgent: string;
}

/** A bad provider argument, variable or file. */
export class SettingError extends Error {
  /** The provider argument at fault, if one is. */
  readonly argument: string | undefined;

  constructor(message: string, argument?: string) {
    super(message);
    this.argument = argument;
  }
}

/** A value, with where the user wrote it. */
export interface Setting {
  readonly value: string;
  /** For messages: "auth_url", "OS_AUTH_URL" or "auth_url in /etc/openstack/clouds.yaml". */
  readonly source: string;
  readonly origin: "argument" | "file" | "variable";
}

export function fromArgument(
  settings: Settings,
  name: Exclude<keyof Settings, "endpoint_overrides">,
): Setting | undefined {
  const value = String(settings[name] ?? "");
  return value === "" ? undefined : { value, source: name, origin: "argument" };
}

/** The first of the variables that is set. */
export function fromVariable(env: Environment, ...names: readonly string[]): Setting | undefined {
  for (const source of names) {
    const value = env[source];
    if (value) return { value, source, origin: "variable" };
  }
  return undefined;
}

/** `complaint` follows the setting's name: "is not a URL." */
export function badSetting(setting: Setting, complaint: string): SettingError {
  return new SettingError(`${setting.source} ${complaint}`, setting.origin === "argument" ? setting.source : undefined);
}

/** Accepts the spellings of both Go and YAML 1.1. */
export function booleanOf(setting: Setting | undefined): boolean | undefined {
  if (!setting) return undefined;
  if (/^(1|t|true|y|yes|on)$/i.test(setting.value.trim())) return true;
  if (/^(0|f|false|n|no|off)$/i.test(setting.value.trim())) return false;
  throw badSetting(setting, `must be true or false, not ${JSON.stringify(setting.value)}.`);
}

export function homeOf(env: Environment): string | undefined {
  return env.HOME || env.USERPROFILE || undefined;
}

/** A token goes in a header, where it must be one printable word. */
export function tokenIn(setting: Setting): string {
  const token = setting.value.trim();
  if (!/^[!-~]+$/.test(token)) throw badSetting(setting, "is not a token: it has spaces or unprintable characters.");
  return token;
}
