import { spawn } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:http2";
import { createInterface } from "node:readline";
import { connect as connectTls } from "node:tls";
import { onTestFinished } from "vitest";
import { selfSignedCertificate } from "../../src/sdk/protocol/certificate.ts";

export const SCHEMA = "/tfplugin6.Provider/GetProviderSchema";
const EMPTY_MESSAGE = Buffer.alloc(5);
const engine = selfSignedCertificate();

/** Starts a provider with the variables that an engine would set. */
export function launchPlugin([command, ...args], env = {}, options = {}) {
  const child = spawn(command, args, {
    ...options,
    env: {
      PATH: process.env.PATH,
      TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
      PLUGIN_PROTOCOL_VERSIONS: "5,6",
      PLUGIN_CLIENT_CERT: engine.cert,
      ...env,
    },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
  return { child, output, closed: once(child, "close") };
}

/** Waits for the handshake of what `launchPlugin` gave. */
export async function connectPlugin(launched) {
  const [line] = await once(createInterface(launched.child.stdout), "line");
  const [, , network, address, , certificate] = line.split("|");
  const target = network === "unix" ? { path: address } : { host: "127.0.0.1", port: Number(address.split(":")[1]) };
  const ca = new X509Certificate(Buffer.from(certificate, "base64")).toString();

  /** Resolves to the gRPC status, or to "refused" if none came. */
  async function call(path: string, { client = engine, frame = EMPTY_MESSAGE } = {}) {
    const options = {
      ...target,
      ca,
      cert: client.cert,
      key: client.key,
      servername: "localhost",
      ALPNProtocols: ["h2"],
    };
    const connection = connect("https://localhost", { createConnection: () => connectTls(options) });
    const stream = connection.on("error", () => {}).request({ ":method": "POST", ":path": path });
    let status = "refused";
    for (const event of ["response", "trailers"]) stream.on(event, (headers) => (status = headers["grpc-status"]));
    await new Promise((resolve) => stream.on("error", resolve).on("close", resolve).resume().end(frame));
    connection.destroy();
    return status;
  }
  return { ...launched, line, address, call };
}
