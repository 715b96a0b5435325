import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { onLab } from "../../support/target.ts";
import { edit, INSTANCE, NOTHING, planEdit, useBench } from "./compute-bench.ts";

const bench = useBench();
const { target } = bench;
const onSimulator = test.runIf(!onLab);

const sha1 = (text: string) => createHash("sha1").update(text).digest("hex");

/** Boots a server, and resolves to it and to the request, which the lab does not show. */
async function bootAndWatch(more) {
  if (onLab) return { server: await bench.boot(more) };
  const server = bench.resource(INSTANCE);
  const [{ body }] = await bench.writesOf(() => server.apply(bench.config(more)));
  return { server, body };
}

describe("what Nova cannot return", () => {
  test("every scheduler hint, the zone hint and personality are sent", async () => {
    const { id } = (await bench.boot()).state;
    const stranger = "00000000-0000-4000-8000-000000000000";
    const plain = { same_host: [id], different_host: [stranger], target_cell: "cell1", different_cell: ["cell2"] };
    const hints = {
      ...plain,
      query: [">=", "$free_ram_mb", "1"],
      build_near_host_ip: "10.0.0.1/8",
      additional_properties: { rack: "7" },
    };
    const { server, body } = await bootAndWatch({
      scheduler_hints: [hints],
      availability_zone_hints: "nova",
      personality: [{ file: "/etc/motd", content: "hello" }],
    });
    const shown = await target.api.call("GET", `compute/servers/${server.state.id}`, undefined, {
      "openstack-api-version": "compute 2.100",
    });
    expect(shown.pinned_availability_zone).toBe("nova");
    expect(shown.scheduler_hints).toEqual({
      ...plain,
      target_cell: ["cell1"],
      query: ['[">=","$free_ram_mb","1"]'],
      build_near_host_ip: ["10.0.0.1"],
      cidr: ["/8"],
      rack: ["7"],
    });
    if (body) expect(body.server.personality).toEqual([{ path: "/etc/motd", contents: btoa("hello") }]);
    expect(await server.plan()).toMatchObject(NOTHING);
    const { replacedBy } = await planEdit(server, {
      scheduler_hints: [plain],
      availability_zone_hints: "b",
      personality: [],
    });
    expect(replacedBy.sort()).toEqual(["availability_zone_hints", "personality", "scheduler_hints"]);
  });

  test("every block_device field is sent", async () => {
    const [type, sharedType] = [await bench.volumeType(), await bench.volumeType({ multiattach: "<is> True" })];
    const shared = await bench.volume({ volume_type: sharedType.name });
    const flavor = await bench.flavor({ "OS-FLV-EXT-DATA:ephemeral": 1 });
    const root = bench.bootDisk({ volume_type: type.name, device_type: "disk", disk_bus: "virtio" });
    const data = { source_type: "volume", uuid: shared.id, boot_index: -1 };
    const scratch = {
      source_type: "blank",
      destination_type: "local",
      volume_size: 1,
      guest_format: "ext4",
      boot_index: -1,
    };
    const { server, body } = await bootAndWatch({
      flavor_name: flavor.name,
      block_device: [root, { ...data, multiattach: true }, scratch],
    });
    if (body) expect(body.server.block_device_mapping_v2).toMatchObject([root, data, scratch]);

    const attached = (await bench.show(server))["os-extended-volumes:volumes_attached"];
    expect(attached).toContainEqual({ id: shared.id, delete_on_termination: false });
    const path = `volume/volumes/${attached.find(({ id }) => id !== shared.id).id}`;
    expect((await target.api.get(path)).volume_type).toBe(type.name);
    expect(await server.plan()).toMatchObject(NOTHING);
    await server.destroy();
    await target.api.until("the boot volume to go", async () => !(await target.api.exists(path)));
  });

  onSimulator("admin_pass is sent at boot, and changed in place", async () => {
    const { server, body } = await bootAndWatch({ admin_pass: "first" });
    expect(body.server.adminPass).toBe("first");
    expect(await bench.writesOf(() => edit(server, { admin_pass: "second" }))).toMatchObject([
      { body: { changePassword: { adminPass: "second" } } },
    ]);
  });

  onSimulator.each([
    ["#!/bin/sh\necho é\n", Buffer.from("#!/bin/sh\necho é\n").toString("base64")],
    [btoa("#cloud-config"), btoa("#cloud-config")],
  ])("user_data %j is encoded once, and stored as a digest", async (user_data, sent) => {
    const server = await bench.boot({ user_data });
    expect((await bench.show(server))["OS-EXT-SRV-ATTR:user_data"]).toBe(sent);
    expect(server.state.user_data).toBe(sha1(user_data));
  });

  onSimulator("an import records it without a write, and only a later edit replaces", async () => {
    const server = await bench.boot({
      user_data: "first",
      config_drive: true,
      image_name: null,
      block_device: [bench.bootDisk()],
    });
    const copy = bench.provider.resource(INSTANCE);
    await copy.import(server.state.id);
    expect(await bench.writesOf(() => copy.apply(server.config))).toEqual([]);
    expect(await copy.plan()).toMatchObject(NOTHING);
    expect((await planEdit(copy, { user_data: "second" })).replacedBy).toEqual(["user_data"]);
  });
});

