import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { replyFaults, requestFaults } from "./nutanix-documents.ts";
import { specPath } from "./openapi.ts";

const LATEST = { vmm: "v4.2", clustermgmt: "v4.2", volumes: "v4.2", networking: "v4.3", prism: "v4.3" };

/**
 * A simulator for one test file, filled in before the first test. The file fails if any request or reply breaks the
 * vendor's documents. `options` are the simulator's: `version`, `rateLimit` and `staleEtagFails`.
 */
export function useNutanixSimulator(options = {}) {
  const violations: string[] = [];
  let exemptions = 0;
  const target = {
    simulator: undefined,
    env: {},
    adminEnv: {},
    api: undefined,
    admin: undefined,
    failHost: (id: string) => target.api.failHost(id),
    recoverHost: (id: string) => target.api.recoverHost(id),
    /** For tests of bad input: requests made while `send` runs are not validated. Their replies still are. */
    async badInput(send) {
      exemptions++;
      try {
        return await send();
      } finally {
        exemptions--;
      }
    },
  };

  async function check({ request, response, isIntercepted }) {
    const { pathname, search } = new URL(request.url);
    if (!pathname.startsWith("/api/") || pathname.endsWith("/unversioned/info")) return;
    const sent = { method: request.method, path: pathname + search, body: await request.text() };
    const faults = [
      ...(exemptions > 0 ? [] : requestFaults(sent)),
      ...(isIntercepted ? [] : replyFaults(sent, response.status, await response.text())),
    ];
    violations.push(...faults.map((fault) => `${sent.method} ${sent.path}: ${fault}`));
  }

  if (!specPath()) test.skip("validation against Nutanix's API documents: FREEHOLD_SPECS is not set", () => {});
  beforeAll(async () => {
    const simulator = await startSimulator({ nutanix: options });
    if (specPath()) simulator.observe(check);
    const api = connect(simulator.env, options.version === "v4.0" ? {} : LATEST);
    Object.assign(target, { simulator, env: simulator.env, adminEnv: simulator.adminEnv, api, admin: api });
  });
  afterAll(async () => {
    await target.simulator?.close();
    expect(violations, "exchanges that break Nutanix's API documents").toEqual([]);
  });
  return target;
}

/** A client that shares nothing with the provider's. Paths have no version: "vmm/ahv/config/vms/ID", "v3/vms/ID". */
export function connect(env, versions = LATEST) {
  /** One request, with a login and a request id. A header that is given as undefined is left out. */
  async function send(method: string, path: string, body?: unknown, headers = {}) {
    const [, namespace, rest] = /^(\w+)\/(.*)$/s.exec(path);
    const root = namespace === "v3" ? "nutanix/v3" : `${namespace}/${versions[namespace] ?? "v4.0"}`;
    const all = {
      authorization: `Basic ${btoa(`${env.NUTANIX_USERNAME}:${env.NUTANIX_PASSWORD}`)}`,
      "content-type": "application/json",
      "ntnx-request-id": randomUUID(),
      ...headers,
    };
    const reply = await fetch(`${env.NUTANIX_ENDPOINT}:${env.NUTANIX_PORT}/api/${root}/${rest}`, {
      method,
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: Object.entries(all).filter(([, value]) => value !== undefined),
    });
    const text = await reply.text();
    return { status: reply.status, headers: reply.headers, text, body: text === "" ? undefined : JSON.parse(text) };
  }

  /** Like `send`, but waits out the rate limit. */
  async function paced(method: string, path: string, body?: unknown, headers?: object) {
    return until(`the rate limit of ${path}`, async () => {
      const reply = await send(method, path, body, headers);
      return reply.status !== 429 && reply;
    });
  }

  function until(what: string, isDone: () => Promise<unknown>) {
    return vi.waitUntil(isDone, { timeout: 30_000, interval: 10 }).catch((cause) => {
      throw new Error(`Gave up waiting for ${what}: ${cause.message}`, { cause });
    });
  }

  /** The finished task of a 202's body, whether it succeeded or not. */
  function task(accepted) {
    const v3Id = accepted.task_uuid ?? accepted.status?.execution_context.task_uuid;
    const path = v3Id ? `v3/tasks/${v3Id}` : `prism/config/tasks/${accepted.data.extId}`;
    return until(path, async () => {
      const found = await call("GET", path);
      return found.status !== "RUNNING" && found;
    });
  }

  /** The ETag of the object that a v4 write is about: the path up to its first id. */
  async function ifMatch(path: string) {
    const object = /^(?!v3).*?\/[0-9a-f-]{36}/.exec(path)?.[0];
    return { "if-match": (object && (await paced("GET", object)).headers.get("etag")) ?? undefined };
  }

  /** Resolves to v4's `data` or v3's body; for a write that starts a task, to the task once it has succeeded. */
  async function call(method: string, path: string, body?: unknown, headers?: object) {
    const reply = await paced(method, path, body, { ...(method !== "GET" && (await ifMatch(path))), ...headers });
    if (reply.status >= 300) throw new Error(`${method} ${path} answered ${reply.status}: ${reply.text}`);
    if (reply.status === 202) {
      const done = await task(reply.body);
      if (done.status === "SUCCEEDED") return done;
      throw new Error(`The task of ${method} ${path} failed: ${done.error_detail ?? done.errorMessages[0].message}`);
    }
    if (path.startsWith("v3/")) return reply.body;
    return reply.body?.data ?? (reply.body?.metadata.totalAvailableResults === undefined ? undefined : []);
  }

  async function exists(path: string) {
    const { status, text } = await paced("GET", path);
    if (status !== 200 && status !== 404) throw new Error(`GET ${path} answered ${status}: ${text}`);
    return status === 200;
  }

  /** An object, or the items of all pages of a v4 list. */
  async function get(path: string) {
    const found = await call("GET", path);
    if (!Array.isArray(found) || /\$(page|limit)=/.test(path)) return found;
    for (let page = 1; found.length === page * 50; page++) {
      found.push(...(await call("GET", `${path}${path.includes("?") ? "&" : "?"}$page=${page}`)));
    }
    return found;
  }

  async function control(method: string, path: string, body?: unknown) {
    const url = `${env.FREEHOLD_SIM_URL}/freehold/nutanix/${path}`;
    const reply = await fetch(url, { method, body: body && JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${path} answered ${reply.status}: ${await reply.text()}`);
  }

  return {
    send,
    call,
    task,
    until,
    exists,
    get,
    /** Resolves to the object that it made; for an action, to the task. */
    async post(path: string, body?: unknown) {
      const done = await call("POST", path, body);
      const made = (done?.entitiesAffected ?? done?.entity_reference_list)?.at(-1);
      const isAction = path.includes("$actions") || /^v3\/.*\//.test(path);
      return made && !isAction ? get(`${path}/${made.extId ?? made.uuid}`) : done;
    },
    /** Takes the whole object. v4 gets a fresh ETag; v3's `status` is left out. */
    put: (path: string, body: object) =>
      call("PUT", path, path.startsWith("v3/") ? { ...body, status: undefined } : body),
    /** Deletes an object if it is there. */
    async remove(path: string) {
      if (await exists(path)) await call("DELETE", path);
    },
    failHost: (id: string) => control("POST", `hosts/${id}/fail`),
    recoverHost: (id: string) => control("POST", `hosts/${id}/recover`),
    /** Pins a VM as Prism Element does. An empty list removes the pin. */
    pinInElement: (vmId: string, hostIds: string[]) => control("PUT", `vms/${vmId}/affinity`, { host_uuids: hostIds }),
  };
}
