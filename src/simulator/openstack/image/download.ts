import { get, type IncomingMessage } from "node:http";

const MAX_REDIRECTS = 5;
const IDLE_TIMEOUT_MS = 60_000;

/** The URL, if it is plain HTTP to this machine. No name is resolved, so none can lead elsewhere. */
export function loopbackUrl(text: string, base?: URL): URL | undefined {
  if (!URL.canParse(text, base?.href)) return undefined;
  const url = new URL(text, base);
  if (url.hostname === "localhost") url.hostname = "127.0.0.1";
  return url.protocol === "http:" && /^(127(\.\d+){3}|\[::1\])$/.test(url.hostname) ? url : undefined;
}

/** The data at a URL from `loopbackUrl`. Redirects are followed only to other such URLs. */
export async function download(url: URL, signal: AbortSignal, redirects = 0): Promise<AsyncIterable<Uint8Array>> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    // An agent of its own ignores any proxy that the process is set up with.
    const request = get(url, { agent: false, signal, timeout: IDLE_TIMEOUT_MS }, resolve);
    request.on("error", reject).on("timeout", () => request.destroy(new Error("The download stalled.")));
  });
  if (response.statusCode === 200) return response;
  response.destroy();
  const { location } = response.headers;
  const next = location && redirects < MAX_REDIRECTS ? loopbackUrl(location, url) : undefined;
  if (!next) throw new Error(`The download was answered with status ${response.statusCode}.`);
  return download(next, signal, redirects + 1);
}
