import { describe, expect, test } from "vitest";
import { placementObjects, refusal, usePlacement, VMS } from "../../support/nutanix-placement.ts";
import { CATEGORIES, HOST_POLICIES, label, labelsOn } from "../../support/objects/nutanix-affinity.ts";

const { target, site, resource, make, category, vm, policyFor, failHost, intercept } = usePlacement();

const GENERATIONS = [
  {
    type: "virtual_machine_v2",
    base: () => ({ cluster: [{ ext_id: site.cluster }], num_sockets: 1, memory_size_bytes: 2 ** 30 }),
    entry: ({ extId }) => ({ ext_id: extId }),
  },
  {
    type: "virtual_machine",
    base: () => ({ cluster_uuid: site.cluster, num_sockets: 1, num_vcpus_per_socket: 1, memory_size_mib: 1024 }),
    entry: ({ key, value }) => ({ name: key, value }),
  },
];

const cloud = (id: string) => target.api.get(`${VMS}/${id}`);
const runningOn = (extId: string) => ({ powerState: "ON", host: { extId } });
const objects = () => placementObjects(target.api);
const keyOf = (id: string) => `freehold-pin-${id}`;
const policyOf = async (id: string) => (await target.api.get(HOST_POLICIES)).find(({ name }) => name === keyOf(id));
const attach = (id: string, action: string, extId: string) =>
  target.api.post(`${VMS}/${id}/$actions/${action}-categories`, { categories: [{ extId }] });

async function taggedFor(id: string) {
  const labels = await Promise.all(site.hosts.map((host) => labelsOn(target.api, host)));
  return site.hosts.filter((_, index) => keyOf(id) in labels[index]);
}

