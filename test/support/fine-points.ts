import { onTestFinished } from "vitest";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { drive } from "./driver.ts";
import { onLab, useTarget } from "./target.ts";

const FORWARDED = "x-test-forwarded";

/**
 * A cloud for one file's in-process tests. Types are written without `openstack_`, and requests as "METHOD /path".
 * On the simulator nothing is repeated, unless `settings` say so, so that an injected failure stands at once.
 * What a test makes, and the faults that it injects, are undone when it ends, last first.
 */
export function useCloud(options = {}, settings = onLab ? {} : { max_retries: 0 }) {
  const target = useTarget(options);

  function userOf(env: () => Record<string, string>) {
    let connection: ReturnType<typeof drive>;
    const connect = () => (connection ??= drive(openstack, env(), settings));
    /** A resource that is not in state yet, and that nothing cleans up. */
    const blank = async (type: string) => (await connect()).resource(`openstack_${type}`);
    /** The same, destroyed when the test ends. */
    async function resource(type: string) {
      const driven = await blank(type);
      onTestFinished(async () => {
        if (await driven.refresh()) await driven.destroy();
      });
      return driven;
    }
    return {
      blank,
      resource,
      async make(type: string, config = {}) {
        const driven = await resource(type);
        await driven.apply(config);
        return driven;
      },
      data: async (type: string, config = {}) => (await connect()).data(`openstack_${type}`, config),
    };
  }

  const labelOf = (request: Request) => `${request.method} ${new URL(request.url).pathname}`;

  /** Simulator only. Returns a function that ends the fault early. */
  function intercept(pattern: RegExp, handler: (request: Request) => unknown) {
    const stop = target.simulator.intercept((request) =>
      pattern.test(labelOf(request)) && !request.headers.has(FORWARDED) ? handler(request) : undefined,
    );
    onTestFinished(stop);
    return stop;
  }

  /** Simulator only. Edits in place the JSON of requests before the simulator sees them, and of its successful replies. */
  function rewrite(pattern: RegExp, edits: { request?(body): unknown; reply?(body): unknown }) {
    const edited = (text: string, edit) => {
      if (!text || !edit) return text || undefined;
      const body = JSON.parse(text);
      edit(body);
      return JSON.stringify(body);
    };
    const without = (headers: Headers) =>
      [...headers].filter(([name]) => !/^(content-length|connection|host|transfer-encoding)$/.test(name));
    return intercept(pattern, async (request) => {
      const reply = await fetch(request.url, {
        method: request.method,
        headers: [...without(request.headers), [FORWARDED, "1"]],
        body: edited(await request.text(), edits.request),
      });
      const body = edited(await reply.text(), reply.ok && edits.reply);
      return new Response(body, { status: reply.status, headers: without(reply.headers) });
    });
  }

  return {
    target,
    ...userOf(() => target.env),
    admin: userOf(() => target.adminEnv),
    intercept,
    rewrite,

    /** Simulator only. The requests other than reads and logins that `work` causes. */
    async writesOf(work: () => Promise<unknown>) {
      const start = target.simulator.requests.length;
      await work();
      return target.simulator.requests
        .slice(start)
        .filter(({ method, service }) => method !== "GET" && method !== "HEAD" && service !== "identity")
        .map(({ method, path }) => `${method} ${path}`);
    },

    /** Destroys a copy of a resource that stays in use: until a timeout on the lab, else until Ctrl-C at the second try. */
    async destroyInVain({ typeName, state }) {
      const provider = await drive(openstack, target.env);
      const copy = provider.resource(typeName);
      await copy.inherit({ ...state, timeouts: onLab ? { delete: "10s" } : null });
      let tries = 0;
      const stop = onLab ? undefined : intercept(/^(PUT|DELETE)/, () => void (++tries > 1 && provider.session.stop()));
      await copy.destroy().finally(stop);
    },
  };
}

/** A reply as Neutron words its refusals. */
export function neutronRefusal(status: number, type: string, message: string) {
  return Response.json({ NeutronError: { type, message, detail: "" } }, { status });
}
