import { randomUUID } from "node:crypto";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startSimulator } from "../../../src/simulator/index.ts";
import { replyFaults, requestFaults } from "../../support/nutanix-documents.ts";
import { specPath } from "../../support/openapi.ts";
import { CATEGORIES, useSite, VMS } from "./site.ts";

const site = useSite();

const outcome = ({ status, body }) => [status, body.data.error[0].code];

function freezeTime() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
}

async function versionOf({ env }, namespace: string) {
  const url = `${env.FREEHOLD_SIM_URL}/api/${namespace}/unversioned/info`;
  const reply = await fetch(url, { method: "OPTIONS", headers: { "x-ntnx-api-key": "simulated-api-key" } });
  return (await reply.json()).data;
}

test("a password, an API key or a cookie of the last 15 minutes logs in", async () => {
  const status = async (headers) =>
    (await site.api.send("GET", VMS, undefined, { authorization: undefined, ...headers })).status;
  freezeTime();
  const [cookie] = (await site.api.send("GET", VMS)).headers.get("set-cookie").split(";");
  expect(await status({ cookie })).toBe(200);
  expect(await status({ "x-ntnx-api-key": "simulated-api-key" })).toBe(200);
  expect(await status({ "x-ntnx-api-key": "other" })).toBe(401);
  expect(await status({ authorization: `Basic ${btoa("admin:other")}` })).toBe(401);
  expect(await status({})).toBe(401);
  vi.setSystemTime(Date.now() + 15 * 60_000);
  expect(await status({ cookie })).toBe(401);
});

test("each namespace tells its version", async () => {
  expect([await versionOf(site, "vmm"), await versionOf(site, "prism")]).toEqual(["v4.2", "v4.3"]);
});

test("the seed reads in both generations", async () => {
  const { api, cluster, hosts } = site;
  const names = async (kind: string) =>
    (await api.post(`v3/${kind}s/list`, { kind })).entities.map(({ status }) => status.name);
  expect(await names("cluster")).toEqual(["cluster-a", "cluster-b"]);
  expect(await names("project")).toEqual(["default"]);
  expect(await names("host")).toEqual(["host-a1", "host-a2", "host-a3", "host-b1", "host-b2", "host-b3"]);
  expect((await api.get(`clustermgmt/config/clusters/${cluster}/hosts`)).map(({ extId }) => extId)).toEqual(hosts);
  expect(await api.exists(`clustermgmt/config/clusters/${cluster}/hosts/${site.foreignHost}`)).toBe(false);
  expect(
    await api.get(
      "clustermgmt/config/clusters?$filter=config/clusterFunction/any(t:t eq Clustermgmt.Config.ClusterFunctionRef'AOS')",
    ),
  ).toHaveLength(2);
});

test("a missing VM is a 404, and an unsupported call a 501 that names it", async () => {
  expect(outcome(await site.api.send("GET", `${VMS}/${randomUUID()}`))).toEqual([404, "VMM-30100"]);
  const v3 = await site.api.send("GET", `v3/vms/${randomUUID()}`);
  expect([v3.status, v3.body.message_list[0].reason]).toEqual([404, "ENTITY_NOT_FOUND"]);
  const { status, text } = await site.api.send("GET", "vmm/content/templates");
  expect([status, text]).toEqual([501, expect.stringContaining("GET /api/vmm/v4.2/content/templates")]);
});

test("a body of the wrong shape is refused, naming the field", async () => {
  const { status, body } = await site.badInput(() => site.api.send("POST", VMS, site.vmBody({ numSockets: "two" })));
  expect([status, body.data.error.validationErrorMessages[0].attributePath]).toEqual([400, "/numSockets"]);
});

test("a write needs a request id, and is done once for each", async () => {
  const send = (id) => site.api.send("POST", VMS, site.vmBody({ name: "once" }), { "ntnx-request-id": id });
  expect((await send(undefined)).status).toBe(400);
  const id = randomUUID();
  const first = await send(id);
  expect((await send(id)).body).toEqual(first.body);
  const { extId, entitiesAffected } = await site.api.task(first.body);
  const made = await site.api.get(`${VMS}?$filter=name eq 'once'`);
  expect(extId).toMatch(/^ZXJnb24=:/);
  expect(made).toHaveLength(1);
  expect(entitiesAffected).toMatchObject([{}, { rel: "vmm:ahv:config:vm", extId: made[0].extId }]);
});

