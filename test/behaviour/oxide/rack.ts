import { onTestFinished } from "vitest";
import { oxideWith } from "../../../src/providers/oxide/provider.ts";
import { drive } from "../../support/driver.ts";
import { useOxide } from "../../support/oxide.ts";

const FORWARDED = "x-test-forwarded";

/** The provider with next to no pause between retries, so that a lasting fault ends quickly. */
export const hastyOxide = oxideWith({ retryMs: 1 });

/** A simulated rack for one file's in-process tests. Types are written without `oxide_`, requests as "METHOD /path". */
export function useRack(options = {}) {
  const target = useOxide(options);
  const connect = (env = {}) => drive(hastyOxide, { ...target.env, ...env });
  const blank = async (type: string) => (await connect()).resource(`oxide_${type}`);

  /** Lasts for one test. `forward` lets the simulator carry the request out. */
  function intercept(pattern: RegExp, handler: (forward: () => Promise<Response>, request: Request) => unknown) {
    const stop = target.simulator.intercept((request) => {
      if (!pattern.test(`${request.method} ${new URL(request.url).pathname}`) || request.headers.has(FORWARDED)) return;
      const headers = [...request.headers].filter(([name]) => /^(authorization|api-version|content-type)$/.test(name));
      const forward = async () =>
        fetch(request.url, {
          method: request.method,
          headers: [...headers, [FORWARDED, "1"]],
          body: (await request.text()) || undefined,
        });
      return handler(forward, request);
    });
    onTestFinished(stop);
    return stop;
  }

  return {
    target,
    connect,
    blank,
    intercept,
    demo: async () => (await target.api.get("projects/demo")).id,
    async make(type: string, config) {
      const driven = await blank(type);
      await driven.apply(config);
      return driven;
    },
  };
}

export const gatewayTimeout = () => new Response("<html>Gateway Timeout</html>", { status: 504 });

export function refusal(status: number, error_code: string, message: string) {
  return Response.json({ error_code, message, request_id: "request-1" }, { status });
}

export function firewallRule(changes = {}) {
  const targets = [{ type: "vpc", value: "default" }];
  return {
    description: "",
    action: "allow",
    direction: "inbound",
    priority: 1,
    status: "enabled",
    targets,
    filters: {},
    ...changes,
  };
}
