import { describe, expect, test } from "vitest";
import { onLab, uniqueName } from "../../support/target.ts";
import { edit, INSTANCE, NOTHING, planEdit, useBench } from "./compute-bench.ts";

const bench = useBench();
const { target } = bench;
const onSimulator = test.runIf(!onLab);

describe("labels", () => {
  test("drift of managed metadata is shown and mended, and the keys of others stay", async () => {
    const server = await bench.boot({ metadata: { role: "db", tier: "1" } });
    const path = `compute/servers/${server.state.id}/metadata`;
    await target.api.put(path, { metadata: { role: "edited", theirs: "1" } });
    expect(await server.plan()).toMatchObject({ action: "update" });
    expect(server.state.metadata).toEqual({ role: "edited" });
    await server.apply();
    expect(await target.api.get(path)).toEqual({ role: "db", tier: "1", theirs: "1" });
    expect(server.state.all_metadata).toEqual({ role: "db", tier: "1", theirs: "1" });
  });

  onSimulator("changing metadata sends the difference, and never touches security groups", async () => {
    const group = await bench.group();
    const server = await bench.boot({ metadata: { a: "1", b: "2", c: "3" }, security_groups: [group.name] });
    expect(await bench.writesOf(() => edit(server, { metadata: { a: "1", b: "new" } }))).toEqual([
      { line: "DELETE servers/ID/metadata/c" },
      { line: "POST servers/ID/metadata", body: { metadata: { b: "new" } } },
    ]);
  });

  test("hostname is sent, read and changed in place, and outlasts a new name", async () => {
    const server = await bench.boot({ hostname: "db-1" });
    expect((await bench.show(server))["OS-EXT-SRV-ATTR:hostname"]).toBe("db-1");
    const { id } = server.state;
    await edit(server, { hostname: "db-2.example.test", name: "renamed" });
    expect(await bench.show(server)).toMatchObject({
      id,
      name: "renamed",
      "OS-EXT-SRV-ATTR:hostname": "db-2.example.test",
    });
    expect(await planEdit(server, { hostname: null })).toMatchObject(NOTHING);
  });

  onSimulator("no empty update is sent", async () => {
    const server = await bench.boot();
    const local = {
      force_delete: true,
      vendor_options: [{ ignore_resize_confirmation: true }],
      timeouts: { update: "5m" },
    };
    expect(await bench.writesOf(() => edit(server, local))).toEqual([]);
    expect(server.state).toMatchObject(local);
  });
});

describe("flavor and image", () => {
  test("a retired flavor and a deleted image never replace or rebuild a server", async () => {
    const [flavor, image] = [await bench.flavor(), await bench.image()];
    const server = await bench.boot({ flavor_name: flavor.name, image_name: image.name });
    await target.admin.remove(`compute/flavors/${flavor.id}`);
    await target.api.remove(`image/images/${image.id}`);
    expect(await server.plan()).toMatchObject(NOTHING);
    const byId = { flavor_name: null, image_name: null, flavor_id: flavor.id, image_id: image.id };
    expect(await planEdit(server, byId)).toMatchObject(NOTHING);

    const { id } = server.state;
    await edit(server, { flavor_name: "m1.tiny" });
    expect(await bench.show(server)).toMatchObject({ id, status: "ACTIVE", flavor: { original_name: "m1.tiny" } });
  });

  onSimulator("a rebuild that erases the disk is warned of, and keeps the interfaces", async () => {
    const image = await bench.image();
    const server = await bench.boot();
    const { network } = server.state;
    expect(await planEdit(server, { image_name: image.name })).toMatchObject({
      action: "update",
      warnings: [expect.stringContaining("its root disk erased")],
    });
    expect(await edit(server, { image_name: image.name })).toMatchObject({ image_id: image.id, network });
    expect((await bench.show(server)).image.id).toBe(image.id);
  });

  onSimulator("a renamed image rebuilds nothing, under its old name or its new one", async () => {
    const image = await bench.image();
    const server = await bench.boot({ image_name: image.name });
    const name = uniqueName();
    await target.api.call("PATCH", `image/images/${image.id}`, [{ op: "replace", path: "/name", value: name }], {
      "content-type": "application/openstack-images-v2.1-json-patch",
    });
    expect(await server.plan()).toMatchObject(NOTHING);
    expect(await bench.writesOf(() => edit(server, { image_name: name }))).toEqual([]);
    expect(await server.plan()).toMatchObject(NOTHING);
  });

  onSimulator("OS_FLAVOR_* and OS_IMAGE_* fill in for what is left out", async () => {
    const unset = { flavor_name: null, image_name: null };
    const byName = await bench.connect({ OS_FLAVOR_NAME: "m1.small", OS_IMAGE_NAME: "tiny" });
    const byId = await bench.connect({ OS_FLAVOR_ID: "2", OS_IMAGE_ID: bench.tiny.id });
    for (const provider of [byName, byId]) {
      expect((await bench.boot(unset, provider)).state).toMatchObject({ flavor_id: "2", image_name: "tiny" });
    }
    expect((await bench.boot({}, byId)).state.flavor_id).toBe("1");
  });

  onSimulator("ignore_resize_confirmation leaves the confirmation to the cloud", async () => {
    const server = await bench.boot({ vendor_options: [{ ignore_resize_confirmation: true }] });
    const confirmLater = async () => {
      await target.api.until("the resize", async () => (await bench.show(server)).status === "VERIFY_RESIZE");
      const seen = target.simulator.requests.length;
      const polls = () => target.simulator.requests.slice(seen).filter(({ path }) => path.endsWith(server.state.id));
      await target.api.until("the provider to look twice", async () => polls().length >= 2);
      await target.api.post(`compute/servers/${server.state.id}/action`, { confirmResize: null });
    };
    const writes = await bench.writesOf(() => Promise.all([edit(server, { flavor_name: "m1.small" }), confirmLater()]));
    expect(writes.map(({ body }) => body)).toEqual([{ resize: { flavorRef: "2" } }, { confirmResize: null }]);
    expect(server.state).toMatchObject({ flavor_id: "2", power_state: "active" });
  });
});