describe.each(GENERATIONS)("$type", ({ type, base, entry }) => {
  const free = (more = {}) => ({ name: "vm", power_state: "ON", ...base(), ...more });
  const pinned = (host_ext_ids: string[], more = {}) => free({ host_affinity: [{ host_ext_ids }], ...more });

  test("is pinned before its first power-on, and the pin changes and goes in place", async () => {
    const [a, b, c] = site.hosts;
    const before = await objects();
    const atPowerOn = [];
    const stop = intercept(/^(POST .*power-on|(POST|PUT) .*v3\/vms(\/[\da-f-]+)?)$/, async (request) => {
      const text = await request.clone().text();
      if (text && !text.includes('"power_state":"ON"')) return;
      atPowerOn.push((await target.api.get(HOST_POLICIES)).find(({ extId }) => !before.policies.includes(extId)));
    });
    const it = await make(type, pinned([c]));
    const { id } = it.state;
    stop();
    expect(atPowerOn).toMatchObject([{ numHosts: 1, numCompliantVms: 1 }]);
    expect(await cloud(id)).toMatchObject(runningOn(c));
    expect(it.state.categories).toEqual([]);
    expect((await it.plan()).action).toBe("none");

    const policy = await policyOf(id);
    await it.apply(pinned([a, b]));
    expect([a, b]).toContain((await cloud(id)).host.extId);
    expect([await taggedFor(id), (await policyOf(id)).extId]).toEqual([[a, b], policy.extId]);

    await it.apply(free());
    expect(await objects()).toEqual(before);
    await it.apply(pinned([c]));
    expect(await cloud(id)).toMatchObject(runningOn(c));
    await it.destroy();
    expect(await objects()).toEqual(before);
  });

  test("keeps its pin through changes of its categories, and through an import", async () => {
    const [first, second] = [await category(), await category()];
    const before = await objects();
    const it = await make(type, pinned([site.hosts[1]], { categories: [entry(first)] }));
    const { id } = it.state;
    await it.apply(pinned([site.hosts[1]], { categories: [entry(second)] }));
    const own = (await policyOf(id)).vmCategories[0].extId;
    expect(new Set((await cloud(id)).categories.map(({ extId }) => extId))).toEqual(new Set([own, second.extId]));

    const imported = resource(type);
    expect(await imported.import(id)).toMatchObject({
      categories: [entry(second)],
      host_affinity: it.config.host_affinity,
    });
    expect((await imported.plan(it.config)).action).toBe("none");
    await imported.destroy();
    expect(await objects()).toEqual(before);
  });

  test.each([
    ["a host's category", /^PUT .*hosts/],
    ["the policy", /^POST .*affinity-policies$/],
    ["compliance", /compliance/],
  ])("that failed at %s never ran, and is cleaned up without its private state", async (_, step) => {
    const before = await objects();
    const it = resource(type);
    const stop = intercept(step, () => refusal());
    await expect(it.apply(pinned([site.hosts[0]]))).rejects.toThrow("Refused by the test");
    stop();
    expect((await cloud(it.state.id)).powerState).toBe("OFF");
    await it.inherit(it.state, type === "virtual_machine" ? 1 : 0);
    await it.destroy();
    expect(await objects()).toEqual(before);
  });

  test("stays in state until its pin is gone, so that a failed destroy can be repeated", async () => {
    const before = await objects();
    const it = await make(type, pinned([site.hosts[0]]));
    const stop = intercept(/^DELETE .*categories/, () => refusal());
    await expect(it.destroy()).rejects.toThrow("Refused by the test");
    stop();
    await it.refresh();
    await it.destroy();
    expect(await objects()).toEqual(before);
  });

  test("that was deleted elsewhere names what is left of its pin", async () => {
    const it = await make(type, pinned([site.hosts[0]]));
    const { extId } = await policyOf(it.state.id);
    await target.api.remove(`${VMS}/${it.state.id}`);
    expect(await it.refresh()).toBeNull();
    expect(it.warnings).toEqual([expect.stringContaining(`delete policy ${extId}`)]);
  });

  test("gets back each part of its pin that is taken away", async () => {
    const host = site.hosts[2];
    const it = await make(type, pinned([host]));
    const { id } = it.state;
    const { extId, vmCategories } = await policyOf(id);
    for (const damage of [
      () => label(target.api, host, keyOf(id), []),
      () => attach(id, "disassociate", vmCategories[0].extId),
      () => target.api.remove(`${HOST_POLICIES}/${extId}`),
    ]) {
      await damage();
      expect((await it.plan()).action).toBe("update");
      await it.apply();
      expect(await policyOf(id)).toMatchObject({ numHosts: 1, numCompliantVms: 1 });
    }
  });

  test("leaves alone what only has the names of its pin", async () => {
    const it = await make(type, free());
    const side = [{ extId: (await category(keyOf(it.state.id), "pinned")).extId }];
    await target.api.post(HOST_POLICIES, { name: keyOf(it.state.id), vmCategories: side, hostCategories: side });
    const before = await objects();
    await it.destroy();
    expect(await objects()).toEqual(before);
  });

  test("does not unpin a clone that inherited its pin", async () => {
    const it = await make(type, pinned([site.hosts[0]]));
    const own = (await policyOf(it.state.id)).vmCategories[0].extId;
    const clone = await vm([own]);
    await expect(it.apply(free())).rejects.toThrow(`also pins VM ${clone}`);
    await attach(clone, "disassociate", own);
    await it.apply(free());
    expect(await target.api.exists(`${CATEGORIES}/${own}`)).toBe(false);
  });

  test("can leave a failed host by being given another", async () => {
    const [a, b] = site.hosts;
    const it = await make(type, pinned([a]));
    await failHost(a);
    await it.apply(pinned([b]));
    expect(await cloud(it.state.id)).toMatchObject(runningOn(b));
  });

  test.each(["policy", "Prism Element"])("keeps a pin made by %s, and says when that keeps it off", async (maker) => {
    const host = site.hosts[1];
    const it = await make(type, free());
    const { id } = it.state;
    if (maker === "policy") await attach(id, "associate", (await policyFor(host)).category.extId);
    else await target.api.pinInElement(id, [host]);
    await target.api.until("the move", async () => (await cloud(id)).host?.extId === host);
    expect((await it.plan()).action).toBe("none");
    await it.apply(free({ description: "changed" }));

    await failHost(host);
    const why = new RegExp(`pinned by .*${maker}.*${host}\\) is down`);
    expect(await it.plan()).toMatchObject({ action: "none", warnings: [expect.stringMatching(why)] });

    // Without the right to see hosts, it is just a VM that is off.
    intercept(/clustermgmt.*hosts$/, () => refusal(403));
    expect((await it.plan()).action).toBe("update");
  });

  test("cannot be pinned against Prism Element's rule, and says so", async () => {
    const it = await make(type, free());
    await target.api.pinInElement(it.state.id, [site.hosts[0]]);
    await expect(it.apply(pinned([site.hosts[1]]))).rejects.toThrow("made in Prism Element, holds it");
  });

  test("refuses bad hosts in the plan", async () => {
    const plan = (hosts: string[]) => resource(type).plan(pinned(hosts));
    await expect(plan([])).rejects.toThrow(/must name at least one host.*host_ext_ids/);
    await expect(plan(["host-1"])).rejects.toThrow(/host_ext_ids: Prism Central has no host "host-1"/);
    await expect(plan([site.hosts[0], site.foreignHost])).rejects.toThrow(/host_ext_ids: .* is in another cluster/);
  });
});
