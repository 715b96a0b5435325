// Whose object it is after a lost reply, and writes that are repeated while the first is at work.
import { describe, expect, test, vi } from "vitest";
import { onLab } from "../../support/target.ts";
import { PUBLIC_KEY } from "./compute-bench.ts";
import { failure, MARKER, ownCloud } from "./lost-replies-bench.ts";
import { stage, TYPES } from "./lost-replies-types.ts";

vi.setConfig({ maxConcurrency: 24 });

const WRITE = /^(POST|PUT)/;
const titled = (...titles: string[]) => titles.map((title) => [title, TYPES.find((entry) => entry.title === title)]);

const MARKED = titled(
  "networking_network_v2",
  "networking_floatingip_v2",
  "blockstorage_volume_v3",
  "compute_instance_v2, resized and rebuilt",
  "fw_policy_v2",
  "compute_instance_snapshot_v2",
);
const KEYED = titled(
  "networking_secgroup_rule_v2",
  "networking_router_interface_v2, subnet_id",
  "compute_keypair_v2, given",
  "compute_keypair_v2, generated",
  "compute_volume_attach_v2",
  "compute_interface_attach_v2, port_id",
  "compute_interface_attach_v2, fixed_ip",
  "objectstorage_container_v1",
  "objectstorage_object_v1",
);

async function scene(context, entry, env = {}) {
  const cloud = await ownCloud(context);
  const staged = await stage(cloud, entry);
  const provider = await staged.connect(env);
  const others = (await staged.list()).length;
  const added = async () => (await staged.list()).length - others;
  return { ...staged, cloud, provider, added, blank: () => provider.resource(staged.resource.typeName) };
}

describe.runIf(!onLab).concurrent("a marker", () => {
  test.for(MARKED)("gives each of three identical %s its own object", async ([, entry], context) => {
    const { cloud, config, list, blank, added } = await scene(context, entry);
    cloud.intercept(/^POST/, async ({ forward }) => (await forward()) && failure());
    const states = await Promise.all([blank(), blank(), blank()].map((sibling) => sibling.apply(config)));
    expect(new Set(states.map(({ id }) => id)).size).toBe(3);
    expect(await added()).toBe(3);
    expect(JSON.stringify(await list())).not.toMatch(MARKER);
  });

  test.for(MARKED.slice(0, -1))("lets a %s that lands after the resend be swept", async ([, entry], context) => {
    const { cloud, config, list, blank, added } = await scene(context, entry);
    let late: () => Promise<Response>;
    const statuses = [];
    const stop = cloud.intercept(/^POST/, async ({ forward }) => {
      if (!late) {
        late = forward;
        return failure();
      }
      stop();
      statuses.push((await late()).ok);
    });
    const { id } = await blank().apply(config);
    expect(statuses).toEqual([true]);
    await cloud.api.until("the duplicate to go", async () => (await added()) === 1);
    expect((await list()).map((object) => object.id)).toContain(id);
  });

  test.for(MARKED)("is needed to claim a %s", async ([, entry], context) => {
    const { cloud, config, list, blank, added } = await scene(context, entry, { FREEHOLD_MARKERS: "off" });
    const resource = blank();
    cloud.lose(/^POST/);
    await expect(resource.apply(config)).rejects.toThrow(/cannot be shown.*tofu import/s);
    expect(resource.state).toBeNull();
    expect(await added()).toBe(1);
    expect(JSON.stringify(await list())).not.toMatch(MARKER);
  });

  const LOOKUPS = {
    networking_network_v2: ({ id }) => ["networking_network_v2", { network_id: id }],
    blockstorage_volume_v3: () => ["blockstorage_volume_v3", {}],
    fw_policy_v2: ({ id }) => ["fw_policy_v2", { policy_id: id }],
    compute_instance_snapshot_v2: ({ name }) => ["images_image_v2", { name }],
  };
  test.for(titled(...Object.keys(LOOKUPS)))("that is left on a %s is invisible", async ([type, entry], context) => {
    const { cloud, config, list, blank, provider } = await scene(context, entry);
    const refusal = () => Response.json({ message: "No." }, { status: 403 });
    cloud.intercept(/^(PUT|PATCH)/, ({ line }) => (line.endsWith("/tags") ? undefined : refusal()));
    const resource = blank();
    await resource.apply(config);
    expect(resource.warnings.join()).toContain("still has its marker");
    expect(JSON.stringify(await list())).toMatch(MARKER);

    expect((await resource.plan()).action).toBe("none");
    const [source, query] = LOOKUPS[type](resource.state);
    const found = await provider.data(`openstack_${source}`, query);
    expect(found.id).toBe(resource.state.id);
    expect(JSON.stringify([found, resource.state])).not.toMatch(MARKER);
  });
});