describe.runIf(!onLab)("the incumbent's state", () => {
  /** The server's state as the incumbent keeps it: without our additions, and without the ports that Nova made. */
  async function inherited(server, quirks = {}) {
    const { addresses: _, hostname: __, ...state } = server.state;
    const network = state.network.map((block) => ({ ...block, port: "" }));
    const copy = bench.provider.resource(INSTANCE);
    await copy.inherit({ ...state, network, ...quirks });
    copy.config = server.config;
    return copy;
  }

  test("user_data as a SHA-1 matches its text, and under ignore_changes itself", async () => {
    const copy = await inherited(await bench.boot({ user_data: "hello\n" }), {
      user_data: "f572d396fae9206628714fb2ce00f72e94f2258f",
    });
    expect(await copy.plan()).toMatchObject(NOTHING);
    expect(await planEdit(copy, { user_data: copy.state.user_data })).toMatchObject(NOTHING);
    expect((await planEdit(copy, { user_data: "other" })).replacedBy).toEqual(["user_data"]);
  });

  test("the sentence in place of a volume's image is no change, whether or not an image is configured", async () => {
    const server = await bench.boot({ image_name: null, block_device: [bench.bootDisk()] });
    const copy = await inherited(server, {
      image_id: "Attempt to boot from volume - no image supplied",
      image_name: null,
    });
    for (const change of [{}, { image_id: bench.tiny.id }, { image_name: "tiny" }]) {
      expect(await planEdit(copy, change)).toMatchObject(NOTHING);
    }
  });

  test("the sentence in place of a deleted image never rebuilds, though a new image has the name", async () => {
    const image = await bench.image();
    const server = await bench.boot({ image_name: image.name });
    await target.api.remove(`image/images/${image.id}`);
    const copy = await inherited(server, { image_name: "Image not found" });
    expect(await bench.writesOf(() => edit(copy, { image_name: "tiny" }))).toEqual([]);
    expect(copy.state.image_id).toBe(image.id);
    expect(await copy.plan()).toMatchObject(NOTHING);
  });

  test("a blank flavor is read again", async () => {
    const flavor = await bench.flavor();
    const server = await bench.boot({ flavor_name: flavor.name });
    await target.admin.remove(`compute/flavors/${flavor.id}`);
    const copy = await inherited(server, { flavor_id: "", flavor_name: "" });
    expect(await copy.plan()).toMatchObject(NOTHING);
    expect(copy.state).toMatchObject({ flavor_id: flavor.id, flavor_name: flavor.name });
  });

  test("IPv6 addresses lose their brackets", async () => {
    const { id } = await bench.network("fd00:4::/64");
    const server = await bench.boot({ network: [{ uuid: id, fixed_ip_v6: "fd00:4::40" }] });
    const network = [{ ...server.state.network[0], port: "", fixed_ip_v6: "[fd00:4::40]" }];
    const copy = await inherited(server, { network, access_ip_v6: "[fd00:4::40]" });
    expect(await copy.plan()).toMatchObject(NOTHING);
    expect(copy.state).toMatchObject({ access_ip_v6: "fd00:4::40", network: server.state.network });
  });

  test("a block that it made up for another resource's port never detaches that port", async () => {
    const server = await bench.boot({ network: [], network_mode: "none" });
    const attachment = bench.resource("openstack_compute_interface_attach_v2");
    const { port_id } = await attachment.apply({ instance_id: server.state.id, network_id: bench.home.id });
    const [{ mac_address }] = await bench.portsOf(server);
    const copy = await inherited(server, { network: [{ mac: mac_address, access_network: false }] });
    expect(await copy.plan()).toMatchObject(NOTHING);
    const given = await bench.port();
    await edit(copy, { network_mode: null, network: [{ port: given.id }] });
    expect((await bench.portsOf(server)).map(({ id }) => id).sort()).toEqual([port_id, given.id].sort());
  });

  test("blocks find their ports, and not another resource's on the same network", async () => {
    const server = await bench.boot();
    const attachment = bench.resource("openstack_compute_interface_attach_v2");
    await attachment.apply({ instance_id: server.state.id, network_id: bench.home.id });
    expect((await (await inherited(server)).refresh()).network).toEqual(server.state.network);

    await target.api.remove(`network/ports/${server.state.network[0].port}`);
    expect((await (await inherited(server)).refresh()).network).toEqual([]);
  });
});
