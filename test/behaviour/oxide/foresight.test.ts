import { randomUUID } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { GIB, sceneOf } from "./instance-scene.ts";
import { refusal, useRack } from "./rack.ts";

const { target, connect, blank, intercept } = useRack();
const from = (field: string, id: string) => ({ block_size: null, [field]: id });
const warningsOf = async (type: string, config) => (await (await blank(type)).plan(config)).warnings;

beforeAll(async () => {
  const { silo_id } = await target.api.get("me");
  await target.api.put(`system/silos/${silo_id}/quotas`, { cpus: 4, memory: 8 * GIB, storage: 10 * GIB });
});

test("a 507 reports the limits and their use", async () => {
  const { disk, instance } = await sceneOf(target);
  await disk({ size: 6 * GIB });
  await instance();
  await expect(disk({ size: 5 * GIB })).rejects.toThrow(
    /Storage Limit Exceeded.*uses 1 of 4 vCPUs, 1 of 8 GiB of memory, 6 of 10 GiB of storage/s,
  );
  intercept(/utilization/, () => refusal(403, "Forbidden", "Forbidden"));
  await expect(disk({ size: 5 * GIB })).rejects.toThrow(/Storage Limit Exceeded.*operator\.$/s);
});

test.each(["image", "snapshot"])(
  "the plan warns of a missing %s, the more so before it destroys a disk",
  async (noun) => {
    const { disk, diskConfig } = await sceneOf(target);
    const source = from(`source_${noun}_id`, randomUUID());
    expect(await warningsOf("disk", diskConfig(source))).toEqual([expect.stringContaining(`${noun} does not exist`)]);
    const made = await disk();
    expect((await made.plan({ ...made.config, ...source })).warnings).toEqual([
      expect.stringMatching(/would be destroyed.*has no .* its data are destroyed before/),
    ]);
    await made.destroy();
  },
);

test("a source that is gone matters only when the disk is replaced", async () => {
  const { api, disk } = await sceneOf(target);
  const origin = await disk();
  const { id } = await api.post("snapshots?project=demo", { name: "gone", description: "", disk: origin.id });
  expect(await warningsOf("disk", { ...origin.config, ...from("source_snapshot_id", id) })).toEqual([]);
  const made = await disk(from("source_snapshot_id", id));
  await api.remove(`snapshots/${id}`);
  expect(await made.plan()).toMatchObject({ action: "none", warnings: [] });
  expect((await made.plan({ ...made.config, description: "new" })).warnings).toEqual([
    expect.stringContaining("would be destroyed"),
  ]);
});

test("the plan warns of one object above a whole quota, and not of one that equals it or stays stopped", async () => {
  const { diskConfig, instanceConfig, instance } = await sceneOf(target);
  expect(await warningsOf("disk", diskConfig({ size: 11 * GIB }))).toEqual([
    expect.stringContaining("needs 11 GiB of storage, but the silo's whole quota is 10 GiB"),
  ]);
  const large = { ncpus: 5, memory: 9 * GIB };
  expect(await warningsOf("instance", instanceConfig(large))).toEqual([
    expect.stringContaining("needs 5 vCPUs"),
    expect.stringContaining("needs 9 GiB of memory"),
  ]);
  expect(await warningsOf("disk", diskConfig({ size: 10 * GIB }))).toEqual([]);
  for (const more of [
    { ncpus: 4, memory: 8 * GIB },
    { ...large, start_on_create: false },
    { ...large, power_state: "stopped" },
  ]) {
    expect(await warningsOf("instance", instanceConfig(more))).toEqual([]);
  }

  const made = await instance();
  const edited = async (more) => (await made.plan({ ...made.config, ncpus: 5, ...more })).warnings.join();
  expect(await edited({})).toContain("will be left stopped");
  expect(await edited({ name: "other" })).toContain("is destroyed first");
});

test.each([
  ["a 403", () => refusal(403, "Forbidden", "Forbidden")],
  ["a lasting 500", () => refusal(500, "Internal", "Internal Server Error")],
  ["a proxy's 404 page", () => new Response("<html>Not Found</html>", { status: 404 })],
  ["an empty object", () => Response.json({})],
])("the plan is silent after %s", async (_, reply) => {
  const { diskConfig } = await sceneOf(target);
  intercept(/utilization|images/, reply);
  expect(await warningsOf("disk", diskConfig({ size: 11 * GIB, ...from("source_image_id", randomUUID()) }))).toEqual(
    [],
  );
});

test("twenty new disks of one image cost the plan two requests", async () => {
  const { api, diskConfig } = await sceneOf(target);
  const source = from("source_image_id", (await api.get("images/tiny")).id);
  const provider = await connect({ FREEHOLD_SHARING: "on" });
  const start = target.simulator.requests.length;
  await Promise.all(Array.from({ length: 20 }, () => provider.resource("oxide_disk").plan(diskConfig(source))));
  expect(target.simulator.requests.length - start).toBe(2);
});
