import { once } from "node:events";
import { createServer } from "node:http";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { startSimulator } from "../../../src/simulator/index.ts";
import { drive } from "../../support/driver.ts";
import { login } from "../../support/target.ts";

const FORWARDED = "x-test-forwarded";
const HOP_HEADERS = /^(content-length|connection|host|transfer-encoding|expect)$/;

export const MARKER = /freehold-creating/;

/** The shortest pause before a look follows a 500. */
export const failure = () => new Response("Internal Server Error", { status: 500 });

/** A simulator for one test. Looks and repeats pause, so these tests run side by side. */
export async function ownCloud({ onTestFinished }, env = {}) {
  const simulator = await startSimulator({ openstack: { retiredApis: true } });
  onTestFinished(() => simulator.close());
  const connect = (more = {}, settings = {}) => drive(openstack, { ...simulator.env, ...env, ...more }, settings);
  const provider = await connect();
  const blank = (type: string) => provider.resource(`openstack_${type}`);

  async function make(type: string, config = {}) {
    const resource = blank(type);
    await resource.apply(config);
    return resource;
  }

  /** `handler` gets "METHOD /path", the body, and a function that lets the simulator have the request. */
  function intercept(pattern: RegExp, handler) {
    return simulator.intercept(async (request) => {
      const line = `${request.method} ${new URL(request.url).pathname}`;
      if (!pattern.test(line) || line.includes("/auth/") || request.headers.has(FORWARDED)) return undefined;
      const bytes = Buffer.from(request.body ? await request.clone().arrayBuffer() : new ArrayBuffer(0));
      const kept = (headers: Headers) => [...headers].filter(([name]) => !HOP_HEADERS.test(name));
      async function forward() {
        const headers = [...kept(request.headers), [FORWARDED, "1"]];
        const reply = await fetch(request.url, { method: request.method, headers, body: bytes.length ? bytes : null });
        const body = await reply.arrayBuffer();
        return new Response(body.byteLength ? body : null, { status: reply.status, headers: kept(reply.headers) });
      }
      return handler({ line, body: String(bytes), forward });
    });
  }

  return {
    simulator,
    provider,
    api: await login(simulator.env),
    connect,
    blank,
    make,
    intercept,
    idOf: async (type: string, config = {}) => (await make(type, config)).state.id,

    /** Carries out the next matching requests, and loses their replies. */
    lose(pattern: RegExp, count = 1) {
      let left = count;
      const stop = intercept(pattern, async ({ forward }) => {
        if (--left === 0) stop();
        await forward();
        return failure();
      });
    },

    async serve(text: string) {
      const server = createServer((_, response) => response.end(text));
      await once(server.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void server.close().closeAllConnections());
      return `http://127.0.0.1:${server.address().port}/disk`;
    },
  };
}
