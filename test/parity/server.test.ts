import { expect, test } from "vitest";
import {
  cleanUp,
  disappears,
  make,
  makeSubnet,
  NO_SUCH_ID,
  refused,
  settles,
  succeeds,
  tinyImageId,
  uniqueName,
  useTarget,
} from "./target.ts";

const { demo } = useTarget();
const idle = (status: string) => ({ status, "OS-EXT-STS:task_state": null });

async function request(fields: object, extras = {}, version = "2.67") {
  const server = { name: uniqueName(), flavorRef: "1", imageRef: await tinyImageId(demo), networks: "none", ...fields };
  return demo.compute.at(version).post("/servers", { server, ...extras });
}

async function boot(fields: object, extras = {}, outcome = "ACTIVE") {
  const { id } = await succeeds(request(fields, extras), 202);
  const path = `/servers/${id}`;
  cleanUp(demo.compute, path);
  const server = await settles(demo.compute, path, idle(outcome));
  const act = (action: object) => demo.compute.post(`${path}/action`, action);
  async function reach(status: string, action: object, replyStatus = 202) {
    await succeeds(act(action), replyStatus);
    return settles(demo.compute, path, idle(status));
  }
  return { id, path, server, act, reach };
}

test("a bad request to boot is refused at once", async () => {
  const blank = { source_type: "blank", destination_type: "volume", volume_size: 1, boot_index: -1 };
  const cases = [
    [{ flavorRef: "x" }, "Flavor x could not be found."],
    [{ imageRef: NO_SUCH_ID }, "Can not find requested image"],
    [{ imageRef: "" }, "Missing imageRef attribute"],
    [{ key_name: "x" }, "Invalid key_name provided."],
    [{ networks: [{ uuid: NO_SUCH_ID }] }, `Network ${NO_SUCH_ID} could not be found.`],
    [{ networks: [{ port: NO_SUCH_ID }] }, `Port id ${NO_SUCH_ID} could not be found.`],
    [{ availability_zone: "x" }, "The requested availability zone is not available"],
    [{ metadata: { a: 1 } }, "1 is not of type 'string'"],
    [{ user_data: "a" }, "'a' is not a 'base64'"],
    [{ personality: [] }, "('personality' was unexpected)"],
    [{ hostname: "web" }, "('hostname' was unexpected)"],
    [{ block_device_mapping_v2: [blank] }, "Boot sequence for the instance"],
  ] as const;
  for (const [fields, message] of cases) await refused(request(fields), 400, "badRequest", message);
  await refused(request({ hypervisor_hostname: "compute1" }, {}, "2.74"), 403, "forbidden", "requested_destination");
});

test("a snapshot is a private image that names its server", async () => {
  const { id, path, act, reach } = await boot({});
  const createImage = { name: uniqueName(), metadata: { role: "base" } };
  await refused(act({ createImage: {} }), 400, "badRequest", "'name' is a required property");
  const image_id = await succeeds(demo.compute.at("2.45").post(`${path}/action`, { createImage }), 202);
  cleanUp(demo.image, `/images/${image_id}`);
  expect(await settles(demo.image, `/images/${image_id}`, { status: "active" })).toMatchObject({
    name: createImage.name,
    visibility: "private",
    image_type: "snapshot",
    instance_uuid: id,
    base_image_ref: await tinyImageId(demo),
    min_disk: 1,
    role: "base",
  });
  await settles(demo.compute, path, idle("ACTIVE"));
  await reach("RESCUE", { rescue: null }, 200);
  await refused(act({ createImage }), 409, "conflictingRequest", "while it is in vm_state rescued");
});

test("Nova deletes the ports that it made, and leaves the user's", async () => {
  const { network_id } = await makeSubnet(demo.network);
  const own = await make(demo.network, "/ports", "port", { network_id });
  const { id, path, server } = await boot({
    networks: [{ uuid: network_id, fixed_ip: "10.1.0.1" }, { port: own.id }],
    tags: ["t"],
  });
  expect(Object.values(server.addresses).flat()).toContainEqual(
    expect.objectContaining({ addr: "10.1.0.1", "OS-EXT-IPS:type": "fixed" }),
  );
  expect(server).toMatchObject({ flavor: { id: "1" }, security_groups: [{ name: "default" }, { name: "default" }] });
  expect(server).not.toHaveProperty("tags");
  const newer = await succeeds(demo.compute.at("2.47").get(path));
  expect(newer).toMatchObject({ tags: ["t"], flavor: { original_name: "m1.tiny" } });
  expect(newer.flavor).not.toHaveProperty("id");
  expect(await succeeds(demo.network.get(`/ports/${own.id}`))).toMatchObject({
    device_id: id,
    device_owner: "compute:nova",
  });

  const attach = (interfaceAttachment: object) => demo.compute.post(`${path}/os-interface`, { interfaceAttachment });
  await refused(attach({ port_id: own.id }), 409, "conflictingRequest", "is still in use");
  const added = await succeeds(attach({ net_id: network_id }));
  await succeeds(demo.compute.delete(`${path}/os-interface/${added.port_id}`), 202);
  await disappears(demo.network, `/ports/${added.port_id}`);

  await succeeds(demo.compute.delete(path), 204);
  await disappears(demo.compute, path);
  expect(await succeeds(demo.network.get(`/ports?network_id=${network_id}`))).toMatchObject([
    { id: own.id, device_id: "", dns_name: "" },
  ]);
});

