import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, blank, resource, make, data, intercept, rewrite, writesOf } = useCloud();
const VOLUME = "blockstorage_volume_v3";
const ONE_VOLUME = /^GET .*\/volumes\/[\da-f-]+$/;

const pathOf = ({ state }) => `volume/volumes/${state.id}`;
const until = (path: string, status: string) =>
  target.api.until(`${path} to be ${status}`, async () => (await target.api.get(path)).status === status);
const showing = (fields: object) => rewrite(ONE_VOLUME, { reply: ({ volume }) => Object.assign(volume, fields) });

/** Attaches the volume to a new server, behind the provider's back. */
async function attach(volume) {
  const { api } = target;
  const flavor = (await api.get("compute/flavors")).find(({ name }) => name === "m1.tiny");
  const imageRef = (await data("images_image_v2", { name: "tiny" })).id;
  const server = { name: uniqueName(), flavorRef: flavor.id, imageRef, networks: "none" };
  const { id } = await api.post("compute/servers", { server });
  onTestFinished(() => api.remove(`compute/servers/${id}`));
  await until(`compute/servers/${id}`, "ACTIVE");
  await api.post(`compute/servers/${id}/os-volume_attachments`, { volumeAttachment: { volumeId: volume.state.id } });
  await until(pathOf(volume), "in-use");
  return id;
}

async function snapshotOf(volume) {
  const { id } = await target.api.post("volume/snapshots", { snapshot: { volume_id: volume.state.id, force: true } });
  onTestFinished(() => target.api.remove(`volume/snapshots/${id}`));
  await until(`volume/snapshots/${id}`, "available");
  return id;
}

describe("destroying a volume", () => {
  test("detaches it first, but only from a server that the plan saw", async () => {
    const volume = await make(VOLUME, { size: 1 });
    const path = pathOf(volume);
    const server = await attach(volume);
    await expect(volume.destroy()).rejects.toThrow(`attached to server ${server}, which the plan did not show`);
    expect((await target.api.get(path)).status).toBe("in-use");

    expect((await volume.refresh()).attachment).toMatchObject([{ instance_id: server }]);
    await volume.destroy();
    expect(await target.api.exists(path)).toBe(false);
    expect(await target.api.get(`compute/servers/${server}/os-volume_attachments`)).toEqual([]);
  });

  test("names the snapshots that hold it, and does not detach it in vain", async () => {
    const volume = await make(VOLUME, { size: 1 });
    const refusal = `must be deleted first: ${await snapshotOf(volume)}`;
    await expect(volume.destroy()).rejects.toThrow(refusal);
    await attach(volume);
    await volume.refresh();
    await expect(volume.destroy()).rejects.toThrow(refusal);
    expect((await target.api.get(pathOf(volume))).status).toBe("in-use");
  });
});

describe("changing a volume", () => {
  test("it cannot shrink, and grows while attached only with enable_online_resize", async () => {
    const volume = await make(VOLUME, { size: 2 });
    await expect(volume.plan({ size: 1 })).rejects.toThrow(/cannot shrink.*\[at size\]/);
    await attach(volume);
    await expect(volume.apply({ size: 3, name: "renamed" })).rejects.toThrow("enable_online_resize");
    expect(volume.state).toMatchObject({ name: "renamed", size: 2 });
    expect((await volume.apply({ size: 3, enable_online_resize: true })).size).toBe(3);
  });

  test("drift in metadata is shown, and Cinder's own keys are left alone", async () => {
    const volume = await make(VOLUME, { size: 1, metadata: { a: "1" } });
    await target.api.post(`${pathOf(volume)}/metadata`, { metadata: { readonly: "False" } });
    expect((await volume.plan()).action).toBe("none");
    await target.api.post(`${pathOf(volume)}/metadata`, { metadata: { a: "2", b: "3" } });
    expect((await volume.apply()).metadata).toEqual({ a: "1", readonly: "False" });
  });

  test("its data source filters by each argument", async () => {
    const name = uniqueName();
    const { id } = (await admin.make(VOLUME, { size: 1, name, metadata: { a: "1" } })).state;
    const { host, volume_type } = await admin.data(VOLUME, { name });
    const filters = { status: "available", bootable: "false", host, volume_type };
    expect((await admin.data(VOLUME, { name, ...filters })).id).toBe(id);
    for (const other of [
      { status: "error" },
      { bootable: "true" },
      { host: "x" },
      { volume_type: "x" },
      { metadata: { a: "2" } },
    ]) {
      await expect(admin.data(VOLUME, { name, ...other })).rejects.toThrow("No volume matches");
    }
  });
});

