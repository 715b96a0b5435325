import { readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { drive } from "../../support/driver.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { seeded } from "../../support/objects/nutanix-vm-v3.ts";
import { specPath } from "../../support/openapi.ts";

const TYPE = "nutanix_virtual_machine";
const OTHER_ID = "11111111-2222-4333-8444-555555555555";

const target = useNutanix();
let provider: Awaited<ReturnType<typeof drive>>;
let ids: Awaited<ReturnType<typeof seeded>>;
beforeAll(async () => {
  provider = await drive(target.provider, target.env);
  ids = await seeded(target.api);
});

const base = () => ({ name: "web", cluster_uuid: ids.cluster, num_sockets: 2, memory_size_mib: 1024 });
const image = (uuid = ids.image) => ({ data_source_reference: { kind: "image", uuid } });
const sized = (...sizes: number[]) => sizes.map((disk_size_mib) => ({ disk_size_mib }));
const at = (index: number, adapter_type = "SCSI", device_type = "DISK") => ({
  device_properties: [{ device_type, disk_address: { adapter_type, device_index: String(index) } }],
});
const uuids = (devices) => devices.map(({ uuid }) => uuid);

async function make(config = {}) {
  const vm = provider.resource(TYPE);
  onTestFinished(() => vm.destroy());
  await vm.apply({ ...base(), ...config });
  const path = `v3/vms/${vm.state.id}`;
  const cloud = async () => (await target.api.get(path)).status.resources;
  return Object.assign(vm, {
    path,
    cloud,
    planWith: (edits) => vm.plan({ ...vm.config, ...edits }),
    /** Applies edits, and expects the next plan to be empty. */
    async change(edits) {
      await vm.apply({ ...vm.config, ...edits });
      expect((await vm.plan()).action).toBe("none");
    },
    async behind(edit) {
      const found = await target.api.get(path);
      edit(found.spec.resources);
      await target.api.put(path, found);
    },
  });
}

function intercept(handler) {
  const stop = target.simulator.intercept(handler);
  onTestFinished(stop);
  return stop;
}

const isCall = (request: Request, method: string, path: string) =>
  request.method === method && request.url.endsWith(path);

const answerWith = (path: string, body) =>
  intercept((request) => (isCall(request, "GET", path) ? Response.json(body) : undefined));

/** Collects the `spec.resources` of each PUT. `answer` may reply in the simulator's place. */
function watchWrites(path: string, answer = (_resources): Response | undefined => undefined) {
  const writes = [];
  intercept(async (request) => {
    if (!isCall(request, "PUT", path)) return undefined;
    writes.push((await request.clone().json()).spec.resources);
    return answer(writes.at(-1));
  });
  return writes;
}

const refusal = (status = 422) =>
  Response.json({ state: "ERROR", message_list: [{ reason: "INVALID_REQUEST", message: "No room." }] }, { status });

describe("disks without an address", () => {
  test.each([
    { from: [10, 20, 30], to: [10, 30], kept: [0, 2] },
    { from: [10, 20, 30], to: [30, 10, 20], kept: [2, 0, 1] },
    { from: [10, 20], to: [10, 15, 20], kept: [0, -1, 1] },
    { from: [10, 10], to: [20, 20], kept: [0, 1] },
    { from: [10, 10], to: [10, 10, 10], kept: [0, 1, -1] },
  ])("from $from to $to keep $kept", async ({ from, to, kept }) => {
    const vm = await make({ power_state: "OFF", disk_list: sized(...from) });
    const before = uuids(vm.state.disk_list);
    await vm.change({ disk_list: sized(...to) });
    expect(uuids(vm.state.disk_list).map((uuid) => before.indexOf(uuid))).toEqual(kept);
    expect(vm.state.disk_list).toMatchObject(sized(...to));
    expect(uuids((await vm.cloud()).disk_list).sort()).toEqual(uuids(vm.state.disk_list).sort());
  });

  test.each([
    { from: [10, 10, 10], to: [10, 10], error: /could mean the disk at SCSI.0 or the one at SCSI.2/ },
    { from: [10, 20, 30], to: [10, 40], error: /could mean the disk at SCSI.1 or the one at SCSI.2/ },
    { from: [10, 20], to: [20, 30], error: /could mean/ },
    { from: [10, 20], to: [10, 15], error: /disk_list\[1\] is smaller.*cannot shrink/ },
  ])("from $from to $to are refused", async ({ from, to, error }) => {
    const vm = await make({ power_state: "OFF", disk_list: sized(...from) });
    await expect(vm.planWith({ disk_list: sized(...to) })).rejects.toThrow(error);
  });
});

describe("disks", () => {
  test("of equal size go by their address, and the plan names the one to be deleted", async () => {
    const disks = [0, 1, 2].map((index) => ({ disk_size_mib: 10, ...at(index) }));
    const vm = await make({ disk_list: disks });
    const [first, , last] = uuids(vm.state.disk_list);
    const edit = { disk_list: [disks[0], disks[2]] };
    expect((await vm.planWith(edit)).warnings).toEqual([expect.stringMatching(/will be deleted.*SCSI.1 \(10 MiB\)/)]);
    await vm.change(edit);
    expect(uuids((await vm.cloud()).disk_list)).toEqual([first, last]);
  });

  test("from an image get their size, grow, and replace the VM for another image", async () => {
    const vm = await make({ disk_list: [{ ...image(), disk_size_mib: 4096 }] });
    const [{ uuid, disk_size_mib }] = (await vm.cloud()).disk_list;
    expect(disk_size_mib).toBe(4096);
    await vm.change({ disk_list: [{ ...image(), disk_size_bytes: 2 ** 33 }] });
    expect((await vm.cloud()).disk_list).toMatchObject([{ uuid, disk_size_mib: 8192 }]);
    expect(await vm.planWith({ disk_list: [image(OTHER_ID)] })).toMatchObject({
      replacedBy: ["disk_list"],
      warnings: [expect.stringContaining("Another image replaces the VM"), expect.stringContaining("has no image")],
    });
  });

  test("that Prism makes at their image's size are grown before the first boot", async () => {
    intercept(async (request) => {
      if (!isCall(request, "POST", "v3/vms")) return undefined;
      const body = await request.clone().json();
      if (!body.spec.resources.disk_list[0].disk_size_mib) return undefined;
      delete body.spec.resources.disk_list[0].disk_size_mib;
      return Response.json((await target.api.send("POST", "v3/vms", body)).body, { status: 202 });
    });
    const vm = await make({ disk_list: [{ ...image(), disk_size_mib: 4096 }] });
    expect((await vm.cloud()).disk_list).toMatchObject(sized(4096));
  });

  test("keep an image that Prism no longer names", async () => {
    const vm = await make({ disk_list: [image()] });
    const reply = await target.api.get(vm.path);
    answerWith(vm.path, reply);
    for (const data_source_reference of [undefined, { kind: "vm_disk", uuid: OTHER_ID }]) {
      for (const { resources } of [reply.spec, reply.status])
        Object.assign(resources.disk_list[0], { data_source_reference });
      expect((await vm.plan()).action).toBe("none");
    }
  });

  test("take an image into a drive in place", async () => {
    const drive = at(0, "IDE", "CDROM");
    const vm = await make({ disk_list: [drive] });
    const [{ uuid }] = vm.state.disk_list;
    await vm.change({ disk_list: [{ ...drive, ...image() }] });
    expect((await vm.cloud()).disk_list).toMatchObject([{ uuid, ...image() }]);
  });

  test("change around the cloud-init drive, which is told from the user's own", async () => {
    const drive = at(0, "IDE", "CDROM");
    const vm = await make({ guest_customization_cloud_init_user_data: btoa("#cloud-config"), disk_list: [drive] });
    await vm.change({ disk_list: [drive, ...sized(10)] });
    const all = [vm.state.cloud_init_cdrom_uuid, ...uuids(vm.state.disk_list)];
    expect(uuids((await vm.cloud()).disk_list).sort()).toEqual(all.sort());

    const imported = provider.resource(TYPE);
    await imported.import(vm.state.id);
    // Prism lists the drive last, so the first apply records the blocks' order.
    const writes = watchWrites(vm.path);
    await imported.apply(vm.config);
    expect(writes).toEqual([]);
    expect(imported.state.disk_list).toEqual(vm.state.disk_list);
  });
});

test("removing the first interface leaves the second as it was", async () => {
  const vm = await make({ nic_list: [{ subnet_uuid: ids.subnet }, { subnet_uuid: ids.subnet }] });
  const [, { uuid, mac_address, ip_endpoint_list }] = vm.state.nic_list;
  await vm.change({ nic_list: [{ subnet_uuid: ids.subnet, ip_endpoint_list, is_connected: "false" }] });
  expect((await vm.cloud()).nic_list).toMatchObject([{ uuid, mac_address, ip_endpoint_list, is_connected: false }]);
});

test("the wait for an address ends with a warning, and a learned one shows later", async () => {
  const vm = await make({ power_state: "OFF", nic_list: [{ subnet_uuid: ids.subnet }] });
  const reply = await target.api.get(vm.path);
  const [nic] = reply.status.resources.nic_list;
  nic.ip_endpoint_list = [];
  watchWrites(vm.path, () => {
    reply.status.resources.power_state = "ON";
    return undefined;
  });
  const now = performance.now.bind(performance);
  let skipped = 0;
  intercept((request) => {
    if (!isCall(request, "GET", vm.path)) return undefined;
    skipped += 31_000;
    return Response.json(reply);
  });
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + skipped);
  onTestFinished(() => clock.mockRestore());

  await vm.apply({ ...vm.config, power_state: "ON" });
  expect(vm.warnings).toEqual([expect.stringContaining("The VM has no address yet")]);
  nic.ip_endpoint_list = [{ ip: "192.0.2.77", type: "LEARNED" }];
  expect((await vm.plan()).action).toBe("none");
  expect(vm.state.nic_list[0].ip_endpoint_list).toEqual(nic.ip_endpoint_list);
});