test("actions need the right state, and a resize or rebuild keeps a stopped server stopped", async () => {
  const { path, act, reach } = await boot({});
  await refused(
    act({ "os-start": null }),
    409,
    "conflictingRequest",
    /^Cannot 'start' instance \S+ while it is in vm_state active$/,
  );
  await refused(act({ resize: { flavorRef: "1" } }), 400, "badRequest", "instances must change flavor");
  await refused(act({ "os-resetState": { state: "error" } }), 403, "forbidden");
  await reach("PAUSED", { pause: null });
  await reach("ACTIVE", { unpause: null });
  await reach("SHUTOFF", { "os-stop": null });
  expect((await reach("VERIFY_RESIZE", { resize: { flavorRef: "2" } })).flavor.id).toBe("2");
  await refused(
    demo.compute.post(`${path}/metadata`, { metadata: { a: "b" } }),
    409,
    "conflictingRequest",
    "vm_state resized",
  );
  await reach("SHUTOFF", { confirmResize: null }, 204);
  await reach("SHUTOFF", { rebuild: { imageRef: await tinyImageId(demo) } });
  await reach("SHELVED_OFFLOADED", { shelve: null });
  await reach("ACTIVE", { unshelve: null });
  const history = await succeeds(demo.compute.get(`${path}/os-instance-actions`));
  expect(
    history
      .map(({ action }) => action)
      .reverse()
      .join(" "),
  ).toBe("create pause unpause stop resize confirmResize rebuild shelve unshelve");
});

test("a third server of an anti-affinity group finds no host", async () => {
  const group = await make(
    demo.compute,
    "/os-server-groups",
    "server_group",
    { name: uniqueName(), policies: ["anti-affinity"] },
    200,
  );
  const hints = { "os:scheduler_hints": { group: group.id } };
  const [first, second] = [await boot({}, hints), await boot({}, hints)];
  expect(first.server.hostId).not.toBe(second.server.hostId);
  const { server } = await boot({}, hints, "ERROR");
  expect(server.fault).toMatchObject({ code: 500, message: expect.stringContaining("No valid host was found.") });
});

test("a root volume stays attached and goes with the server, and another outlives it", async () => {
  const data = await make(demo.volume, "/volumes", "volume", { name: uniqueName(), size: 1 }, 202);
  const volumePath = `/volumes/${data.id}`;
  const root = {
    source_type: "image",
    uuid: await tinyImageId(demo),
    destination_type: "volume",
    volume_size: 1,
    boot_index: 0,
  };
  const { id, path, server } = await boot({ imageRef: "", block_device_mapping_v2: [root] });
  const rootId = server["os-extended-volumes:volumes_attached"][0].id;
  const attachments = `${path}/os-volume_attachments`;
  const volumeAttachment = { volumeId: rootId, delete_on_termination: true };
  await succeeds(demo.compute.at("2.85").put(`${attachments}/${rootId}`, { volumeAttachment }), 202);
  expect(server.image).toBe("");
  await refused(
    demo.compute.delete(`${attachments}/${rootId}`),
    400,
    "badRequest",
    "Cannot detach a root device volume",
  );

  await settles(demo.volume, volumePath, { status: "available" });
  const attach = () => demo.compute.post(attachments, { volumeAttachment: { volumeId: data.id } });
  expect(await succeeds(attach())).toEqual({ id: data.id, volumeId: data.id, serverId: id, device: "/dev/sdb" });
  await settles(demo.volume, volumePath, { status: "in-use", attachments: [{ server_id: id, device: "/dev/sdb" }] });
  await refused(attach(), 400, "badRequest", "already attached");
  await refused(demo.volume.delete(volumePath), 400, "badRequest", "Volume status must be available");
  const extend = { "os-extend": { new_size: 2 } };
  await refused(demo.volume.post(`${volumePath}/action`, extend), 400, "badRequest", "currently in-use");
  await succeeds(demo.volume.at("3.42").post(`${volumePath}/action`, extend), 202);
  await settles(demo.volume, volumePath, { status: "in-use", size: 2 });

  await succeeds(demo.compute.delete(path), 204);
  await disappears(demo.volume, `/volumes/${rootId}`);
  await settles(demo.volume, volumePath, { status: "available", attachments: [] });
});

test("a server that boots from a volume still reports the imageRef that it was given", async () => {
  const uuid = await tinyImageId(demo);
  const root = {
    source_type: "image",
    uuid,
    destination_type: "volume",
    volume_size: 1,
    boot_index: 0,
    delete_on_termination: true,
  };
  const { server } = await boot({ block_device_mapping_v2: [root] });
  expect(server).toMatchObject({ image: { id: uuid }, "os-extended-volumes:volumes_attached": [{}] });
});
