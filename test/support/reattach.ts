import { once } from "node:events";
import { createServer } from "node:http2";
import { grpcHandler } from "../../src/sdk/protocol/grpc.ts";
import { createService } from "../../src/sdk/protocol/service.ts";
import { Session } from "../../src/sdk/runtime/session.ts";

/**
 * Serves a provider from this process, so that an engine command needs no build, no `init` and no provider start.
 * Each of the engine's connections is a provider of its own, as each plugin process would be.
 */
export async function reattach(provider, address: string, env: Record<string, string | undefined> = {}) {
  const connections = new Set();
  const server = createServer({ maxSessionMemory: 4096 });
  server.on("session", (connection) => {
    const session = new Session(provider, { env, log: () => {} });
    connections.add(connection);
    connection.on(
      "stream",
      grpcHandler(createService(session), () => {}),
    );
    connection.on("error", () => {});
    connection.on("close", () => {
      connections.delete(connection);
      session.stop();
      session.close();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const Addr = { Network: "tcp", String: `127.0.0.1:${server.address().port}` };
  const plugin = { Protocol: "grpc", ProtocolVersion: 6, Pid: process.pid, Test: true, Addr };
  return {
    env: { TF_REATTACH_PROVIDERS: JSON.stringify({ [address]: plugin }) },
    close() {
      for (const connection of connections) connection.destroy();
      server.close();
    },
  };
}