describe("power", () => {
  test.each([
    [{ memory_size_mib: 2048, num_sockets: 4, name: "new", description: "Hot" }, ["ON"]],
    [{ disk_list: sized(10) }, ["ON"]],
    [{ memory_size_mib: 2048, use_hot_add: false }, ["OFF", "OFF", "ON"]],
    [{ num_sockets: 1 }, ["OFF", "OFF", "ON"]],
    [{ disk_list: [at(1, "IDE", "CDROM")] }, ["OFF", "OFF", "ON"]],
    [
      { boot_device_order_list: ["NETWORK", "DISK", "CDROM"], hardware_clock_timezone: "Europe/Oslo" },
      ["OFF", "OFF", "ON"],
    ],
    [{ serial_port_list: [{ index: 0, is_connected: true }], num_vcpus_per_socket: 2 }, ["OFF", "OFF", "ON"]],
  ])("%j writes with the VM %j, as the plan says", async (edits, states) => {
    const vm = await make();
    const { warnings } = await vm.planWith(edits);
    expect(warnings.some((warning) => warning.includes("will be restarted"))).toBe(states.includes("OFF"));
    const writes = watchWrites(vm.path);
    await vm.change(edits);
    expect(writes.map(({ power_state }) => power_state)).toEqual(states);
  });

  test("a VM that someone turned off stays off through a change", async () => {
    const vm = await make();
    await vm.behind((resources) => Object.assign(resources, { power_state: "OFF" }));
    await vm.change({ num_sockets: 1 });
    expect(await vm.cloud()).toMatchObject({ power_state: "OFF", num_sockets: 1 });
  });

  test("is restored after a change that fails, or else by the next apply", async () => {
    const vm = await make();
    const { config } = vm;
    let canStart = true;
    watchWrites(vm.path, ({ num_sockets, power_state }) =>
      num_sockets === 1 || (power_state === "ON" && !canStart) ? refusal() : undefined,
    );
    await expect(vm.apply({ ...config, num_sockets: 1 })).rejects.toThrow("No room.");
    expect(vm.state).toMatchObject({ power_state: "ON", num_sockets: 2 });

    canStart = false;
    await expect(vm.apply()).rejects.toThrow("No room.");
    expect(vm.state.power_state).toBe("OFF");
    canStart = true;
    await vm.apply(config);
    expect((await vm.cloud()).power_state).toBe("ON");
  });
});

