import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Injector } from "../../src/simulator/faults/injector.ts";

const LOOPBACK = "127.0.0.1";
const ORIGIN = /http:\/\/127\.0\.0\.1:(\d+)/g;
const HOP_BY_HOP = /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding)$/;

/**
 * Puts the simulator's injector in front of an OpenStack on loopback. Each port that the cloud names in a reply gets a
 * listener here, and the reply names that instead, so a client that starts at `authUrl` never leaves the proxy.
 */
export async function startProxy(realAuthUrl: string) {
  if (new URL(realAuthUrl).hostname !== LOOPBACK) throw new Error(`${realAuthUrl} is not on ${LOOPBACK}.`);
  const listeners = new Map();
  const realPorts = new Map<string, string>();
  const issued = new Set<string>();
  let expired = new Set<string>();
  const faults = new Injector({
    fetch: forward,
    expireTokens() {
      expired = new Set(issued);
    },
  });

  async function listen(realPort: string) {
    const answer = (request, { outgoing }) => faults.answer(request, outgoing);
    const server = createServer({ keepAliveTimeout: 0 }, getRequestListener(answer, { overrideGlobalObjects: false }));
    await once(server.listen(0, LOOPBACK), "listening");
    realPorts.set(String(server.address().port), realPort);
    return server;
  }

  async function proxied(text: string) {
    const origins = new Map();
    for (const [origin, port] of text.matchAll(ORIGIN)) {
      if (!listeners.has(port)) listeners.set(port, listen(port));
      origins.set(origin, `http://${LOOPBACK}:${(await listeners.get(port)).address().port}`);
    }
    return text.replace(ORIGIN, (origin) => origins.get(origin));
  }

  async function forward(request: Request) {
    const { port, pathname, search } = new URL(request.url);
    const headers = Object.fromEntries([...request.headers].filter(([name]) => !HOP_BY_HOP.test(name)));
    // The refusal of an expired token is then the cloud's own.
    if (expired.has(headers["x-auth-token"])) headers["x-auth-token"] = "expired";
    const target = { host: LOOPBACK, port: realPorts.get(port), path: pathname + search, agent: false };
    const sent = Buffer.from(await request.arrayBuffer());
    const [reply] = await once(httpRequest({ ...target, method: request.method, headers }).end(sent), "response");
    const received = Buffer.concat(await reply.toArray());

    const kept = new Headers(Object.entries(reply.headers).filter(([name]) => !HOP_BY_HOP.test(name)));
    if (kept.has("x-subject-token")) issued.add(kept.get("x-subject-token"));
    if (kept.has("location")) kept.set("location", await proxied(kept.get("location")));
    const body = kept.get("content-type")?.includes("json") ? await proxied(received.toString()) : received;
    return new Response(body.length > 0 ? body : null, { status: reply.statusCode, headers: kept });
  }

  return {
    authUrl: await proxied(realAuthUrl),
    faults,
    async close() {
      faults.close();
      for (const server of await Promise.all(listeners.values())) server.close().closeAllConnections();
    },
  };
}
