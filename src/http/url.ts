import { isIPv4 } from "node:net";

/** A URL's host as sockets want it: an IPv6 address loses its brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** Decided by spelling alone, so that nothing is looked up. `URL` has already normalised addresses. */
export function isLoopback(url: URL): boolean {
  const host = hostOf(url);
  if (isIPv4(host)) return host.startsWith("127.");
  return host === "localhost" || host === "::1" || /^::ffff:7f[0-9a-f]{2}:[0-9a-f]{1,4}$/.test(host);
}

/** An absolute HTTP or HTTPS URL, or `undefined`. */
export function parseHttpUrl(text: string, base?: URL): URL | undefined {
  if (!URL.canParse(text, base?.href)) return undefined;
  const url = new URL(text, base);
  return url.protocol === "http:" || url.protocol === "https:" ? url : undefined;
}

/** The user name and password in a URL, decoded. */
export function credentialsOf(url: URL): { username: string; password: string } | undefined {
  if (!url.username && !url.password) return undefined;
  const decode = (text: string) => {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  };
  return { username: decode(url.username), password: decode(url.password) };
}

export function basicAuthorization(credentials: { username: string; password: string }): string {
  return `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString("base64")}`;
}