describe("disks", () => {
  const volumesOf = async (server) => (await bench.show(server))["os-extended-volumes:volumes_attached"];

  test("image_id with a volume boot converges and never rebuilds, and the boot volume grows in place", async () => {
    const image = await bench.image();
    const server = await bench.boot({ image_name: null, image_id: bench.tiny.id, block_device: [bench.bootDisk()] });
    expect(await server.plan()).toMatchObject(NOTHING);
    const [{ id }] = await volumesOf(server);

    const change = { image_id: image.id, block_device: [bench.bootDisk({ volume_size: 2 })] };
    expect(await planEdit(server, change)).toMatchObject({
      action: "update",
      warnings: [expect.stringContaining("not rebuilt")],
    });
    await edit(server, change);
    expect(await target.api.get(`volume/volumes/${id}`)).toMatchObject({
      size: 2,
      status: "in-use",
      volume_image_metadata: { image_id: bench.tiny.id },
    });
    expect(await server.plan()).toMatchObject(NOTHING);
    expect((await planEdit(server, { block_device: [bench.bootDisk()] })).replacedBy).toEqual(["block_device"]);
  });

  test("a replacement that would delete a managed volume warns, and the advice saves the volume", async () => {
    const volume = await bench.volume({ imageRef: bench.tiny.id });
    const disk = { source_type: "volume", uuid: volume.id, destination_type: "volume", delete_on_termination: true };
    const config = bench.config({ image_name: null, block_device: [disk] });
    const server = bench.resource(INSTANCE);
    expect((await server.plan(config)).warnings).toEqual([expect.stringContaining("deleted with the server")]);
    await server.apply(config);
    expect(await server.plan()).toMatchObject(NOTHING);

    const kept = [{ ...disk, delete_on_termination: false }];
    for (const change of [
      { user_data: "new" },
      { user_data: "new", block_device: kept },
      { block_device: [bench.bootDisk()] },
    ]) {
      expect(await planEdit(server, change)).toMatchObject({
        action: "replace",
        warnings: [expect.stringContaining(`Nova will delete volume ${volume.id}`)],
      });
    }
    const { id } = await edit(server, { block_device: kept });
    expect((await edit(server, { user_data: "new" })).id).not.toBe(id);
    expect(await volumesOf(server)).toEqual([{ id: volume.id, delete_on_termination: false }]);
  });

  test("a server boots from its image when its only block_device is a data disk", async () => {
    const disk = { source_type: "blank", destination_type: "volume", volume_size: 1, delete_on_termination: true };
    const server = await bench.boot({ block_device: [disk] });
    expect((await bench.show(server)).image.id).toBe(bench.tiny.id);
    expect(await volumesOf(server)).toHaveLength(1);
    expect(await server.plan()).toMatchObject(NOTHING);
  });
});