describe.runIf(!onLab).concurrent("a key", () => {
  const loseEveryWrite = (cloud) => cloud.intercept(WRITE, async ({ forward }) => (await forward()) && failure());

  test.for(KEYED)("does not claim a %s that was there before", async ([, entry], context) => {
    const { cloud, config, list, resource, connect } = await scene(context, entry);
    await resource.apply(config);
    const before = await list();
    const late = (await connect({}, { max_retries: 0 })).resource(resource.typeName);
    loseEveryWrite(cloud);
    await expect(late.apply(config)).rejects.toThrow(/No effect of the request|already exists/);
    expect(late.state).toBeNull();
    expect(await list()).toEqual(before);
  });

  test.for(KEYED)("does not claim a sibling's %s", async ([, entry], context) => {
    const { cloud, config, resource, connect, added } = await scene(context, entry);
    const provider = await connect({}, { max_retries: 0 });
    const siblings = [provider.resource(resource.typeName), provider.resource(resource.typeName)];
    // Both have seen the key free before either request lands. The refusal of the second is lost.
    let bothSent: () => void;
    const barrier = new Promise<void>((resolve) => (bothSent = resolve));
    let first: Promise<Response>;
    const stop = cloud.intercept(WRITE, async ({ forward }) => {
      if (!first) {
        first = barrier.then(forward);
        return first;
      }
      stop();
      bothSent();
      await first;
      return (await forward()) && failure();
    });
    const outcomes = await Promise.allSettled(siblings.map((sibling) => sibling.apply(config)));
    expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect(siblings.filter(({ state }) => state)).toHaveLength(1);
    expect(await added()).toBe(1);
  });

  test("neither claims nor deletes a key pair that somebody made meanwhile", async (context) => {
    const cloud = await ownCloud(context);
    cloud.intercept(/^POST/, async ({ body }) => {
      if (body.includes("public_key")) return undefined;
      await cloud.api.post("compute/os-keypairs", { keypair: { name: "key", public_key: PUBLIC_KEY } });
      return failure();
    });
    await expect(cloud.make("compute_keypair_v2", { name: "key" })).rejects.toThrow("cannot be shown");
    expect((await cloud.api.get("compute/os-keypairs/key")).public_key).toBe(PUBLIC_KEY);
  });
});

describe.runIf(!onLab).concurrent("Ctrl-C while a reply is being lost", () => {
  const all = [...MARKED, ...KEYED, ...titled("images_image_v2, fetched by Glance", "blockstorage_volume_attach_v3")];
  test.for(all)("leaves the %s in state", async ([, entry], context) => {
    const { cloud, config, blank, provider, added, resource: next } = await scene(context, entry);
    const stop = cloud.intercept(WRITE, async ({ body, forward }) => {
      if (/os-reserve|os-initialize/.test(body)) return undefined;
      stop();
      await forward();
      provider.session.stop();
      return failure();
    });
    const resource = blank();
    await resource.apply(config).catch(() => undefined);
    expect(await added()).toBe(1);
    Object.assign(next, { state: resource.state, private: resource.private });
    expect((await next.refresh())?.id).toEqual(expect.any(String));
  });
});

describe.runIf(!onLab).concurrent("a write that is repeated while the first is at work", () => {
  const all = titled(
    "blockstorage_volume_v3",
    "compute_volume_attach_v2",
    "compute_interface_attach_v2, port_id",
    "compute_instance_v2, resized and rebuilt",
    "images_image_v2, uploaded",
    "fw_group_v2",
    "fw_firewall_v1",
    "lb_pool_v1",
    "lb_vip_v1",
  );
  test.for(all)("does not fail a %s", async ([, entry], context) => {
    const { cloud, config, edits, resource, added } = await scene(context, entry);
    const repeated = new Set();
    cloud.intercept(/^(PUT|DELETE|POST)/, async ({ line, body, forward }) => {
      const isRepeatable = !line.startsWith("POST") || /confirmResize|forceDelete|changePassword/.test(body);
      if (isRepeatable && !repeated.has(line + body)) repeated.add(line + body) && (await forward());
    });
    await resource.apply(config);
    for (const edit of edits) await resource.apply({ ...resource.config, ...edit });
    await resource.destroy();
    expect(repeated.size).toBeGreaterThan(0);
    expect(await added()).toBe(0);
  });

  test("does not delete the archived version that a lost DELETE brought back", async (context) => {
    const { make, lose, api } = await ownCloud(context);
    await make("objectstorage_container_v1", { name: "archive" });
    const versioning_legacy = [{ type: "versions", location: "archive" }];
    await make("objectstorage_container_v1", { name: "box", versioning_legacy });
    const object = await make("objectstorage_object_v1", { container_name: "box", name: "a", content: "old" });
    await object.apply({ ...object.config, content: "new" });
    lose(/^DELETE/);
    await object.destroy();
    expect((await api.send("GET", "swift/box/a")).text).toBe("old");
  });
});
