// The client against scripted replies, for what a simulator that keeps the rules would never do.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect, quoted } from "./index.ts";

const ID = "0b1d4e2c-5c1f-4d53-9c35-6f0e0a7d2f11";
const vms = { noun: "VM", namespace: "vmm", path: ["ahv", "config", "vms"], rel: "vmm:ahv:config:vm" };
const v3Vms = { noun: "VM", kind: "vm", path: "vms" };

const taskReference = [202, { data: { $objectType: "prism.v4.config.TaskReference", extId: `ZXJnb24=:${ID}` } }];
const task = (status: string, more = {}) => [200, { data: { status, ...more } }];
const refusal = (status: number, code: string) => [status, { data: { error: [{ code, message: "No." }] } }];

/** `script` answers with `[status, body, headers]`, or with nothing to drop the connection. */
async function prismWith(script, { version = "v4.3", signal = new AbortController().signal, ...settings } = {}) {
  const seen = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await text(incoming), isTask: url.includes("/tasks/") };
    if (method !== "OPTIONS") seen.push(request);
    const info = version ? [200, { data: version }] : [404, "<html>"];
    const [status, body, extra] = (method === "OPTIONS" ? info : await script(request, seen)) ?? [];
    if (!status) return void response.destroy();
    response.writeHead(status, extra).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const credentials = { authorization: "Basic c2VjcmV0LWxvZ2lu" };
  const connection = connect({ origin, credentials, env: {}, headers: {}, limits: { retryMs: 1 }, ...settings });
  onTestFinished(() => {
    connection.close();
    server.close();
  });
  return { ...connection.prism(signal), seen, sent: (method: string) => seen.filter((each) => each.method === method) };
}

test.each([
  ["v4.3", "v4.2"],
  ["v4.2", "v4.2"],
  ["v4.1", "v4.0"],
  ["", "v4.0"],
])("a server of version %j is spoken to in %s", async (version, spoken) => {
  const { v4, seen } = await prismWith(() => [200, { data: {} }], { version });
  await v4.get(vms, ID);
  expect(seen[0].url).toBe(`/api/vmm/${spoken}/ahv/config/vms/${ID}`);
});

describe("only Prism's own word makes an object gone", () => {
  test("in either generation", async () => {
    const v3Gone = [404, { message_list: [{ reason: "ENTITY_NOT_FOUND", message: "No VM." }] }];
    const { v3, v4 } = await prismWith(({ url }) => (url.includes("/v3/") ? v3Gone : refusal(404, "VMM-30100")));
    expect([await v4.find(vms, ID), await v3.find(v3Vms, ID)]).toEqual([undefined, undefined]);
    await Promise.all([v4.remove(vms, ID), v3.remove(v3Vms, ID)]);
  });

  test.each([
    [[404, "<html>Not Found</html>"], "status 404"],
    [refusal(404, "PLAT-10001"), "PLAT-10001"],
    [refusal(401, "VMM-30100"), "refused the login"],
    [[200, "<html>Sign in</html>"], "an HTML page"],
    [[200, {}], "holds no"],
  ])("and never %j", async (reply, cause) => {
    const { v3, v4 } = await prismWith(() => reply);
    await expect(v4.find(vms, ID)).rejects.toThrow(cause);
    await expect(v3.find(v3Vms, ID)).rejects.toThrow(cause);
    await expect(v4.list(vms)).rejects.toThrow(cause);
  });
});

