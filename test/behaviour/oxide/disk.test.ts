import { expect, test } from "vitest";
import { diskIdsBySlot } from "../../support/objects/oxide-compute.ts";
import { useOxide } from "../../support/oxide.ts";
import { GIB, sceneOf } from "./instance-scene.ts";

const target = useOxide();

test.each([
  ["the new disk's creation", /^POST .*disks$/],
  ["its attachment", /^POST .*attach$/],
  ["making it the boot disk", /^PUT .*instances/],
])("if %s fails after the old boot disk is gone, the instance runs and the next apply finishes", async (_, step) => {
  const { api, disk, instance, refuse, stateOf } = await sceneOf(target);
  const [boot, data] = [await disk(), await disk()];
  const made = await instance({ disk_attachments: [boot.id, data.id] });
  const larger = { ...boot.config, size: 2 * GIB };
  expect((await boot.plan(larger)).warnings).toEqual([expect.stringContaining(`attached to instance ${made.id}`)]);
  await boot.destroy();
  const finish = async () => made.edit({ disk_attachments: [(await boot.apply(larger)).id, data.id] });

  const stop = refuse(step);
  await expect(finish()).rejects.toThrow("refused by the test");
  expect(await stateOf(made.id)).toBe("running");
  stop();

  await finish();
  expect(await diskIdsBySlot(api, made.id)).toEqual([boot.state.id, data.id]);
  expect(await api.get(`instances/${made.id}`)).toMatchObject({ run_state: "running", boot_disk_id: boot.state.id });
  expect((await made.plan()).action).toBe("none");
});

test("if a boot disk cannot be detached, the instance boots from it as before", async () => {
  const { api, disk, instance, refuse } = await sceneOf(target);
  const boot = await disk();
  const made = await instance({ boot_disk_id: boot.id });
  await boot.refresh();
  refuse(/^POST .*detach$/);
  await expect(boot.destroy()).rejects.toThrow("refused by the test");
  expect(await api.get(`instances/${made.id}`)).toMatchObject({ run_state: "running", boot_disk_id: boot.id });
  expect(boot.state.id).toBe(boot.id);
});

test("a plan that destroys a disk warns only if it is attached", async () => {
  const { disk, instance } = await sceneOf(target);
  const data = await disk();
  expect(await data.planDeletion()).toEqual([]);
  const { id } = await instance({ disk_attachments: [data.id] });
  expect(await data.planDeletion()).toEqual([expect.stringContaining(`attached to instance ${id}`)]);
});

test("a disk is not taken from an instance that the plan did not see", async () => {
  const { disk, instance, writesOf } = await sceneOf(target);
  const data = await disk();
  const seen = await instance({ disk_attachments: [data.id], start_on_create: false });
  await data.refresh();
  await seen.destroy();
  const other = await instance({ disk_attachments: [data.id] });
  const attempt = () => expect(data.destroy()).rejects.toThrow(`"${other.config.name}" (${other.id}), which the plan`);
  expect(await writesOf(attempt)).toEqual([]);
});

test.each(["running", "stopped"])("disks that are deleted together leave their instance %s", async (power_state) => {
  const { api, disk, instance, stateOf } = await sceneOf(target);
  const disks = [await disk(), await disk()];
  const made = await instance({ disk_attachments: disks.map(({ id }) => id), power_state });
  for (const each of disks) await each.refresh();
  await Promise.all(disks.map((each) => each.destroy()));
  expect(await diskIdsBySlot(api, made.id)).toEqual([]);
  expect(await stateOf(made.id)).toBe(power_state);
});

test("after a lost reply, a disk is claimed only if it is as asked", async () => {
  const { api, disk, loseReply } = await sceneOf(target);
  loseReply(/^POST .*disks$/);
  const made = await disk();
  expect((await api.get(`disks/${made.config.name}?project=demo`)).id).toBe(made.id);
  const disk_backend = { type: "distributed", disk_source: { type: "blank", block_size: 4096 } };
  loseReply(/^POST .*disks$/, (body) => ({ ...body, disk_backend }));
  await expect(disk()).rejects.toThrow("but that cannot be shown");
});

test("a read-only disk is made from a snapshot", async () => {
  const { api, disk } = await sceneOf(target);
  const snapshot = await api.post("snapshots?project=demo", { name: "s", description: "", disk: (await disk()).id });
  const made = await disk({ block_size: null, source_snapshot_id: snapshot.id, read_only: true });
  expect(await api.get(`disks/${made.id}`)).toMatchObject({ snapshot_id: snapshot.id, read_only: true });
  expect((await made.plan()).action).toBe("none");
});

test.each([
  [{ name: "data-" }, "name cannot end with a hyphen"],
  [{ size: 1e9 }, "size must be a whole number of GiB"],
  [{ block_size: 1024 }, "block_size must be one of 512, 2048, 4096"],
  [{ block_size: null }, "needs one of block_size, source_image_id, source_snapshot_id"],
  [{ source_image_id: "00000000-0000-4000-8000-000000000001" }, "Set only one of block_size and source_image_id"],
  [{ disk_type: "local" }, 'block_size cannot be set when disk_type is "local"'],
  [{ read_only: true }, "read_only needs source_image_id or source_snapshot_id"],
])("%j is refused at plan time", async (edit, message) => {
  const { provider, diskConfig } = await sceneOf(target);
  await expect(provider.resource("oxide_disk").plan(diskConfig(edit))).rejects.toThrow(message);
});