describe("status", () => {
  test("power_state goes through paused, shelved_offloaded and shutoff, and keeps the interfaces", async () => {
    const server = await bench.boot({ power_state: "paused" });
    const { network } = server.state;
    expect((await bench.show(server)).status).toBe("PAUSED");
    for (const power_state of ["shelved_offloaded", "SHUTOFF"]) {
      expect(await edit(server, { power_state })).toMatchObject({ power_state, network });
      expect((await bench.show(server)).status).toBe(power_state.toUpperCase());
      expect(await server.plan()).toMatchObject(NOTHING);
    }
  });

  test("a server in RESCUE is read and left alone, and one deleted elsewhere is planned again", async () => {
    const server = await bench.boot({ stop_before_destroy: true, force_delete: true });
    await target.api.act(server.state.id, { rescue: null }, "RESCUE");
    expect(await server.plan()).toMatchObject({ action: "none", warnings: [expect.stringContaining("status RESCUE")] });

    const { state } = server;
    await target.api.remove(`compute/servers/${state.id}`);
    expect(await server.plan()).toMatchObject({ action: "create" });
    server.state = state;
    await server.destroy();
    expect(server.state).toBeNull();
  });

  onSimulator.each(["ERROR", "MIGRATING", "VERIFY_RESIZE", "REBOOT", "BUILD", "UNKNOWN", "NEW_IN_2040"])(
    "a server in %s is read and left alone",
    async (status) => {
      const server = await bench.boot();
      bench.rewrite(/GET servers\/ID$/, (body) => Object.assign(body.server, { status }));
      expect(await server.plan()).toMatchObject({ action: "none", planned: { power_state: status.toLowerCase() } });
    },
  );

  onSimulator("a soft-deleted server counts as gone", async () => {
    const server = await bench.boot();
    const { state } = server;
    bench.rewrite(/GET servers\/ID$/, (body) => Object.assign(body.server, { status: "SOFT_DELETED" }));
    expect(await server.refresh()).toBeNull();
    server.state = state;
  });

  onSimulator("any optional field may be missing from a reply", async () => {
    const server = await bench.boot({
      metadata: { a: "1" },
      tags: ["a"],
      availability_zone: "nova",
      security_groups: ["default"],
    });
    const { state } = server;
    for (const field of Object.keys(await bench.show(server)).filter((name) => !["id", "status"].includes(name))) {
      const restore = bench.rewrite(/GET servers\/ID$/, (body) => delete body.server[field]);
      expect(await server.plan(), field).toMatchObject(NOTHING);
      expect(server.state, field).toEqual(state);
      restore();
    }
  });

  onSimulator("stop_before_destroy, detach_ports_before_destroy and force_delete act in that order", async () => {
    const options = {
      stop_before_destroy: true,
      force_delete: true,
      vendor_options: [{ detach_ports_before_destroy: true }],
    };
    const server = await bench.boot(options);
    expect(await bench.writesOf(() => server.destroy())).toEqual([
      { line: "POST servers/ID/action", body: { "os-stop": null } },
      { line: "DELETE servers/ID/os-interface/ID" },
      { line: "POST servers/ID/action", body: { forceDelete: null } },
    ]);
  });
});

describe("placement", () => {
  onSimulator("a server that the cloud has moved is not replaced, but one whose zone is edited is", async () => {
    const server = await bench.boot({ availability_zone: "nova" });
    bench.rewrite(/GET servers\/ID$/, (body) => Object.assign(body.server, { "OS-EXT-AZ:availability_zone": "east" }));
    expect(await server.plan()).toMatchObject({
      action: "none",
      warnings: [expect.stringContaining("has been moved")],
    });
    expect(await planEdit(server, { availability_zone: "east" })).toMatchObject(NOTHING);
    expect((await planEdit(server, { availability_zone: "west" })).replacedBy).toEqual(["availability_zone"]);
  });

  test("an administrator chooses the hypervisor", async () => {
    const admin = await bench.connect(target.adminEnv);
    const unplugged = { network: [], network_mode: "none" };
    const first = await bench.boot(unplugged, admin);
    const { hypervisor_hostname } = first.state;
    const second = await bench.boot({ ...unplugged, hypervisor_hostname }, admin);
    expect((await bench.show(second))["OS-EXT-SRV-ATTR:hypervisor_hostname"]).toBe(hypervisor_hostname);
    expect(await second.plan()).toMatchObject(NOTHING);
    expect((await planEdit(second, { hypervisor_hostname: "other" })).replacedBy).toEqual(["hypervisor_hostname"]);
  });

  onSimulator("ZONE:HOST converges, and only another host replaces the server", async () => {
    const admin = await bench.connect(target.adminEnv);
    const server = await bench.boot({ network: [], network_mode: "none", availability_zone: "nova:compute2" }, admin);
    expect(server.state.hypervisor_hostname).toBe("compute2");
    expect(await server.plan()).toMatchObject(NOTHING);
    expect(await planEdit(server, { availability_zone: "nova" })).toMatchObject(NOTHING);
    expect((await planEdit(server, { availability_zone: "nova:compute1" })).action).toBe("replace");
  });
});
