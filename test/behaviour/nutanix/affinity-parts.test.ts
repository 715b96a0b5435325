import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { drive } from "../../support/driver.ts";
import { usePlacement, VMS } from "../../support/nutanix-placement.ts";
import { ANTI_POLICIES, CATEGORIES, HOST_POLICIES, label, labelsOn } from "../../support/objects/nutanix-affinity.ts";

const { target, site, resource, make, data, category, vm, policyFor, intercept } = usePlacement();
const NOTHING = "00000000-0000-4000-8000-000000000000";
const [TOGETHER, APART] = ["vm_host_affinity_policy_v2", "vm_anti_affinity_policy_v2"];

describe("a host's category", () => {
  test("comes and goes beside its others, while two programs write to the host at once", async () => {
    const host_ext_id = site.foreignHost;
    await category("Shared", "theirs");
    await label(target.api, host_ext_id, "Shared", ["theirs"]);
    const programs = [await drive(target.provider, target.env), await drive(target.provider, target.env)];
    const tags = await Promise.all(
      ["a", "b", "c", "d"].map(async (value, index) => {
        const tag = programs[index % 2].resource("nutanix_host_category");
        await tag.apply({ host_ext_id, category_ext_id: (await category("Shared", value)).extId });
        return tag;
      }),
    );
    expect((await labelsOn(target.api, host_ext_id)).Shared.sort()).toEqual(["a", "b", "c", "d", "theirs"]);
    await Promise.all(tags.map((tag) => tag.destroy()));
    expect(await labelsOn(target.api, host_ext_id)).toEqual({ Shared: ["theirs"] });
  });

  test("is refused for an unknown host or category, and if someone else put it there", async () => {
    const config = { host_ext_id: site.hosts[0], category_ext_id: (await policyFor(site.hosts[0])).category.extId };
    const tag = resource("host_category");
    await expect(tag.apply({ ...config, host_ext_id: NOTHING })).rejects.toThrow("[at host_ext_id]");
    await expect(tag.apply({ ...config, category_ext_id: NOTHING })).rejects.toThrow("[at category_ext_id]");
    await expect(tag.apply(config)).rejects.toThrow("already has this category");
    expect(tag.state).toBeNull();
    await expect(tag.import(site.hosts[0])).rejects.toThrow("<host_ext_id>/<category_ext_id>");
  });
});

describe("a policy", () => {
  test("waits until its VM has moved, however long it is pending", async () => {
    const { extId, key, value } = await category();
    const id = await vm([extId]);
    const { host } = await target.api.get(`${VMS}/${id}`);
    const elsewhere = site.hosts.find((each) => each !== host.extId);
    await label(target.api, elsewhere, key, [value]);
    let looks = 0;
    const complianceStatus = { $objectType: "vmm.v4.ahv.policies.PendingVmHostAffinityPolicy" };
    intercept(/compliance/, () => (++looks <= 2 ? Response.json({ data: [{ complianceStatus }] }) : undefined));
    const { state } = await make(TOGETHER, { name: "moves", vm_categories: [extId], host_categories: [extId] });
    expect(looks).toBeGreaterThan(2);
    expect(state).toMatchObject({ num_vms: 1, num_compliant_vms: 1 });
    expect((await target.api.get(`${VMS}/${id}`)).host.extId).toBe(elsewhere);
  });

  test("without hosts warns while it has no VMs, and fails with the reason once it has", async () => {
    const { extId } = await category();
    const config = { name: "empty", vm_categories: [extId], host_categories: [extId] };
    const empty = await make(TOGETHER, config);
    expect(empty.warnings).toEqual([expect.stringContaining("pins nothing yet")]);
    await empty.destroy();

    const id = await vm([extId]);
    const policy = resource(TOGETHER);
    await expect(policy.apply(config)).rejects.toThrow(`VM ${id}: no available host`);
    await policy.refresh();
    expect(policy.warnings).toEqual([expect.stringContaining(`VM ${id}: no available host`)]);
    expect(await policy.apply({ ...config, name: "renamed" })).toMatchObject({ name: "renamed" });
  });

  test("names the older policy that holds its VM", async () => {
    const older = await policyFor(site.hosts[0]);
    const ids = [older.category.extId];
    await vm(ids);
    await expect(make(TOGETHER, { name: "newer", vm_categories: ids, host_categories: ids })).rejects.toThrow(
      new RegExp(`an older policy holds it .*${older.policy.extId}`),
    );
  });

  test("says when there are too few hosts to keep its VMs apart", async () => {
    const categories = [(await category()).extId];
    await Promise.all([...site.hosts, "one more"].map(() => vm(categories)));
    await expect(make(APART, { name: "crowded", categories })).rejects.toThrow("too few hosts");
  });

  test.each([0, 51])("with %i categories is refused", async (length) => {
    const categories = Array.from({ length }, (_, index) => `id-${index}`);
    await expect(resource(APART).plan({ name: "x", categories })).rejects.toThrow("must name from 1 to 50 categories");
  });
});