test("an update keeps what the provider does not know, and the id in metadata stays known", async () => {
  const vm = await make({ nic_list: [{ subnet_uuid: ids.subnet }] });
  const reply = await target.api.get(vm.path);
  reply.spec.resources.disable_branding = true;
  reply.spec.resources.nic_list[0].vlan_mode = "TRUNKED";
  answerWith(vm.path, reply);
  const writes = watchWrites(vm.path, () => refusal());
  const config = { ...vm.config, nic_list: [{ subnet_uuid: ids.subnet, is_connected: "false" }] };
  expect((await vm.plan(config)).planned.metadata.uuid).toBe(vm.state.id);
  await expect(vm.apply(config)).rejects.toThrow("No room.");
  expect(writes).toMatchObject([{ disable_branding: true, nic_list: [{ vlan_mode: "TRUNKED", is_connected: false }] }]);
});

test("a pinned VM keeps its pin through new categories, waits out its host's failure, and comes back", async () => {
  const categoryCount = async () => (await target.api.get("prism/config/categories")).length;
  await target.api.post("prism/config/categories", { key: "tier", value: "web" });
  const before = await categoryCount();
  const vm = await make({ host_affinity: [{ host_ext_ids: [ids.host] }] });
  expect(vm.state).toMatchObject({ host_reference: { uuid: ids.host }, categories: [] });
  await vm.change({ categories: [{ name: "tier", value: "web" }] });
  expect(Object.keys((await target.api.get(vm.path)).metadata.categories_mapping)).toHaveLength(2);

  await target.failHost(ids.host);
  for (const power_state of [null, "ON"]) {
    expect(await vm.planWith({ power_state })).toMatchObject({
      action: "none",
      warnings: [expect.stringMatching(/pinned.*host-a2.*is down/)],
    });
  }
  await target.recoverHost(ids.host);
  await vm.change({});
  expect(await vm.cloud()).toMatchObject({ power_state: "ON", host_reference: { uuid: ids.host } });
  await vm.destroy();
  expect(await categoryCount()).toBe(before);
});

