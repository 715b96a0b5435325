import { BlockList, isIP } from "node:net";
import type { Environment } from "./message.ts";
import { hostOf, isLoopback } from "./url.ts";

const schemes = ["http:", "https:", "socks5:", "socks5h:"];

/** The proxy for a URL, by the rules of Go's `http.ProxyFromEnvironment`. Loopback is never proxied. */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const upper = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const variable = env[upper] ? upper : upper.toLowerCase();
  const value = env[variable]?.trim();
  if (!value || isLoopback(url)) return undefined;

  const exceptions = (env.NO_PROXY || env.no_proxy || "").toLowerCase().split(",");
  if (exceptions.some((exception) => matches(exception.trim(), url))) return undefined;

  const text = value.includes("://") ? value : `http://${value}`;
  const proxy = URL.canParse(text) ? new URL(text) : undefined;
  if (
    !proxy?.hostname ||
    !schemes.includes(proxy.protocol) ||
    `${proxy.pathname}${proxy.search}${proxy.hash}`.includes("@")
  ) {
    throw new Error(
      `${variable} is not an http://, https:// or socks5:// URL. Special characters in its password must be percent-encoded.`,
    );
  }
  return proxy;
}

export function portOf(url: URL): number {
  if (url.port) return Number(url.port);
  if (url.protocol.startsWith("socks")) return 1080;
  return url.protocol === "https:" ? 443 : 80;
}

function matches(exception: string, url: URL): boolean {
  if (exception === "*") return true;
  const host = hostOf(url);

  const [, network, prefix] = /^(.+)\/(\d{1,3})$/.exec(exception) ?? [];
  if (network) return isWithin(host, network, Number(prefix));
  if (isIP(exception)) return isWithin(host, exception);

  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(exception) ?? [];
  const name = bracketed ?? plain;
  if (!name || (port && Number(port) !== portOf(url))) return false;
  if (isIP(name)) return isWithin(host, name);
  if (isIP(host)) return false;

  // "example.com" covers itself and its subdomains; ".example.com" and "*.example.com" only the subdomains.
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isWithin(host: string, network: string, prefix?: number): boolean {
  const family = isIP(network);
  const bits = family === 4 ? 32 : 128;
  if (family === 0 || isIP(host) !== family || (prefix ?? bits) > bits) return false;
  const type = family === 4 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(network, prefix ?? bits, type);
  return list.check(host, type);
}