describe("a category", () => {
  test("that exists is not taken over", async () => {
    await category("Theirs", "yes");
    const [key, value] = [resource("category_key"), resource("category_value")];
    await expect(key.apply({ name: "Theirs" })).rejects.toThrow('"Theirs" already exists');
    await expect(value.apply({ name: "Theirs", value: "yes" })).rejects.toThrow('"Theirs/yes" already exists');
    expect([key.state, value.state]).toEqual([null, null]);
  });

  test("keeps its key's cardinality through an update", async () => {
    const key = await make("category_key", { name: "Limited" });
    await target.api.put("v3/categories/Limited", { name: "Limited", capabilities: { cardinality: 3 } });
    await key.apply({ name: "Limited", description: "new" });
    const expected = { description: "new", capabilities: { cardinality: 3 } };
    expect(await target.api.get("v3/categories/Limited")).toMatchObject(expected);
  });

  test("key lists all its values, although Prism gives no total", async () => {
    await category("Many");
    intercept(/Many\/list$/, async (request) => {
      const { offset, length } = await request.clone().json();
      const all = Array.from({ length: 300 }, (_, index) => ({ value: `v${index}` }));
      return Response.json({ metadata: { kind: "category" }, entities: all.slice(offset, offset + length) });
    });
    expect((await data("category_key", { name: "Many" })).values).toHaveLength(300);
  });

  test("is replaced for a new key, and refuses what Prism would not honour", async () => {
    const it = await make("category_v2", { key: "Old", value: "v" });
    expect((await it.plan({ key: "New", value: "v" })).replacedBy).toEqual(["key"]);
    await expect(it.plan({ key: "Old", value: "v", type: "SYSTEM" })).rejects.toThrow("type must be USER");
    await expect(it.plan({ key: "Old", value: "v".repeat(65) })).rejects.toThrow("from 1 to 64 characters");
    await expect(data("category_key", { name: "Missing" })).rejects.toThrow('no category key "Missing"');
  });
});

/** One object of each inherited type: its configuration, its path, and its state as the incumbent writes it. */
async function inheritedObjects() {
  const { category: made, policy } = await policyFor(site.hosts[0]);
  const { key: name, value, extId } = made;
  const apart = await target.api.post(ANTI_POLICIES, { name, categories: [{ extId }] });
  const v3 = { description: "", api_version: "3.1", system_defined: false };
  const v4 = { type: "USER", owner_uuid: made.ownerUuid, associations: [], detailed_associations: [] };
  const stamps = ({ extId }) => ({ id: extId, ext_id: extId, create_time: "2025-01-01T00:00:00Z", created_by: {} });
  const sides = { vm_categories: [extId], host_categories: [extId] };
  return [
    ["category_key", { name }, `v3/categories/${name}`, { id: name, ...v3 }],
    ["category_value", { name, value }, `v3/categories/${name}/${value}`, { id: value, ...v3 }],
    ["category_v2", { key: name, value }, `${CATEGORIES}/${extId}`, { id: extId, ...v4 }],
    [TOGETHER, { name, ...sides }, `${HOST_POLICIES}/${policy.extId}`, stamps(policy)],
    [APART, { name, categories: [extId] }, `${ANTI_POLICIES}/${apart.extId}`, stamps(apart)],
  ];
}

test("the incumbent's state plans nothing", async () => {
  for (const [type, config, , state] of await inheritedObjects()) {
    const driven = resource(type);
    await driven.inherit({ description: "", ...config, ...state });
    expect((await driven.plan(config)).action, type).toBe("none");
  }
});

test("any field of a reply may be absent, and nothing is replaced for it", async () => {
  for (const [type, config, path, state] of await inheritedObjects()) {
    const whole = await target.api.get(path);
    const property = fc.asyncProperty(fc.subarray(Object.keys(whole)), async (kept) => {
      const part = Object.fromEntries(kept.map((field) => [field, whole[field]]));
      const reply = () => Response.json(path.startsWith("v3") ? part : { data: part });
      const stop = intercept(new RegExp(`^GET .*${path.replace(/^\w+/, "")}$`), reply);
      const driven = resource(type);
      await driven.inherit({ ...config, ...state });
      expect(["none", "update"], type).toContain((await driven.plan(config).finally(stop)).action);
    });
    await fc.assert(property, { seed: 5, numRuns: 10 });
  }
});