test("guest tools are asked for once the VM runs, and what Prism adds to their map is no change", async () => {
  const vm = await make();
  const reply = await target.api.get(vm.path);
  const asked = { state: "ENABLED", ngt_state: "INSTALLED" };
  const credentials = { username: "admin", password: "correct horse" };
  answerWith(vm.path, reply);
  const writes = watchWrites(vm.path, () => {
    reply.status.resources.guest_tools = { nutanix_guest_tools: { ...asked, version: "4.1", is_reachable: true } };
    return Response.json({}, { status: 202 });
  });
  await vm.change({ nutanix_guest_tools: asked, ngt_credentials: credentials });
  expect(writes).toMatchObject([
    { power_state: "ON", guest_tools: { nutanix_guest_tools: { ...asked, credentials } } },
  ]);
  expect(vm.state.nutanix_guest_tools).toMatchObject({ version: "4.1", is_reachable: "true" });
});

test("the boot device goes from a disk to an interface", async () => {
  const disk = { adapter_type: "SCSI", device_index: "0" };
  const vm = await make({
    disk_list: sized(10),
    nic_list: [{ subnet_uuid: ids.subnet }],
    boot_device_disk_address: disk,
  });
  expect((await vm.cloud()).boot_config.boot_device).toEqual({ disk_address: { ...disk, device_index: 0 } });
  const [{ mac_address }] = vm.state.nic_list;
  await vm.change({ boot_device_disk_address: null, boot_device_mac_address: mac_address });
  expect((await vm.cloud()).boot_config.boot_device).toEqual({ mac_address });
});

test("a VM without a pin needs no v4 API", async () => {
  intercept((request) => (request.url.includes("/nutanix/v3/") ? undefined : new Response("", { status: 404 })));
  const vm = await make();
  await vm.change({ power_state: "OFF" });
  await vm.destroy();
  expect(await target.api.exists(vm.path)).toBe(false);
});

test.each([
  [() => ({ disk_list: [at(1), at(1)] }), /disk_list\[1\] and disk_list\[0\] are both SCSI.1/],
  [() => ({ disk_list: [at(1, "USB")] }), /disk_address must have/],
  [() => ({ disk_list: [{ disk_size_mib: 2, disk_size_bytes: 5 }] }), /disagree/],
  [() => ({ nic_list: [{ subnet_name: "primary" }] }), /subnet_name does not choose/],
  [() => ({ project_reference: { name: "default" } }), /project_reference needs a uuid/],
  [() => ({ guest_customization_cloud_init_user_data: "#cloud-config" }), /must be in base64/],
  [
    () => ({
      boot_device_mac_address: "50:6b:8d:00:00:01",
      boot_device_disk_address: { adapter_type: "SCSI", device_index: "0" },
    }),
    /not both/,
  ],
  [() => ({ host_affinity: [{ host_ext_ids: [] }] }), /host_ext_ids must name at least one/],
  [() => ({ host_affinity: [{ host_ext_ids: [OTHER_ID] }] }), /host_ext_ids.*has no host/],
  [() => ({ host_affinity: [{ host_ext_ids: [ids.foreignHost] }] }), /host_ext_ids.*another cluster/],
])("bad input %# is refused by the plan", async (config, error) => {
  await expect(provider.resource(TYPE).plan({ ...base(), ...config() })).rejects.toThrow(error);
});

