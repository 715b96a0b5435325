import { isSimulated } from "../../../http/guards.ts";
import type { Environment } from "../../../http/message.ts";
import type { TlsSettings } from "../../../http/trust.ts";
import { isLoopback, parseHttpUrl } from "../../../http/url.ts";
import { type CloudEntry, configFolders, findCloud } from "./clouds-yaml.ts";
import { type Credentials, gatherCredentials } from "./credentials.ts";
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

/** What the arguments, the variables and the files come to. */
export interface Configuration {
  /** As written, less any credentials and query. */
  readonly authUrl: string;
  readonly credentials: Credentials;
  readonly region: string;
  readonly interface: string;
  readonly tls: TlsSettings;
  readonly maxRetries: number | undefined;
  readonly allowReauth: boolean;
  readonly delayedAuth: boolean;
  readonly noCacheHeader: boolean;
  readonly logging: boolean;
  /** The highest compute microversion to use. */
  readonly computeCeiling: string | undefined;
}

/** Resolves every setting. It reads files, and sends nothing. */
export async function configure(
  settings: Settings,
  host: Host,
  folders: readonly string[] = configFolders(host.env),
): Promise<Configuration> {
  const { env } = host;
  const given = (name: Parameters<typeof fromArgument>[1], variable: string) =>
    fromArgument(settings, name) ?? fromVariable(env, variable);

  const swauth = given("swauth", "OS_SWAUTH");
  if (swauth && booleanOf(swauth)) {
    throw badSetting(swauth, "asks for Swift's own login, which is not supported. Log in through Keystone.");
  }

  const region = given("region", "OS_REGION_NAME")?.value;
  const cloudName = given("cloud", "OS_CLOUD");
  const cloud = cloudName && (await findCloud(cloudName, region, host, folders));
  const credentials = gatherCredentials(settings, cloud, host);
  const authUrl = authUrlOf(credentials.auth_url, cloudName, env);

  const ca = given("cacert_file", "OS_CACERT") ?? cloud?.setting("cacert");
  const cert = given("cert", "OS_CERT") ?? cloud?.setting("cert");
  const key = given("key", "OS_KEY") ?? cloud?.setting("key");
  const certificates =
    (ca ?? cert ?? key) && (await (await import("./certificates.ts")).loadCertificates({ ca, cert, key }, env));
  const insecure = booleanOf(given("insecure", "OS_INSECURE")) ?? booleanOf(cloud?.setting("verify")) === false;

  return {
    authUrl,
    credentials,
    region: region ?? cloud?.setting("region_name")?.value ?? "",
    interface: interfaceOf(given("endpoint_type", "OS_ENDPOINT_TYPE"), cloud, host),
    tls: { ...certificates, insecure },
    maxRetries: maxRetriesOf(fromArgument(settings, "max_retries")),
    allowReauth: booleanOf(given("allow_reauth", "OS_ALLOW_REAUTH")) ?? true,
    delayedAuth: booleanOf(given("delayed_auth", "OS_DELAYED_AUTH")) ?? true,
    noCacheHeader: !settings.disable_no_cache_header,
    logging: settings.enable_logging === true || !/^(0|false|)$/i.test(env.OS_DEBUG ?? ""),
    computeCeiling: ceilingOf(fromVariable(env, "OS_COMPUTE_API_VERSION")),
  };
}

function authUrlOf(setting: Setting | undefined, cloud: Setting | undefined, env: Environment): string {
  if (!setting) {
    if (cloud) throw badSetting(cloud, `names the cloud ${JSON.stringify(cloud.value)}, which has no auth.auth_url.`);
    throw new SettingError("No cloud is configured. Set auth_url or cloud, or OS_AUTH_URL or OS_CLOUD.", "auth_url");
  }
  const url = parseHttpUrl(setting.value);
  if (!url) throw badSetting(setting, "is not an http:// or https:// URL, such as https://keystone.example.com/v3.");

  if (isSimulated(env)) {
    // A real cloud can be on loopback too, behind a tunnel.
    const simulator = env.OS_AUTH_URL ? parseHttpUrl(env.OS_AUTH_URL)?.origin : url.origin;
    if (!isLoopback(url) || url.origin !== simulator) {
      throw badSetting(
        setting,
        `points to ${url.origin}, but FREEHOLD_SIM allows only the simulator, which is on loopback and named by ` +
          "OS_AUTH_URL. Leave cloud and auth_url unset to use it.",
      );
    }
  }
  if (/\/v2(\.0)?\/*$/.test(url.pathname)) {
    throw badSetting(setting, "names Identity v2.0, which is not supported. End the URL in /v3.");
  }
  return `${url.origin}${url.pathname === "/" ? "" : url.pathname}`;
}

function interfaceOf(setting: Setting | undefined, cloud: CloudEntry | undefined, host: Host): string {
  const plain = (value: string) => value.trim().replace(/URL$/, "");
  if (setting) {
    if (["public", "internal", "admin"].includes(plain(setting.value))) return plain(setting.value);
    throw badSetting(setting, `must be public, internal or admin, not ${JSON.stringify(setting.value)}.`);
  }
  // The incumbent ignores these, and to honour them would move its users to other endpoints.
  const ignored =
    cloud?.setting("endpoint_type") ?? cloud?.setting("interface") ?? fromVariable(host.env, "OS_INTERFACE");
  if (ignored && plain(ignored.value) !== "public") {
    host.warn(
      "The interface setting is ignored",
      `${ignored.source} asks for the ${plain(ignored.value)} endpoints, but the public ones are used. ` +
        "Choose with endpoint_type or OS_ENDPOINT_TYPE.",
    );
  }
  return "public";
}

function maxRetriesOf(setting: Setting | undefined): number | undefined {
  if (setting && !/^\d+$/.test(setting.value)) throw badSetting(setting, "must be a whole number, 0 or more.");
  return setting && Number(setting.value);
}

function ceilingOf(setting: Setting | undefined): string | undefined {
  if (!setting) return undefined;
  const value = setting.value.trim();
  // Old RC files name only the major version, which 1.1 once was.
  if (["2", "1.1", "latest", "2.latest"].includes(value)) return undefined;
  if (/^2\.\d+$/.test(value)) return value;
  throw badSetting(setting, `must be a microversion such as 2.60, not ${JSON.stringify(setting.value)}.`);
}
