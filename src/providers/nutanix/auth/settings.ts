import { isIPv6 } from "node:net";
import type { Environment, Headers } from "../../../http/message.ts";
import { basicAuthorization, isLoopback, parseHttpUrl } from "../../../http/url.ts";
import { ArgumentError, type Values } from "../../../sdk/index.ts";
import type { Settings } from "../client/index.ts";
import type { schema } from "./schema.ts";

type Arguments = Values<typeof schema>;
type Name = keyof Arguments;

const DEFAULT_PORT = "9440";
const HEADER_VARIABLE = "NUTANIX_HEADER_";

/** The provider's block goes before the `NUTANIX_*` variables. */
export function resolveSettings(written: Arguments, env: Environment): Settings {
  const text = (name: Name): string => String(written[name] ?? "") || (env[variableOf(name)] ?? "");
  const flag = (name: Name): boolean => {
    if (/^(1|t|true)$/i.test(text(name))) return true;
    if (/^(0|f|false|)$/i.test(text(name))) return false;
    throw bad(name, "must be true or false");
  };
  const proxy = text("proxy_url");
  if (!/^\d*$/.test(text("wait_timeout"))) throw bad("wait_timeout", "must be a whole number of minutes");
  return {
    origin: originOf(text("endpoint").trim(), text("port").trim()),
    credentials: credentialsOf(text("api_key").trim(), text("username"), text("password")),
    useCookie: flag("session_auth"),
    insecure: flag("insecure"),
    taskMinutes: Number(text("wait_timeout")) || undefined,
    headers: headersOf(written.custom_headers ?? {}, env),
    env: proxy ? { ...env, HTTPS_PROXY: proxy, https_proxy: proxy, NO_PROXY: "", no_proxy: "" } : env,
  };
}

function variableOf(name: Name): string {
  return `NUTANIX_${name.toUpperCase()}`;
}

function bad(name: Name, complaint: string): Error {
  return new ArgumentError(name, `${name}, or ${variableOf(name)}, ${complaint}.`);
}

function originOf(endpoint: string, port: string): string {
  if (!endpoint) throw bad("endpoint", "must name a Prism Central");
  const host = isIPv6(endpoint) ? `[${endpoint}]` : endpoint;
  const url = parseHttpUrl(host.includes("://") ? host : `https://${host}`);
  if (!url || url.username || url.pathname !== "/") throw bad("endpoint", "must be a host name or an address");
  // Only the simulator speaks plain HTTP.
  if (url.protocol === "http:" && !isLoopback(url)) throw bad("endpoint", "must not send the login over plain HTTP");
  if (port && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65535)) {
    throw bad("port", "must be a number from 1 to 65535");
  }
  if (!/:\d+\/?$/.test(host)) url.port = port || DEFAULT_PORT;
  return url.origin;
}

function credentialsOf(key: string, username: string, password: string): Headers {
  if (key) return { "x-ntnx-api-key": key };
  if (!username || !password) throw bad(username ? "password" : "username", "must be set, unless api_key is");
  return { authorization: basicAuthorization({ username, password }) };
}

function headersOf(custom: Readonly<Record<string, string>>, env: Environment): Headers {
  const inherited = Object.entries(env)
    .filter(([name]) => name.startsWith(HEADER_VARIABLE))
    .map(([name, value = ""]) => [name.slice(HEADER_VARIABLE.length).replaceAll("_", "-"), value] as const);
  const all = [...inherited, ...Object.entries(custom)];
  for (const [name, value] of all) {
    if (/^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~]*$/.test(value)) continue;
    throw new ArgumentError(
      "custom_headers",
      `The header ${JSON.stringify(name)} holds a character that HTTP forbids.`,
    );
  }
  return Object.fromEntries(all.map(([name, value]) => [name.toLowerCase(), value]));
}
