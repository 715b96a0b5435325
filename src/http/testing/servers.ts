import { once, setMaxListeners } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net, { type AddressInfo, type LookupFunction } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export interface Seen {
  readonly method: string;
  readonly url: string;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: string;
  /** Tells connections apart. */
  readonly clientPort: number | undefined;
}

export interface TestServer {
  readonly url: string;
  readonly port: number;
  /** The requests that arrived whole. */
  readonly seen: Seen[];
  readonly server: http.Server;
}

export const never: AbortSignal = new AbortController().signal;
setMaxListeners(0, never);

/** Sends every name to this machine, so that tests can use hosts that are not loopback by their spelling. */
export const lookup: LookupFunction = (_name, options, done) => {
  setImmediate(() => (options.all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4)));
};

/** Listens on loopback until the test ends. */
export async function listen(server: net.Server): Promise<number> {
  const sockets: net.Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => undefined)));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

export async function serve(
  handle: (response: http.ServerResponse, request: Seen, count: number) => unknown,
  tls?: https.ServerOptions,
): Promise<TestServer> {
  const seen: Seen[] = [];
  const server = tls ? https.createServer(tls) : http.createServer();
  server.keepAliveTimeout = 0;
  server.on("request", (incoming: http.IncomingMessage, response: http.ServerResponse) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", () => {
      const { method = "", url = "", headers, socket } = incoming;
      const request = { method, url, headers, body: Buffer.concat(chunks).toString(), clientPort: socket.remotePort };
      handle(response, request, seen.push(request));
    });
  });
  const port = await listen(server);
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${port}`, port, seen, server };
}

/** A proxy that wants `login` ("user:password"), and reaches nothing but `target`, whatever it is asked for. */
export async function serveProxy(
  target: TestServer,
  login: string,
  tls?: https.ServerOptions,
): Promise<TestServer & { readonly tunnels: string[] }> {
  const isAllowed = (headers: http.IncomingHttpHeaders) =>
    headers["proxy-authorization"] === `Basic ${Buffer.from(login).toString("base64")}`;
  const proxy = await serve((response, { headers }) => response.writeHead(isAllowed(headers) ? 200 : 407).end(), tls);
  const tunnels: string[] = [];
  proxy.server.on("connect", (request: http.IncomingMessage, client: net.Socket) => {
    client.on("error", () => undefined);
    if (!isAllowed(request.headers)) return client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    tunnels.push(request.url ?? "");
    client.write("HTTP/1.1 200 Connection established\r\n\r\n");
    return splice(client, target);
  });
  return { ...proxy, tunnels };
}

export function splice(client: net.Socket, target: TestServer): void {
  const upstream = net.connect(target.port, "127.0.0.1").on("error", () => client.destroy());
  client.on("close", () => upstream.destroy());
  client.pipe(upstream).pipe(client);
}

/** A temporary folder with these files, removed when the test ends. */
export function folderWith(files: Readonly<Record<string, string | Buffer>> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "freehold-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The error of a promise that must fail, checked to be none of the kinds that mark a bug. */
export async function failureOf(promise: Promise<unknown>): Promise<Error> {
  const error = await promise.then(
    () => undefined,
    (reason: unknown) => reason,
  );
  if (!(error instanceof Error)) throw new Error("Expected a failure");
  if ([TypeError, RangeError, SyntaxError, URIError].some((kind) => error instanceof kind)) throw error;
  return error;
}
