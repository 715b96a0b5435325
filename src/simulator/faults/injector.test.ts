import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { startSimulator } from "../index.ts";
import { PASSING_KINDS } from "./kinds.ts";
import { Schedule } from "./schedule.ts";
import { resolveSpec } from "./spec.ts";

async function start(faults = {}) {
  const simulator = await startSimulator({ faults });
  onTestFinished(() => simulator.close());
  const { url, env } = simulator;
  const send = (method: string, path: string, body?: unknown, headers = {}) =>
    fetch(url + path, {
      method,
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: { authorization: `Bearer ${env.OXIDE_TOKEN}`, "api-version": "2026060800.0.0", ...headers },
    });
  const control = (method: string, body?: unknown) => send(method, "/freehold/faults", body);
  return {
    simulator,
    send,
    control,
    injected: async () => (await (await control("GET")).json()).injected,
    create: (name = "made") => send("POST", "/v1/projects", { name, description: "" }),
    names: async () => (await (await send("GET", "/v1/projects")).json()).items.map(({ name }) => name),
    async login() {
      const user = { name: env.OS_USERNAME, password: env.OS_PASSWORD, domain: { id: "default" } };
      const scope = { project: { name: "demo", domain: { id: "default" } } };
      const auth = { identity: { methods: ["password"], password: { user } }, scope };
      const reply = await send("POST", "/identity/v3/auth/tokens", { auth });
      return { "x-auth-token": reply.headers.get("x-subject-token") };
    },
  };
}

const both = (kind: string, outcome: unknown) => ["before", "after"].map((when) => ({ kind, when, outcome }));

test.for([
  ...[408, 500, 502, 503, 504].flatMap((status) => both(String(status), status)),
  ...both("reset", "ECONNRESET"),
  ...both("stall", "UND_ERR_SOCKET"),
  { kind: "429", when: "before", outcome: 429 },
  { kind: "401", when: "before", outcome: 401 },
  { kind: "proxy-404", when: "before", outcome: 404 },
])("$kind $when the request takes effect", async ({ kind, when, outcome }) => {
  const { create, names, injected } = await start({ rules: [{ kind, when, method: "POST" }], stall_ms: 5 });
  const reply = await create().catch((error) => ({ status: error.cause.code }));
  expect(reply.status).toBe(outcome);
  if (reply.headers) {
    expect(reply.headers.get("content-type")).toBe("text/html");
    expect(reply.headers.get("x-request-id")).toBeNull();
    expect(reply.headers.get("retry-after")).toBe(kind === "429" ? "1" : null);
  }
  expect((await names()).includes("made")).toBe(when === "after");
  expect(await injected()).toEqual({ [kind]: { before: 0, after: 0, [when]: 1 } });
});

test("a cut reply has its status and breaks off in the body", async () => {
  const { create, names } = await start({ rules: [{ kind: "cut-reply", method: "POST" }] });
  const reply = await create();
  expect(reply.status).toBe(201);
  await expect(reply.text()).rejects.toThrow("terminated");
  expect(await names()).toContain("made");
});

test("a late request takes effect only after its 504", async () => {
  const { create, names, control } = await start({ rules: [{ kind: "late" }], late_ms: 3_600_000 });
  expect((await create("in-an-hour")).status).toBe(504);
  await control("PUT", { rules: [{ kind: "late" }], late_ms: 1 });
  expect((await create("soon")).status).toBe(504);
  await vi.waitFor(async () => expect(await names()).toEqual(["demo", "soon"]), { timeout: 30_000 });
});

test("a stall holds a request until the faults are cleared", async () => {
  const { create, names, control, injected } = await start({
    rules: [{ kind: "stall", when: "after", method: "POST" }],
    stall_ms: 3_600_000,
  });
  const held = create().catch(() => "dropped");
  await vi.waitUntil(async () => (await injected()).stall, { timeout: 30_000 });
  expect(await names()).toContain("made");
  expect(await Promise.race([held, "held"])).toBe("held");
  expect((await control("DELETE")).status).toBe(204);
  expect([await held, await injected(), (await create("next")).status]).toEqual(["dropped", {}, 201]);
});

test("latency holds a request that then succeeds", async () => {
  const { create, control, simulator } = await start({ latency_ms: 3_600_000, rules: [] });
  const slow = create();
  for (let round = 0; round < 20; round++) await control("GET");
  expect(simulator.requests).toEqual([]);
  await control("DELETE");
  expect((await slow).status).toBe(201);
});

test("expiry ends every OpenStack token, and leaves the other clouds alone", async () => {
  const { send, login, create } = await start({ rules: [{ kind: "expiry", count: 1 }] });
  const tokens = [await login(), await login()];
  expect((await create()).status).toBe(201);
  const statusWith = async (token) => (await send("GET", "/network/v2.0/networks", undefined, token)).status;
  expect([await statusWith(tokens[0]), await statusWith(tokens[1])]).toEqual([401, 401]);
  expect(await statusWith(await login())).toBe(200);
});

