/** State transitions, on a clock that moves only when the test says so. */
import { expect, test } from "vitest";
import { logIn } from "../../../test/parity/session.ts";
import { refused, succeeds, tinyImageId } from "../../../test/parity/target.ts";
import { createOpenStack } from "./index.ts";
import { resolveSettings } from "./settings.ts";

async function start() {
  const due: (() => void)[] = [];
  const cloud = createOpenStack("http://127.0.0.1", resolveSettings(), {
    later: (step) => void due.push(step),
    stopped: new AbortController().signal,
  });
  const demo = await logIn(cloud.env, cloud.fetch);
  const admin = await logIn(cloud.adminEnv, cloud.fetch);
  const tick = () => due.splice(0).map((step) => step());
  const settle = () => {
    while (due.length > 0) tick();
  };
  async function boot(fields = {}) {
    const server = { name: "a", flavorRef: "1", imageRef: await tinyImageId(demo), ...fields };
    const path = `/servers/${(await succeeds(demo.compute.post("/servers", { server }), 202)).id}`;
    return {
      path,
      read: () => succeeds(demo.compute.get(path)),
      act: (action: object) => demo.compute.post(`${path}/action`, action),
    };
  }
  return { demo, admin, tick, settle, boot };
}

test("a client that does not wait for a server is refused", async () => {
  const { demo, settle, boot } = await start();
  const { path, read, act } = await boot();
  expect((await read()).status).toBe("BUILD");
  await refused(act({ "os-stop": null }), 409, "conflictingRequest", "vm_state building");
  settle();
  await succeeds(act({ resize: { flavorRef: "2" } }), 202);
  expect(await read()).toMatchObject({ status: "RESIZE", flavor: { id: "1" } });
  await refused(act({ confirmResize: null }), 409, "conflictingRequest");
  settle();
  await succeeds(act({ revertResize: null }), 202);
  settle();
  expect(await read()).toMatchObject({ status: "ACTIVE", flavor: { id: "1" } });
  await succeeds(demo.compute.delete(path), 204);
  expect(await read()).toMatchObject({ status: "ACTIVE", "OS-EXT-STS:task_state": "deleting" });
  settle();
  await refused(demo.compute.get(path), 404, "itemNotFound");
});

test("a client that does not wait for a volume is refused", async () => {
  const { demo, tick, settle, boot } = await start();
  const { path } = await boot();
  settle();
  const { id } = await succeeds(demo.volume.post("/volumes", { volume: { size: 1 } }), 202);
  const status = async () => (await succeeds(demo.volume.get(`/volumes/${id}`))).status;
  const attach = () => demo.compute.post(`${path}/os-volume_attachments`, { volumeAttachment: { volumeId: id } });
  const detach = () => demo.compute.delete(`${path}/os-volume_attachments/${id}`);
  await refused(attach(), 400, "badRequest", "current status is creating");
  tick();
  await succeeds(attach());
  for (const passing of ["reserved", "attaching"]) {
    expect(await status()).toBe(passing);
    await refused(detach(), 400, "badRequest", "must be 'in-use'");
    tick();
  }
  await succeeds(detach(), 202);
  expect(await status()).toBe("detaching");
  await refused(demo.volume.delete(`/volumes/${id}`), 400, "badRequest");
  tick();
  expect(await status()).toBe("available");
});

test.for([0, 1, 2, 3])("a server deleted %i steps into its build leaves nothing behind", async (steps) => {
  const { demo, tick, settle, boot } = await start();
  const network = await succeeds(demo.network.post("/networks", { network: {} }), 201);
  await succeeds(
    demo.network.post("/subnets", { subnet: { network_id: network.id, ip_version: 4, cidr: "10.0.0.0/24" } }),
    201,
  );
  const root = {
    source_type: "image",
    uuid: await tinyImageId(demo),
    destination_type: "volume",
    volume_size: 1,
    boot_index: 0,
  };
  const { path } = await boot({ imageRef: "", block_device_mapping_v2: [{ ...root, delete_on_termination: true }] });
  for (let step = 0; step < steps; step++) tick();
  await succeeds(demo.compute.delete(path), 204);
  settle();
  expect(await succeeds(demo.compute.get("/servers"))).toEqual([]);
  expect(await succeeds(demo.network.get("/ports"))).toEqual([]);
  expect(await succeeds(demo.volume.get("/volumes"))).toEqual([]);
});

test("a resize that finds no host shows only in the history", async () => {
  const { demo, admin, settle, boot } = await start();
  const huge = await succeeds(
    admin.compute.post("/flavors", { flavor: { name: "huge", vcpus: 2000, ram: 512, disk: 1 } }),
  );
  const { path, read, act } = await boot();
  settle();
  await succeeds(act({ resize: { flavorRef: huge.id } }), 202);
  settle();
  expect(await read()).toMatchObject({ status: "ACTIVE", flavor: { id: "1" } });
  expect((await succeeds(demo.compute.get(`${path}/os-instance-actions`)))[0]).toMatchObject({
    action: "resize",
    message: "Error",
  });
});