test("a missing, wild or stale ETag is refused", async () => {
  const vm = await site.vm();
  const remove = (etag) => site.api.send("DELETE", vm, undefined, { "if-match": etag });
  const stale = (await site.api.send("GET", vm)).headers.get("etag");
  await site.api.post(`${vm}/$actions/power-on`);
  expect(outcome(await remove(undefined))).toEqual([428, "PLAT-10004"]);
  expect(outcome(await remove("*"))).toEqual([412, "PLAT-10005"]);
  expect((await remove(stale)).body.data.error[0].errorGroup).toBe("VM_ETAG_MISMATCH");
  expect(await site.api.exists(vm)).toBe(true);
});

describe("lists", () => {
  beforeAll(async () => {
    for (const value of ["b", "it's", "a", "ab"]) await site.category("list", value);
  });
  const values = async (query: string) => (await site.api.get(`${CATEGORIES}?${query}`)).map(({ value }) => value);

  test.for([
    ["$filter=value eq 'it''s'", ["it's"]],
    ["$filter=value eq 'b' or startswith(value,'a') and value ne 'a'", ["b", "ab"]],
    ["$filter=key eq 'list' and not (value in ('a', 'b'))", ["it's", "ab"]],
    ["$filter=key eq 'list'&$orderby=value desc&$limit=3&$page=1", ["a"]],
    ["$filter=value gt 'b' and contains(value,'t')", ["it's"]],
  ])("%s", async ([query, expected]) => expect(await values(query)).toEqual(expected));

  test.for([
    ["$limit=101", 400],
    ["$filter=value eq", 400],
    ["$filter=value eq 'a' 'b'", 400],
    [`$filter=${"(".repeat(40)}value eq 'a'${")".repeat(40)}`, 400],
    ["$filter=description eq 'a'", 501],
    ["$orderby=description", 501],
    ["$expand=owner", 501],
  ])("%s is refused", async ([query, status]) =>
    expect((await site.api.send("GET", `${CATEGORIES}?${query}`)).status).toBe(status),
  );

  test("$select leaves only the id and the named fields", async () => {
    const [host] = await site.api.get("clustermgmt/config/hosts?$select=hostName");
    expect(host).toEqual({ $objectType: "clustermgmt.v4.config.Host", extId: site.hosts[0], hostName: "host-a1" });
  });

  test("an empty page has a total and no data", async () => {
    const { body } = await site.api.send("GET", `${CATEGORIES}?$filter=key eq 'list'&$page=1`);
    expect([body.data, body.metadata.totalAvailableResults]).toEqual([undefined, 4]);
  });

  test("v3 filters, sorts and pages", async () => {
    const query = { filter: "value==a.*,value==b", sort_attribute: "value", offset: 1, length: 1 };
    expect(await site.api.post("v3/categories/list/list", query)).toMatchObject({
      entities: [{ value: "ab" }],
      metadata: { offset: 1, length: 1 },
    });
  });
});

test("a category is one object in both generations, and stays while it is in use", async () => {
  const { api, hosts } = site;
  await api.put("v3/categories/tier", { name: "tier" });
  await api.put("v3/categories/tier/gold", { value: "gold" });
  const [gold] = await api.get(`${CATEGORIES}?$filter=key eq 'tier'`);
  const path = `${CATEGORIES}/${gold.extId}`;
  await expect(api.put(path, { key: "tier", value: "gilt" })).rejects.toThrow("ownerUuid");
  await expect(site.category("tier", "gold")).rejects.toThrow("already exists");
  await api.put(path, { ...gold, description: "Best" });
  expect((await api.get("v3/categories/tier/gold")).description).toBe("Best");
  await site.tag(hosts[0], { tier: ["gold"] });
  expect(await api.get(`${path}?$expand=associations,detailedAssociations`)).toMatchObject({
    associations: [{ resourceType: "HOST", count: 1 }],
    detailedAssociations: [{ resourceId: hosts[0] }],
  });
  await expect(api.remove(path)).rejects.toThrow("in use by the host host-a1");
  await expect(api.remove("v3/categories/tier")).rejects.toThrow("still has values");
  await site.tag(hosts[0], {});
  await api.remove(path);
  expect([await api.exists("v3/categories/tier/gold"), await api.exists("v3/categories/tier")]).toEqual([false, true]);
});