describe("creating a volume", () => {
  test("backup_id and consistency_group_id reach Cinder, and source_replica is refused", async () => {
    const id = randomUUID();
    await expect(make(VOLUME, { size: 1, backup_id: id })).rejects.toThrow(`Backup ${id} could not be found`);
    await expect(make(VOLUME, { size: 1, consistency_group_id: id })).rejects.toThrow(`${id} could not be found`);
    await expect(make(VOLUME, { size: 1, source_replica: id })).rejects.toThrow("has dropped source_replica");
  });

  test.each([
    [{ size: 0 }, /at least 1/],
    [{ size: 1, image_id: "i", snapshot_id: "s" }, /only one of image_id and snapshot_id/],
    [{ size: 1, volume_retype_policy: "always" }, /on-demand/],
  ])("bad input is refused in the plan: %j", async (config, message) => {
    await expect((await blank(VOLUME)).plan(config)).rejects.toThrow(message);
  });
});

describe.runIf(!onLab)("with Cinder's replies changed", () => {
  test("a restore from a backup is waited for", async () => {
    rewrite(/^POST .*volumes$/, { request: ({ volume }) => delete volume.backup_id });
    let polls = 0;
    rewrite(ONE_VOLUME, {
      reply: ({ volume }) => ++polls <= 4 && Object.assign(volume, { status: "restoring-backup" }),
    });
    await make(VOLUME, { size: 1, backup_id: randomUUID() });
    expect(polls).toBeGreaterThan(4);
  });

  test("every scheduler hint is sent", async () => {
    const sent = [];
    rewrite(/^POST .*volumes$/, { request: (body) => sent.push(body["OS-SCH-HNT:scheduler_hints"]) });
    const [a, b, c] = [randomUUID(), randomUUID(), randomUUID()];
    const named = { same_host: [a], different_host: [b], local_to_instance: c, query: '["=","$x",1]' };
    await make(VOLUME, { size: 1, scheduler_hints: [{ ...named, additional_properties: { rack: "r" } }] });
    expect(sent).toEqual([{ ...named, rack: "r" }]);
  });

  test("status error reports Cinder's reason, and the id is saved", async () => {
    const volume = await resource(VOLUME);
    showing({ status: "error" });
    intercept(/messages$/, ({ url }) => {
      const resource_uuid = new URL(url).searchParams.get("resource_uuid");
      return Response.json({ messages: [{ resource_uuid, user_message: "No back end has room." }] });
    });
    await expect(volume.apply({ size: 1 })).rejects.toThrow("its status is error. No back end has room.");
    expect(await target.api.exists(pathOf(volume))).toBe(true);
    expect(await volume.refresh()).not.toBeNull();
  });

  test("the id is saved when the wait times out", async () => {
    await make(VOLUME, { size: 1 });
    const volume = await resource(VOLUME);
    showing({ status: "creating" });
    await expect(volume.apply({ size: 1, timeouts: { create: "300ms" } })).rejects.toThrow(/timed out.*to be created/i);
    expect(await target.api.exists(pathOf(volume))).toBe(true);
  });

  test("a delete that ends in error_deleting fails, and keeps the state", async () => {
    const volume = await make(VOLUME, { size: 1 });
    intercept(/^DELETE/, () => {
      showing({ status: "error_deleting" });
      return new Response(null, { status: 202 });
    });
    await expect(volume.destroy()).rejects.toThrow("was not deleted; its status is error_deleting");
    expect(volume.state).not.toBeNull();
  });

  test("a retype that Cinder quietly gives up is an error", async () => {
    const volume = await make(VOLUME, { size: 1 });
    intercept(/action$/, () => new Response(null, { status: 202 }));
    await expect(volume.apply({ size: 1, volume_type: "fast" })).rejects.toThrow("was not retyped");
    expect(volume.state.volume_type).toBe("__DEFAULT__");
  });

  test("a volume that the cloud moved, or whose source it forgot, is not replaced", async () => {
    const source_vol_id = (await make(VOLUME, { size: 1 })).state.id;
    const volume = await make(VOLUME, { size: 1, source_vol_id, availability_zone: "nova" });
    showing({ availability_zone: "moved", source_volid: null });
    expect(await volume.plan()).toMatchObject({
      action: "none",
      warnings: [expect.stringContaining("put it in moved")],
    });
    expect((await volume.plan({ ...volume.config, availability_zone: "third" })).action).toBe("replace");
  });

  test("a full quota is reported at once", async () => {
    const volume = await resource(VOLUME);
    const writes = await writesOf(() => expect(volume.apply({ size: 1_000_000_000 })).rejects.toThrow("a quota"));
    expect(writes).toHaveLength(1);
    expect(volume.state).toBeNull();
  });
});

describe.runIf(!onLab)("on an old Cinder", () => {
  const old = useCloud({ maxMicroversion: { volume: "3.0" } });

  test("a plain volume works, and backup_id names the microversion that it needs", async () => {
    expect((await (await old.make(VOLUME, { size: 1 })).apply({ size: 2 })).size).toBe(2);
    await expect(old.make(VOLUME, { size: 1, backup_id: randomUUID() })).rejects.toThrow(/backup_id needs .* 3\.47/);
  });
});