test.each([
  [0, { stage: "test" }],
  [1, [{ name: "stage", value: "test" }]],
])("the incumbent's state of version %i plans nothing", async (version, categories) => {
  if (version === 0) await target.api.post("prism/config/categories", { key: "stage", value: "test" });
  const vm = await make({
    categories: [{ name: "stage", value: "test" }],
    guest_customization_cloud_init_user_data: btoa("#cloud-config"),
    disk_list: [{ ...image(), disk_size_mib: 4096 }],
    nic_list: [{ subnet_uuid: ids.subnet }],
  });
  const { host_affinity: _, ...state } = structuredClone(vm.state);
  state.disk_list[0].storage_config[0].flash_mode = "";
  // It stores a zero for whatever is not set.
  const zeroes = { guest_customization_sysprep: {}, guest_customization_is_overridable: false, ngt_credentials: null };
  const real = await drive(target.provider, { ...target.env, FREEHOLD_SIM: undefined });
  const heir = real.resource(TYPE);
  const inherited = await heir.inherit({ ...state, ...zeroes, categories, timeouts: null }, version);
  expect(inherited.categories).toEqual([{ name: "stage", value: "test" }]);
  expect(await heir.plan(vm.config)).toMatchObject({ action: "none", warnings: [] });
});

test("a reply may lack any optional field, and that replaces nothing", async () => {
  const vm = await make({
    guest_customization_cloud_init_user_data: btoa("#cloud-config"),
    disk_list: [{ ...image(), ...at(0) }],
    nic_list: [{ subnet_uuid: ids.subnet }],
  });
  const whole = await target.api.get(vm.path);
  const { state } = vm;
  const thin = (value, keeps: () => boolean) => {
    if (Array.isArray(value)) return value.map((element) => thin(element, keeps));
    if (typeof value !== "object") return value;
    const kept = Object.entries(value).filter(([key]) => key === "metadata" || keeps());
    return Object.fromEntries(kept.map(([key, inner]) => [key, thin(inner, keeps)]));
  };
  await fc.assert(
    fc.asyncProperty(fc.infiniteStream(fc.noBias(fc.nat(4))), async (dice) => {
      const stop = answerWith(
        vm.path,
        thin(whole, () => dice.next().value > 0),
      );
      vm.state = state;
      expect((await vm.plan()).replacedBy).toEqual([]);
      expect((await provider.data(TYPE, { vm_id: state.id })).id).toBe(state.id);
      stop();
    }),
    { seed: 5, numRuns: 40, endOnFailure: true },
  );
});

test("the replies recorded from a real Prism Central are read", async ({ skip }) => {
  if (!specPath()) skip("FREEHOLD_SPECS is not set");
  const replies = ["CreateVM", "GetVM", "UpdateVM", "ListVM"]
    .flatMap((name) => readFileSync(specPath("nutanix", "v3-recordings", `${name}.yaml`), "utf8").split(/^---$/m))
    .map((exchange) => JSON.parse(parse(exchange).spec.resp.body))
    .flatMap((body) => body.entities ?? [body]);
  expect(replies).toHaveLength(5);
  for (const reply of replies) {
    const { uuid } = reply.metadata;
    const stop = answerWith(`v3/vms/${uuid}`, reply);
    const expected = {
      name: reply.spec.name,
      cluster_uuid: reply.spec.cluster_reference.uuid,
      memory_size_mib: 1024,
      boot_type: "UEFI",
      disk_list: [
        { disk_size_mib: 8192, data_source_reference: reply.spec.resources.disk_list[0].data_source_reference },
      ],
      nic_list: [{ subnet_uuid: reply.spec.resources.nic_list[0].subnet_reference.uuid, is_connected: "true" }],
    };
    expect(await provider.resource(TYPE).import(uuid)).toMatchObject(expected);
    expect(await provider.data(TYPE, { vm_id: uuid })).toMatchObject(expected);
    stop();
  }
});