test("a v3 PUT needs the present version, and reads the mapping only when told to", async () => {
  const path = `v3/hosts/${site.hosts[1]}`;
  await site.category("rack", "1");
  const { metadata, spec } = await site.api.get(path);
  await site.api.put(path, { spec, metadata: { ...metadata, categories_mapping: { rack: ["1"] } } });
  expect((await site.api.get(path)).metadata).toMatchObject({ spec_version: metadata.spec_version + 1 });
  expect((await site.api.get(path)).metadata.categories_mapping).toEqual({});
  await expect(site.api.put(path, { spec, metadata })).rejects.toThrow("409");
  await expect(site.tag(site.hosts[1], { rack: ["2"] })).rejects.toThrow("rack:2 does not exist");
});

describe("an older Prism Central whose stale ETags fail the task", () => {
  const old = useSite({ version: "v4.0", staleEtagFails: "task" });

  test("has only v4.0's paths and fields", async () => {
    expect(await versionOf(old, "vmm")).toBe("v4.0");
    expect((await fetch(`${old.simulator.url}/api/vmm/v4.2/ahv/config/vms`)).status).toBe(404);
    const vm = await old.api.get(await old.vm({ nics: [{ networkInfo: { subnet: { extId: old.subnet } } }] }));
    expect([vm.project, vm.nics[0].nicNetworkInfo]).toEqual([undefined, undefined]);
    await expect(old.badInput(() => old.vm({ project: { extId: randomUUID() } }))).rejects.toThrow("v4.0 has no such");
  });

  test("accepts the call, and changes nothing", async () => {
    const vm = await old.vm();
    const { body } = await old.api.send("DELETE", vm, undefined, { "if-match": "stale" });
    expect(await old.api.task(body)).toMatchObject({
      status: "FAILED",
      errorMessages: [{ errorGroup: "VM_ETAG_MISMATCH" }],
    });
    expect(await old.api.exists(vm)).toBe(true);
  });
});

describe("a low rate limit", () => {
  const slow = useSite({ rateLimit: 2 });

  test("holds for each operation, for a second", async () => {
    async function ask(path = VMS) {
      const { status, headers } = await slow.api.send("GET", path);
      return `${status} ${headers.get("x-api-ratelimit-remaining")}`;
    }
    freezeTime();
    expect([await ask(), await ask(), await ask(), await ask(CATEGORIES)]).toEqual([
      "200 1",
      "200 0",
      "429 0",
      "200 1",
    ]);
    vi.setSystemTime(Date.now() + 1000);
    expect(await ask()).toBe("200 1");
  });
});

test.for([{ rateLimit: 0 }, { version: "v3" }, { staleEtagFails: "never" }])("the option %j is refused", (nutanix) =>
  expect(startSimulator({ nutanix })).rejects.toThrow(`${Object.values(nutanix)[0]}`),
);

test.skipIf(!specPath())("the documents catch unknown fields and values, in requests and replies", () => {
  const post = (path: string, body: object) => ({ method: "POST", path, body: JSON.stringify(body) });
  const list = post("/api/nutanix/v3/hosts/list", { kind: "vm" });
  expect(requestFaults(post("/api/vmm/v4.0/ahv/config/vms", { project: {} }))[0]).toContain("project");
  expect(requestFaults(list)[0]).toContain("request/kind");
  expect(replyFaults(list, 200, '{"api_version":"3.1","metadata":{},"extra":1}')[0]).toContain("extra");
});
