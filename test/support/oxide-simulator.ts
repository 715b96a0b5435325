import { readdirSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { OpenApi, specPath } from "./openapi.ts";

export const OLDEST_VERSION = "2026060800.0.0";
export const NEWEST_VERSION = "2026073100.0.0";

const documents = new Map();

/** Undefined if the vendor's documents have none of that version. */
function documentOf(version: string) {
  const file = `nexus-${version}.json`;
  if (!documents.has(version) && readdirSync(specPath("oxide")).includes(file)) {
    documents.set(version, OpenApi.read(specPath("oxide", file)));
  }
  return documents.get(version);
}

/** Holds every exchange under `/v1/` against the document of its `api-version`, and collects what is wrong. */
export function checkExchanges(simulator) {
  const violations: string[] = [];
  let exemptions = 0;
  simulator.observe(async ({ request, response, isIntercepted }) => {
    const { pathname, search } = new URL(request.url);
    if (!pathname.startsWith("/v1/")) return;
    const sent = { method: request.method, path: pathname + search, body: await request.text() };
    const version = request.headers.get("api-version");
    const document = documentOf(version ?? NEWEST_VERSION);
    const faults = [];
    if (exemptions === 0) {
      if (!version || !document) faults.push(`no document has the api-version ${version}`);
      faults.push(...(document?.checkRequest(sent) ?? []));
    }
    if (!isIntercepted) faults.push(...(document?.checkReply(sent, response.status, await response.text()) ?? []));
    violations.push(...faults.map((fault) => `${sent.method} ${sent.path}: ${fault}`));
  });
  return {
    violations,
    async exempt(send) {
      exemptions++;
      try {
        return await send();
      } finally {
        exemptions--;
      }
    },
  };
}

/**
 * A simulator for one test file, filled in before the first test. The file fails if any request or reply breaks the
 * vendor's document. `options` are the simulator's: `seed` and `pageSize`.
 */
export function useOxideSimulator(options = {}) {
  let checker: ReturnType<typeof checkExchanges> | undefined;
  const target = {
    simulator: undefined,
    env: {},
    adminEnv: {},
    api: undefined,
    admin: undefined,
    /** For tests of bad input: requests made while `send` runs are not validated. Their replies still are. */
    badInput: (send) => (checker ? checker.exempt(send) : send()),
  };
  if (!specPath()) test.skip("validation against Oxide's OpenAPI documents: FREEHOLD_SPECS is not set", () => {});
  beforeAll(async () => {
    const simulator = await startSimulator({ oxide: options });
    if (specPath()) checker = checkExchanges(simulator);
    const api = await connect(simulator.env);
    Object.assign(target, { simulator, env: simulator.env, adminEnv: simulator.adminEnv, api, admin: api });
  });
  afterAll(async () => {
    await target.simulator?.close();
    expect(checker?.violations ?? [], "exchanges that break Oxide's OpenAPI document").toEqual([]);
  });
  return target;
}

/** A client that shares nothing with the provider's. Paths are below `/v1`: "disks/ID", "disks?project=demo". */
export async function connect(env) {
  async function send(method: string, path: string, body?: unknown, headers = {}) {
    const reply = await fetch(`${env.OXIDE_HOST}/v1/${path}`, {
      method,
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${env.OXIDE_TOKEN}`,
        "api-version": OLDEST_VERSION,
        "content-type": "application/json",
        ...headers,
      },
    });
    return { status: reply.status, headers: reply.headers, text: await reply.text() };
  }

  async function request(method: string, path: string, body?: unknown, headers?: object) {
    const { status, text } = await send(method, path, body, headers);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text}`);
    return text === "" ? undefined : JSON.parse(text);
  }

  /** Resolves to the reply; for a list, to the items of all its pages. */
  async function call(method: string, path: string, body?: unknown, headers?: object) {
    let page = await request(method, path, body, headers);
    if (!page?.items) return page;
    const items = [...page.items];
    while (page.next_page) {
      page = await request("GET", `${path.split("?")[0]}?page_token=${page.next_page}`, undefined, headers);
      items.push(...page.items);
    }
    return items;
  }

  function until(what: string, isDone: () => Promise<unknown>) {
    return vi.waitUntil(isDone, { timeout: 30_000, interval: 10 }).catch((cause) => {
      throw new Error(`Gave up waiting for ${what}.`, { cause });
    });
  }

  async function exists(path: string) {
    const { status, text } = await send("GET", path);
    if (status !== 200 && status !== 404) throw new Error(`GET ${path} answered ${status}: ${text}`);
    return status === 200;
  }

  function reaches(id: string, state: string) {
    return until(
      `instance ${id} to be ${state}`,
      async () => (await call("GET", `instances/${id}`)).run_state === state,
    );
  }

  return {
    /** Of the seeded project `demo`. */
    projectId: (await call("GET", "projects/demo")).id,
    userId: (await call("GET", "me")).id,
    send,
    call,
    until,
    exists,
    reaches,
    get: (path: string) => call("GET", path),
    post: (path: string, body?: unknown) => call("POST", path, body),
    put: (path: string, body: unknown) => call("PUT", path, body),
    /** Deletes an object if it is there. It must be free to go: an instance stopped, a VPC without subnets. */
    async remove(path: string) {
      if (await exists(path)) await call("DELETE", path);
    },
    /** Starts or stops an instance, and waits until that is done. */
    async power(id: string, action: "start" | "stop") {
      await call("POST", `instances/${id}/${action}`);
      await reaches(id, action === "start" ? "running" : "stopped");
    },
    /** From the control API: `[{ slot, disk_id, disk_name }]`, lowest slot first. */
    async slots(instanceId: string) {
      const reply = await fetch(`${env.FREEHOLD_SIM_URL}/freehold/oxide/instances/${instanceId}/slots`);
      if (!reply.ok) throw new Error(`The slots of ${instanceId} answered ${reply.status}: ${await reply.text()}`);
      return (await reply.json()).slots;
    },
  };
}