describe("a create", () => {
  const entitiesAffected = [
    { rel: "vmm:content:image", extId: "an image" },
    { rel: vms.rel, extId: ID },
  ];

  test("is resent under the same request id when its reply is lost, and finds its id by rel", async () => {
    const { v4, sent } = await prismWith(({ isTask }, seen) => {
      if (isTask) return task("SUCCEEDED", { entitiesAffected });
      return seen.length > 1 ? taskReference : undefined;
    });
    expect(await v4.create(vms, {})).toBe(ID);
    const ids = sent("POST").map(({ headers }) => headers["ntnx-request-id"]);
    expect(ids).toEqual([expect.stringMatching(/^[\da-f-]{36}$/), ids[0]]);
    expect(sent("GET")[0].url).toBe(`/api/prism/v4.3/config/tasks/ZXJnb24=:${ID}`);
  });

  test("saves the id although its task fails, and reports the task's reason", async () => {
    const errorMessages = [{ code: "VMM-30300", message: "No host has room." }];
    const { v4 } = await prismWith(({ isTask }) =>
      isTask ? task("FAILED", { entitiesAffected, errorMessages }) : taskReference,
    );
    const saved = [];
    await expect(v4.create(vms, {}, (id) => saved.push(id))).rejects.toThrow("FAILED: No host has room. (VMM-30300)");
    expect(saved).toEqual([ID]);
  });

  test("saves the id after a Ctrl-C that came before the first look at its task", async () => {
    const stop = new AbortController();
    const script = ({ isTask }) => {
      stop.abort(new Error("stopped"));
      return isTask ? task("RUNNING", { entitiesAffected }) : taskReference;
    };
    const { v4 } = await prismWith(script, { signal: stop.signal });
    const saved = [];
    await expect(v4.create(vms, {}, (id) => saved.push(id))).rejects.toThrow("stopped");
    expect(saved).toEqual([ID]);
  });

  test("gives up on its task after wait_timeout", async () => {
    const script = ({ isTask }, { length }) =>
      isTask ? task("RUNNING", length > 2 && { entitiesAffected }) : taskReference;
    const { v4 } = await prismWith(script, { taskMinutes: 1e-9 });
    const saved = [];
    await expect(v4.create(vms, {}, (id) => saved.push(id))).rejects.toThrow("still RUNNING after wait_timeout");
    expect(saved).toEqual([ID]);
  });

  test("learns its id after a Ctrl-C that came with a lost reply, from a task that is slow to name it", async () => {
    const stop = new AbortController();
    const script = ({ isTask }, { length }) => {
      stop.abort(new Error("stopped"));
      if (isTask) return task("RUNNING", length > 3 && { entitiesAffected });
      return length > 1 ? taskReference : [502, "<html>"];
    };
    const { v4 } = await prismWith(script, { signal: stop.signal });
    const saved = [];
    await expect(v4.create(vms, {}, (id) => saved.push(id))).rejects.toThrow("stopped");
    expect(saved).toEqual([ID]);
  });

  test("outlasts a task that cannot be read at first", async () => {
    const { v4 } = await prismWith(({ isTask }, { length }) => {
      if (!isTask) return taskReference;
      return length < 4 ? [404, "<html>"] : task("SUCCEEDED", { entitiesAffected });
    });
    expect(await v4.create(vms, {})).toBe(ID);
  });

  test.each([
    ["its task can never be read", taskReference, "cannot be followed"],
    ["every reply is lost", [500, ""], "may have taken effect"],
  ])("names its namesakes and claims none if %s", async (_, reply, cause) => {
    const { v4 } = await prismWith(({ method, isTask }) => {
      if (isTask) return [500, ""];
      return method === "POST" ? reply : [200, { data: [{ name: "web", extId: ID }] }];
    });
    const saved = [];
    const made = v4.create(vms, { name: "web" }, (id) => saved.push(id));
    await expect(made).rejects.toThrow(new RegExp(`${cause}.*tofu import ADDRESS ${ID}`, "s"));
    expect(saved).toEqual([]);
  });

  test("in v3 is not repeated if no id can be reserved", async () => {
    const { v3, seen } = await prismWith(({ url }) => {
      if (url.endsWith("identifiers")) return [403, {}];
      const entities = [{ metadata: { uuid: ID }, spec: { name: "web" } }];
      return url.endsWith("list") ? [200, { metadata: {}, entities }] : [500, ""];
    });
    await expect(v3.create(v3Vms, { spec: { name: "web" } }, expect.unreachable)).rejects.toThrow(`ADDRESS ${ID}`);
    expect(seen.filter(({ url }) => url.endsWith("/vms"))).toHaveLength(1);
  });

  test("in v3 saves its reserved id if Prism stops answering", async () => {
    const { v3 } = await prismWith(({ url }) => (url.endsWith("identifiers") ? [200, { uuid_list: [ID] }] : [500, ""]));
    const saved = [];
    await expect(v3.create(v3Vms, {}, (id) => saved.push(id))).rejects.toThrow("status 500");
    expect(saved).toEqual([ID]);
  });
});

test.each(["call", "task"])("an update whose %s finds its ETag stale starts again from a read", async (failing) => {
  const { v4, sent } = await prismWith(({ method, isTask }, seen) => {
    const puts = seen.filter((each) => each.method === "PUT").length;
    const stale = { errorMessages: [{ errorGroup: "VM_ETAG_MISMATCH", message: "Stale." }] };
    if (isTask) return puts === 1 ? task("FAILED", stale) : task("SUCCEEDED");
    if (method === "GET") return [200, { data: { name: "old", unknown: puts } }, { etag: `tag-${puts}` }];
    return puts === 1 && failing === "call" ? refusal(412, "VMM-30303") : taskReference;
  });
  await v4.update(vms, ID, (vm) => ({ ...vm, name: "new" }));
  const [first, second] = sent("PUT");
  expect([second.headers["if-match"], JSON.parse(second.body)]).toEqual(["tag-1", { name: "new", unknown: 1 }]);
  expect(second.headers["ntnx-request-id"]).not.toBe(first.headers["ntnx-request-id"]);
});

