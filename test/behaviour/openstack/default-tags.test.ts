import { describe, expect, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { Diagnostics } from "../../../src/sdk/diagnostics.ts";
import { validateConfig } from "../../../src/sdk/runtime/validate-config.ts";
import { onLab } from "../../support/target.ts";
import { ownCloud } from "./lost-replies-bench.ts";
import { subnet } from "./lost-replies-scenes.ts";
import { stage, TYPES } from "./lost-replies-types.ts";

const tagged = openstack.definition.resources.filter(({ fields }) => fields.tags);
const isTagged = ({ type }) => tagged.some(({ definition }) => definition.type === `openstack_${type}`);

/** Gives a function that puts a resource, with its state, under a provider with these defaults. */
function switching(connect, typeName: string) {
  let last = { state: null, private: new Uint8Array(), config: null };
  return async (default_tags: string[] | null) => {
    const next = (await connect({}, { default_tags, max_retries: 0 })).resource(typeName);
    last = Object.assign(next, { state: last.state, private: last.private, config: last.config });
    return next;
  };
}

test("every resource with tags takes the defaults", () => {
  expect(tagged.filter(({ fields }) => !fields.all_tags).map(({ definition }) => definition.type)).toEqual([]);
});

describe.runIf(!onLab)("default tags", () => {
  const entries = TYPES.filter((entry) => isTagged(entry) && !entry.variant).map((entry) => [entry.title, entry]);

  test.for(entries)("come, change and go on %s", async ([, entry], context) => {
    const { config, list, connect, resource } = await stage(await ownCloud(context), entry);
    const under = switching(connect, resource.typeName);
    const actions: string[] = [];
    for (const defaults of [["a", "b"], ["b", "c"], null]) {
      const it = await under(defaults);
      actions.push((await it.plan({ ...config, tags: ["own"] })).action);
      const { id, tags } = await it.apply({ ...config, tags: ["own"] });
      expect(tags).toEqual(["own"]);
      expect((await list()).find((object) => object.id === id).tags.toSorted()).toEqual([...(defaults ?? []), "own"]);
      expect((await it.plan()).action).toBe("none");
    }
    expect(actions).toEqual(["create", "update", "update"]);
  });

  // One type has an `all_tags` of its own, and the other is given one.
  describe.each([
    ["networking_network_v2", { name: "web" }, "network/networks"],
    ["lb_loadbalancer_v2", {}, "lbaas/loadbalancers"],
  ])("on %s", (type, fields, collection) => {
    async function start(context, defaults: string[] | null, tags: string[] | null = null) {
      const cloud = await ownCloud(context);
      const config = { ...fields, ...(type.startsWith("lb_") && { vip_subnet_id: (await subnet(cloud)).subnet_id }) };
      const under = switching(cloud.connect, `openstack_${type}`);
      const first = await under(defaults);
      const path = `${collection}/${(await first.apply({ ...config, tags })).id}`;
      async function setElsewhere(all: string[]) {
        if (!type.startsWith("lb_")) return cloud.api.put(`${path}/tags`, { tags: all });
        await cloud.api.put(path, { loadbalancer: { tags: all } });
        await cloud.api.until("it", async () => (await cloud.api.get(path)).provisioning_status === "ACTIVE");
      }
      const inCloud = async () => (await cloud.api.get(path)).tags.toSorted();
      return { cloud, config, under, first, setElsewhere, inCloud };
    }

    test("one that was taken off elsewhere is put back, and the tags of others stay", async (context) => {
      const { under, first, setElsewhere, inCloud } = await start(context, ["a"]);
      await setElsewhere(["a", "theirs"]);
      expect((await first.plan()).action).toBe("none");
      await setElsewhere(["theirs"]);
      expect((await first.plan()).planned.all_tags).toContain("a");
      await first.apply();
      expect(await inCloud()).toEqual(["a", "theirs"]);
      await (await under(null)).apply();
      expect(await inCloud()).toEqual(["theirs"]);
    });

    test("a tag that is also the resource's own stays while either names it", async (context) => {
      const { config, under, inCloud } = await start(context, ["a", "b"], ["a", "b"]);
      const it = await under(["a"]);
      expect((await it.plan()).action).toBe("none");
      await it.apply({ ...config, tags: ["b"] });
      expect(await inCloud()).toEqual(["a", "b"]);
      await it.apply(config);
      expect(await inCloud()).toEqual(["a"]);
      await (await under(null)).apply({ ...config, tags: ["a"] });
      expect(await inCloud()).toEqual(["a"]);
    });

    test("a removal that failed is planned again", async (context) => {
      const { cloud, under, inCloud } = await start(context, ["a"]);
      const it = await under(null);
      const stop = cloud.intercept(/^PUT/, () => new Response("{}", { status: 400 }));
      await expect(it.apply().finally(stop)).rejects.toThrow("400");
      await it.apply();
      expect(await inCloud()).toEqual([]);
    });

    test("an import does not take them for the resource's own", async (context) => {
      const { cloud, config, first } = await start(context, ["a"], ["own"]);
      const copy = (await cloud.connect({}, { default_tags: ["a"] })).resource(first.typeName);
      await copy.import(first.state.id);
      expect((await copy.plan({ ...config, tags: ["own"] })).action).toBe("none");
    });

    test("inherited state plans nothing without them, and an update with them", async (context) => {
      const { under, first } = await start(context, null, ["own"]);
      await first.inherit(first.state);
      expect((await first.plan()).action).toBe("none");
      expect(await (await under(["a"])).plan()).toMatchObject({
        action: "update",
        planned: { all_tags: ["own", "a"] },
      });
    });
  });
});

test.each(["", "a,b", "a/b", "x".repeat(61)])("the default tag %j is refused", (tag) => {
  const diagnostics = new Diagnostics();
  validateConfig({ ...openstack, definition: {} }, { default_tags: [tag] }, diagnostics);
  expect(diagnostics.list).toMatchObject([{ detail: expect.stringContaining("1 to 60 characters") }]);
});