test.for([
  ["empty-list", 0],
  ["cut-list", 1],
])("%s shortens each cloud's lists, and nothing else", async ([kind, left]) => {
  const { send, login, create, control, injected, simulator } = await start();
  await Promise.all([create("one"), create("two")]);
  await control("PUT", { rules: [{ kind }] });
  const token = await login();
  const basic = { authorization: `Basic ${btoa(`admin:${simulator.env.NUTANIX_PASSWORD}`)}` };
  const read = async (...call) => (await send(...call)).json();
  expect((await read("GET", "/v1/projects")).items).toHaveLength(left);
  expect((await read("GET", "/compute/v2.1/flavors", undefined, token)).flavors).toHaveLength(left);
  expect((await read("GET", "/api/clustermgmt/v4.0/config/clusters", undefined, basic)).data).toHaveLength(left);
  expect((await read("POST", "/api/nutanix/v3/clusters/list", { kind: "cluster" }, basic)).entities).toHaveLength(left);
  expect((await read("GET", "/v1/projects/demo")).name).toBe("demo");
  expect(await injected()).toEqual({ [kind]: { before: 0, after: 4 } });
});

test("the control API is never subject to faults", async () => {
  const { send, control } = await start({ random: { rate: 1, kinds: [500] } });
  expect((await send("GET", "/v1/projects")).status).toBe(500);
  expect((await send("GET", `/freehold/oxide/instances/${randomUUID()}/slots`)).status).toBe(404);
  expect((await control("POST", {})).status).toBe(405);
  expect(await (await control("PUT", { random: {} })).json()).toEqual({
    spec: {
      random: { rate: 0.1, seed: expect.any(Number), kinds: PASSING_KINDS },
      rules: [],
      latency_ms: 0,
      stall_ms: 2000,
      late_ms: 1000,
    },
    injected: {},
  });
});

test.for([
  [undefined, "The fault spec must be an object, which may have random, rules,"],
  [{ rate: 1 }, 'The fault spec has no field "rate", only random, rules,'],
  [{ random: { rate: 10 } }, "random.rate must be a number from 0 to 1."],
  [{ random: { kinds: [] } }, "random.kinds must be a list of at least one kind."],
  [{ random: { kinds: [418] } }, "random.kinds[0] must be one of 401, 408,"],
  [{ latency_ms: -1 }, "latency_ms must be a whole number from 0 to 86400000."],
  [{ rules: [{}] }, "rules[0].kind must be one of"],
  [{ rules: [{ kind: 429, when: "after" }] }, 'rules[0].when can only be "before" for 429.'],
  [{ rules: [{ kind: 500, path: "/v1/disks?project=demo" }] }, "rules[0].path must start with / or *"],
  [{ rules: [{ kind: 500, method: "post" }] }, "rules[0].method must be an HTTP method in capitals"],
  [{ rules: Array(101).fill({ kind: 500 }) }, "rules must be a list of at most 100 rules."],
])("bad spec %# is refused and changes nothing", async ([spec, message]) => {
  const { control, create } = await start({ rules: [{ kind: "502" }] });
  const reply = await control("PUT", spec);
  expect([reply.status, (await reply.json()).message]).toEqual([400, expect.stringContaining(message)]);
  expect((await create()).status).toBe(502);
});

function kindsFor(spec: unknown, calls: string[]) {
  const schedule = new Schedule(resolveSpec(spec));
  return calls.map((call) => {
    const [method, path] = call.split(" ");
    return schedule.next(new Request(`http://127.0.0.1${path}`, { method }))?.kind;
  });
}

test("a rule picks requests by method, path and count", () => {
  const rules = [{ kind: 500, method: "POST", path: "/a/*/b*b", skip: 1, count: 2 }];
  const missed = ["GET /a/1/bb", "POST /a/1/b", "POST /a/1/bb/c", "POST /x/a/1/bb"];
  const matched = ["POST /a/1/bb", "POST /a/1/2/bxb", "POST /a/1/bb?q", "POST /a/1/bb"];
  expect(kindsFor({ rules }, [...missed, ...matched])).toEqual([...Array(5), "500", "500", undefined]);
});

test("a seed fixes the faults, whatever the ids and the other requests", () => {
  const deletes = () => Array.from({ length: 2000 }, () => `DELETE /v1/disks/${randomUUID()}`);
  const alone = kindsFor({ random: { seed: 1 } }, deletes());
  const mixed = kindsFor(
    { random: { seed: 1 } },
    deletes().flatMap((call) => [call, "GET /v1/disks"]),
  );
  expect(mixed.filter((_, index) => index % 2 === 0)).toEqual(alone);
  expect(kindsFor({ random: { seed: 2 } }, deletes())).not.toEqual(alone);
  expect(alone.filter(Boolean).length / alone.length).toBeCloseTo(0.1, 1);
  expect(new Set(alone.filter(Boolean))).toEqual(new Set(PASSING_KINDS.filter((kind) => kind !== "expiry")));
});