test("a repeat that meets the ETag which its lost original changed keeps its request id", async () => {
  const { v4, sent } = await prismWith(({ method, isTask, headers }, { length }) => {
    if (isTask) return task("SUCCEEDED");
    if (method === "GET") return [200, { data: {} }, { etag: length === 1 ? "old" : "new" }];
    if (length === 2) return [504, "<html>"];
    return headers["if-match"] === "old" ? refusal(412, "VMM-30303") : taskReference;
  });
  await v4.change(vms, ID, () => ({ method: "POST", below: ["disks"], body: {} }));
  expect(sent("POST").map(({ headers }) => headers["if-match"])).toEqual(["old", "old", "new"]);
  expect(new Set(sent("POST").map(({ headers }) => headers["ntnx-request-id"])).size).toBe(1);
});

test("a delete whose task is not found is no success", async () => {
  const { v4 } = await prismWith(({ method, isTask }) => {
    if (isTask) return refusal(404, "TSKS-20001");
    return method === "GET" ? [200, { data: {} }] : taskReference;
  });
  await expect(v4.remove(vms, ID)).rejects.toThrow("cannot be followed");
});

test("a list that lacks what it counts is an error", async () => {
  const { v3, v4 } = await prismWith(() => [200, { metadata: { totalAvailableResults: 2, total_matches: 2 } }]);
  await expect(v4.list(vms)).rejects.toThrow("ends after 0 of 2");
  await expect(v3.list(v3Vms)).rejects.toThrow("none of its 2");
});

test("a session that expires is renewed once for all who wait", async () => {
  let session = "s=1";
  const { v4, seen } = await prismWith(
    ({ headers: { cookie = session } }) =>
      cookie === session ? [200, { data: {} }, { "set-cookie": session }] : refusal(401, "PLAT-1"),
    { useCookie: true },
  );
  await v4.get(vms, ID);
  session = "s=2";
  await Promise.all(Array.from({ length: 4 }, () => v4.get(vms, ID)));
  expect(seen.slice(1).filter(({ headers }) => headers.authorization)).toHaveLength(1);
});

test("writes to one object take turns, and an action has no body", async () => {
  const { v4, seen } = await prismWith(({ method, isTask }) => {
    if (isTask) return task("SUCCEEDED");
    return method === "GET" ? [200, { data: {} }] : taskReference;
  });
  await Promise.all([v4.act(vms, ID, "power-off"), v4.act(vms, ID, "power-on")]);
  expect(seen.map(({ method }) => method)).toEqual(["GET", "POST", "GET", "GET", "POST", "GET"]);
  expect(seen[4]).toMatchObject({ url: expect.stringMatching(/\/\$actions\/power-on$/), body: "" });
});

test("a list reads every page unless one is asked for, and text in a filter stays text", async () => {
  const { v4, seen } = await prismWith(({ url }) => {
    const page = Number(new URL(url, "http://x").searchParams.get("$page"));
    const data = Array.from({ length: page < 2 ? 100 : 5 }, () => ({}));
    return [200, { data, metadata: { totalAvailableResults: 205 } }];
  });
  expect(await v4.list(vms, { filter: `name eq ${quoted("a' or b+c&d")}` })).toHaveLength(205);
  expect(seen[0].url).toContain("name%20eq%20%27a%27%27%20or%20b%2Bc%26d%27");
  expect(await v4.list(vms, { page: 0 })).toHaveLength(100);
});

test("a session's cookie replaces the credentials, until it is refused once", async () => {
  const setCookie = { "set-cookie": ["a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT", "b=2; Secure"] };
  const { v4, seen } = await prismWith(
    (_, { length }) => (length === 3 ? refusal(401, "PLAT-1") : [200, { data: {} }, setCookie]),
    { useCookie: true },
  );
  for (let reads = 0; reads < 3; reads++) await v4.get(vms, ID);
  const logins = seen.map(({ headers }) => headers.cookie ?? headers.authorization.split(" ")[0]);
  expect(logins).toEqual(["Basic", "a=1; b=2", "a=1; b=2", "Basic"]);
});

test("no more requests of one operation are under way than its rate limit allows", async () => {
  const pacing = { "x-api-ratelimit-limit": "2", "x-api-ratelimit-refresh-period-seconds": "0.01" };
  let [underWay, most] = [0, 0];
  const { v4 } = await prismWith(async () => {
    most = Math.max(most, ++underWay);
    await new Promise((resolve) => setTimeout(resolve, 30));
    underWay--;
    return [200, { data: {} }, pacing];
  });
  await Promise.all(Array.from({ length: 8 }, (_, index) => v4.get(vms, ID.replace(/.$/, String(index)))));
  expect(most).toBeLessThanOrEqual(2);
});
