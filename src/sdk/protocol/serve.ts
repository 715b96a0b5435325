import { Console } from "node:console";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createSecureServer, type Http2SecureServer, type Http2Session } from "node:http2";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TLSSocket } from "node:tls";
import type { Log, Provider } from "../provider.ts";
import { selfSignedCertificate } from "./certificate.ts";
import { type Answerer, streamListener } from "./frames.ts";
import { preparedReply } from "./prepared.ts";
import type { Running } from "./running.ts";

const MAGIC_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
/** The shortest limit on a socket's path among the systems that have one. */
const MAX_SOCKET_PATH = 100;
const PARENT_CHECK_MS = 500;
/** The engine kills a provider that is still there 2 s after Shutdown. */
const SHUTDOWN_GRACE_MS = 1000;
/** In MB. Node's default of 10 would end the connection when several large values are in flight. */
const SESSION_MEMORY = 4096;

/** Runs a provider as a plugin of OpenTofu or Terraform, until the engine shuts it down or goes away. */
export function serve(provider: Provider): void {
  start(async () => provider).catch(fail);
}

/** For our own build, which stores prepared replies beside the program. `load` runs at the first other call. */
export function servePackaged(load: () => Promise<Provider>): void {
  const program = process.env.FREEHOLD_PACKAGING === "compiled" ? process.execPath : process.argv[1];
  start(load, dirname(program ?? "")).catch(fail);
}

function fail(error: unknown): void {
  process.stderr.write(`${error instanceof Error ? error.message : String(error)}\n`);
  process.exit(1);
}

async function start(load: () => Promise<Provider>, preparedFolder?: string): Promise<void> {
  const { env } = process;
  if (env.TF_PLUGIN_MAGIC_COOKIE !== MAGIC_COOKIE) {
    throw new Error("This program is a provider. OpenTofu or Terraform starts it; it does nothing by itself.");
  }
  if (!(env.PLUGIN_PROTOCOL_VERSIONS ?? "6").split(",").includes("6")) {
    throw new Error("This provider speaks plugin protocol 6, which needs OpenTofu, or Terraform 1.0 or later.");
  }
  if (!env.PLUGIN_CLIENT_CERT) {
    throw new Error("The engine sent no certificate, and this provider requires one. Unset TF_DISABLE_PLUGIN_TLS.");
  }

  // The first line on standard output must be the handshake.
  globalThis.console = new Console(process.stderr);
  let loading: Promise<Running> | undefined;
  const running = (): Promise<Running> =>
    (loading ??= Promise.all([import("./running.ts"), load()]).then(([{ run }, provider]) =>
      run(provider, { env, log }),
    ));
  const answer: Answerer = async (path, message) =>
    (preparedFolder && preparedReply(preparedFolder, path)) || (await running()).answer(path, message);
  guardProcess(async () => (await running()).stop());

  const { der, cert, key } = selfSignedCertificate();
  const engine = new X509Certificate(env.PLUGIN_CLIENT_CERT);
  const server = createSecureServer({
    cert,
    key,
    // The handshake proves that the peer holds its certificate's key, and below that certificate must be the engine's
    // very own. So no authority is needed, and naming one would make Node spend 50 ms on loading its own.
    ca: [],
    requestCert: true,
    rejectUnauthorized: false,
    maxSessionMemory: SESSION_MEMORY,
  });
  server.on("session", (connection) => {
    const isEngine = (connection.socket as TLSSocket).getPeerCertificate().raw?.equals(engine.raw);
    if (isEngine)
      connection.on(
        "stream",
        streamListener(answer, () => exitAfter(connection)),
      );
    else connection.destroy();
  });

  const address = await listen(server);
  process.stdout.write(`1|6|${address}|grpc|${der.toString("base64").replace(/=+$/, "")}\n`);
}

/** The answer to Shutdown may still be in a buffer, so the connection is closed in order first. */
function exitAfter(connection: Http2Session): void {
  const exit = (): never => process.exit(0);
  connection.close(exit);
  setTimeout(exit, SHUTDOWN_GRACE_MS);
}

function guardProcess(stop: () => void): void {
  // Ctrl-C reaches the whole process group. The engine then asks us to stop, and waits for the partial state.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", stop);
  // Dying would lose the ids of everything being created.
  process.on("uncaughtException", (error) => log("error", `Uncaught exception: ${String(error)}`));
  process.stderr.on("error", () => {});

  // A killed engine never asks us to shut down.
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.exit(1), PARENT_CHECK_MS).unref();
}

/** Returns the network and address for the handshake. */
async function listen(server: Http2SecureServer): Promise<string> {
  const path = socketPath();
  if (path) server.listen(path);
  else server.listen(0, "127.0.0.1");
  await once(server, "listening");
  return path ? `unix|${path}` : `tcp|127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Returns nothing where a Unix socket cannot be had. */
function socketPath(): string | undefined {
  const prefix = join(tmpdir(), "plugin-");
  const isTooLong = Buffer.byteLength(`${prefix}XXXXXX/socket`) > MAX_SOCKET_PATH;
  if (process.platform === "win32" || isTooLong || prefix.includes("|")) return undefined;
  try {
    const folder = mkdtempSync(prefix);
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    return join(folder, "socket");
  } catch {
    return undefined;
  }
}

const log: Log = (level, message) => {
  // The engine takes a line for plain text unless its timestamp has six fraction digits.
  const timestamp = new Date().toISOString().replace("Z", "000Z");
  process.stderr.write(`${JSON.stringify({ "@level": level, "@message": message, "@timestamp": timestamp })}\n`);
};
