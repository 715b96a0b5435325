import Oxide from "@oxide/api";
import { beforeAll, beforeEach, expect, vi } from "vitest";
import { RealClock } from "../../../src/simulator/core/clock.ts";
import { useOxideSimulator } from "../../support/oxide-simulator.ts";

export const GIB = 2 ** 30;

export const named = (name: string, fields = {}) => ({ name, description: "", ...fields });
export const names = (page) => page.items.map(({ name }) => name);

export function diskOf(name: string, diskSource = { type: "blank", blockSize: 512 }, size = GIB) {
  return named(name, { size, diskBackend: { type: "distributed", diskSource } });
}

/** The data of a call that must succeed. */
export async function ok(call) {
  const result = await call;
  expect(result.type, JSON.stringify(result.data ?? result.error?.message)).toBe("success");
  return result.data;
}

/** `code` is undefined for a body or parameter that the server cannot parse. */
export async function refused(call, status: number, code: string | undefined, message = "") {
  const { response, data } = await call;
  expect([response.status, data?.errorCode, data?.message]).toEqual([status, code, expect.stringContaining(message)]);
  expect(data.requestId).toBe(response.headers.get("x-request-id"));
}

export const invalid = (call, message: string) => refused(call, 400, "InvalidRequest", message);

/** The vendor's client on a simulator whose traffic is validated, with a new project for each test. */
export function useRack(options = {}) {
  const target = useOxideSimulator(options);
  let projects = 0;
  const rack = {
    target,
    api: undefined,
    /** Names the test's project. */
    query: {},
    create: (method: string, body: object, query = rack.query) => rack.api[method]({ query, body }),
    instanceCreate: (name: string, fields = {}) =>
      rack.create("instanceCreate", named(name, { hostname: name, ncpus: 1, memory: GIB, start: false, ...fields })),
    /** A stopped instance, with the `path` that names it. */
    async instance(name: string, fields = {}) {
      const instance = await ok(rack.instanceCreate(name, fields));
      return { ...instance, path: { instance: instance.id } };
    },
    reaches: ({ path }, state: string) =>
      vi.waitUntil(async () => (await ok(rack.api.instanceView({ path }))).runState === state, {
        timeout: 30_000,
        interval: 10,
      }),
    async start(instance) {
      await ok(rack.api.instanceStart({ path: instance.path }));
      await rack.reaches(instance, "running");
    },
  };
  beforeAll(() => {
    rack.api = new Oxide({ host: target.env.OXIDE_HOST, token: target.env.OXIDE_TOKEN }).methods;
  });
  beforeEach(async () => {
    rack.query = { project: (await ok(rack.api.projectCreate({ body: named(`p${++projects}`) }))).name };
  });
  return rack;
}

/** Runs `body` with the simulator's clock stopped, so that a passing state lasts. Then the clock catches up. */
export async function whileFrozen(body: () => Promise<unknown>) {
  const steps = [];
  const later = vi.spyOn(RealClock.prototype, "later").mockImplementation((step) => void steps.push(step));
  try {
    await body();
  } finally {
    later.mockRestore();
    for (const step of steps) step();
  }
}
