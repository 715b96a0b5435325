import { once } from "node:events";
import http from "node:http";
import net, { type LookupFunction, type Socket } from "node:net";
import tls from "node:tls";
import { explain, TransportError } from "./errors.ts";
import type { Environment, Headers } from "./message.ts";
import { portOf } from "./proxy.ts";
import { secureContextFor, type TlsSettings } from "./trust.ts";
import { basicAuthorization, credentialsOf, hostOf } from "./url.ts";

/** Whether requests go to the proxy itself, with the whole URL as their path, and not through a tunnel. */
export function isForwarded(url: URL, proxy: URL): boolean {
  return url.protocol === "http:" && proxy.protocol.startsWith("http");
}

export function proxyHeaders(proxy: URL): Headers {
  const credentials = credentialsOf(proxy);
  return credentials ? { "proxy-authorization": basicAuthorization(credentials) } : {};
}

/** Opens connections. A socket is handed over only when its tunnel and its TLS handshake are complete. */
export class Dialer {
  readonly #tls: TlsSettings;
  readonly #env: Environment;
  readonly #lookup: LookupFunction | undefined;
  readonly #sessions = new Map<string, Buffer>();
  #context: tls.SecureContext | undefined;

  constructor(settings: TlsSettings, env: Environment, lookup?: LookupFunction) {
    this.#tls = settings;
    this.#env = env;
    this.#lookup = lookup;
  }

  async dial(url: URL, proxy: URL | undefined, signal: AbortSignal): Promise<Socket> {
    const socket = proxy ? await this.#through(proxy, url, signal) : await this.#connect(url, signal);
    return url.protocol === "https:" ? this.#secure(socket, url, signal) : socket;
  }

  #connect(url: URL, signal: AbortSignal): Promise<Socket> {
    const socket = net.connect({
      host: hostOf(url),
      port: portOf(url),
      lookup: this.#lookup,
      noDelay: true,
      // Node's quarter of a second gives up on each address of a distant cloud before it can answer.
      autoSelectFamilyAttemptTimeout: 2000,
    });
    return ready(socket, "connect", signal);
  }

  #secure(plain: Socket, url: URL, signal: AbortSignal): Promise<Socket> {
    const host = hostOf(url);
    this.#context ??= secureContextFor(this.#tls, this.#env);
    const socket = tls.connect({
      socket: plain,
      host,
      servername: net.isIP(host) ? undefined : host,
      secureContext: this.#context,
      rejectUnauthorized: !this.#tls.insecure,
      session: this.#sessions.get(url.origin),
    });
    // Node reports a session only once the peer has been verified, so resuming one skips no check.
    socket.on("session", (session) => this.#sessions.set(url.origin, session));
    socket.once("error", () => this.#sessions.delete(url.origin));
    return ready(socket, "secureConnect", signal);
  }

  async #through(proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> {
    const socket = await this.dial(proxy, undefined, signal);
    if (isForwarded(url, proxy)) return socket;

    const hangUp = () => socket.destroy();
    signal.addEventListener("abort", hangUp);
    try {
      await (proxy.protocol.startsWith("socks") ? socksTunnel : httpTunnel)(socket, proxy, url);
      return socket;
    } catch (error) {
      hangUp();
      throw error;
    } finally {
      signal.removeEventListener("abort", hangUp);
    }
  }
}

async function ready(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  // An error between two owners of the socket must not end the process. The next owner sees it closed.
  socket.on("error", () => undefined);
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function httpTunnel(socket: Socket, proxy: URL, url: URL): Promise<void> {
  const target = `${url.hostname}:${portOf(url)}`;
  const request = http.request({
    method: "CONNECT",
    path: target,
    headers: { host: target, connection: "keep-alive", ...proxyHeaders(proxy) },
    createConnection: () => socket,
  });
  const [response] = (await once(request.end(), "connect")) as [http.IncomingMessage];
  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) return;
  const advice = status === 407 ? "; check the user name and password in the proxy's URL" : "";
  const kind = [502, 503, 504].includes(status) ? "transient" : "final";
  throw new TransportError(`the proxy refused the tunnel with status ${status}${advice}`, kind, false);
}

async function socksTunnel(socket: Socket, proxy: URL, url: URL): Promise<void> {
  const { SocksClient } = await import("socks");
  const credentials = credentialsOf(proxy);
  await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    destination: { host: hostOf(url), port: portOf(url) },
    proxy: {
      type: 5,
      host: hostOf(proxy),
      port: portOf(proxy),
      userId: credentials?.username,
      password: credentials?.password,
    },
  }).catch((error: Error) => {
    // The library's own error holds the proxy's password.
    throw explain(error, false);
  });
}
