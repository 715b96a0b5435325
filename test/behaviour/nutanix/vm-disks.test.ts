import { expect, test } from "vitest";
import { UNKNOWN } from "../../../src/sdk/index.ts";
import { refusal } from "../../support/nutanix-placement.ts";
import { address, cloudInit, copyOf, disk, GIB, useVms, VMS } from "./vm-scene.ts";

const { target, site, config, resource, cloud, make, writesOf, intercept } = useVms();

const ids = (vm) => vm.state.disks.map(({ ext_id }) => ext_id);
const unaddressed = (...sizes: number[]) => ({ disks: sizes.map((gib) => disk(null, gib)) });
const held = async (vm) =>
  Object.fromEntries((await cloud(vm)).disks.map(({ extId, backingInfo }) => [extId, backingInfo.diskSizeBytes / GIB]));
const OTHER = "11111111-2222-4333-8444-555555555555";

test("removing the middle of three equal disks deletes that one, with a warning and no restart", async () => {
  const vm = await make({ disks: [disk(2, 1), disk(1, 1), disk(0, 1)] });
  const [first, , last] = ids(vm);
  const fewer = config({ disks: [disk(2, 1), disk(0, 1)] });
  expect((await vm.plan(fewer)).warnings).toEqual([expect.stringMatching(/disk will be deleted.*SCSI\.1 /)]);
  expect(await writesOf(() => vm.apply(fewer))).toEqual(["DELETE disks"]);
  expect(await held(vm)).toEqual({ [first]: 1, [last]: 1 });

  expect(await writesOf(() => vm.apply(config({ disks: [disk(0, 1), disk(2, 1)] })))).toEqual([]);
  expect(ids(vm)).toEqual([last, first]);
});

test("blocks without an address follow their content through removal, insertion and growth", async () => {
  const vm = await make(unaddressed(1, 2, 3));
  const [a, , c] = ids(vm);
  await vm.apply(config(unaddressed(1, 3)));
  expect(await held(vm)).toEqual({ [a]: 1, [c]: 3 });
  await vm.apply(config(unaddressed(5, 1, 3)));
  await vm.apply(config(unaddressed(5, 1, 4)));
  expect(await held(vm)).toEqual({ [ids(vm)[0]]: 5, [a]: 1, [c]: 4 });
  expect((await vm.plan()).action).toBe("none");
});

test.each([
  { before: [1, 1, 1], after: [1, 1] },
  { before: [1, 2, 3], after: [1, 4] },
  { before: [1, 2], after: [2, 3] },
  { before: [1, 2], after: [1, 3, 4] },
])("going from $before to $after without addresses is refused", async ({ before, after }) => {
  const vm = await make(unaddressed(...before));
  await expect(vm.plan(config(unaddressed(...after)))).rejects.toThrow(/does not say which disk.*SCSI\.1/);
});

test("a copy of an image gets its size, cannot shrink, and is replaced for another image", async () => {
  const vm = await make({ disks: [disk(0, 10, copyOf(site.image))] });
  expect(Object.values(await held(vm))).toEqual([10]);
  await vm.apply(config({ disks: [disk(0, 12, copyOf(site.image)), disk(1, 11, copyOf(site.image))] }));
  expect(Object.values(await held(vm))).toEqual([12, 11]);
  expect((await vm.plan()).action).toBe("none");

  await expect(vm.plan(config({ disks: [disk(0, 5, copyOf(site.image))] }))).rejects.toThrow(/cannot shrink/);
  for (const image of [OTHER, UNKNOWN]) {
    const missing = image === OTHER ? [expect.stringContaining("has no image")] : [];
    expect(await vm.plan(config({ disks: [disk(0, 5, copyOf(image))] }))).toMatchObject({
      replacedBy: ["disks"],
      warnings: [expect.stringMatching(/deletes SCSI\.0 .*SCSI\.1 /), ...missing],
    });
  }
});

test("another container is a migration of that disk", async () => {
  const vm = await make({ disks: [disk(0, 1), disk(1, 1)] });
  const sent = [];
  // The simulator does not migrate disks.
  intercept(/migrate-vm-disks$/, async (request) => {
    sent.push(await request.clone().json());
    return Response.json({ data: {} });
  });
  const moved = config({ disks: [disk(0, 1), disk(1, 1, { storage_container: [{ ext_id: OTHER }] })] });
  expect(await writesOf(() => vm.apply(moved))).toEqual(["POST migrate-vm-disks"]);
  expect(sent[0].migrateDisks.plans).toEqual([
    { storageContainer: { extId: OTHER }, vmDisks: [{ diskExtId: ids(vm)[1] }] },
  ]);
});

test("disks that are not known yet draw a warning", async () => {
  const vm = await make(unaddressed(1));
  expect((await vm.plan(config({ disks: UNKNOWN }))).warnings.join()).toMatch(/Disks may be deleted/);
});

test("no disk is deleted by an update that fails, and state records what was done", async () => {
  const vm = await make({ disks: [disk(0, 1), disk(1, 1)] });
  const edited = config({ description: "new", disks: [disk(0, 2), disk(2, 3)] });
  const stop = intercept(/^PUT .*vms\/[^/]+$/, () => refusal());
  await expect(vm.apply(edited)).rejects.toThrow(/Refused by the test/);
  stop();
  expect(vm.state.disks.map((each) => each.disk_address[0].index).sort()).toEqual([0, 1, 2]);
  expect(vm.state.description).toBe("");
  expect(await writesOf(() => vm.apply(edited))).toEqual(["PUT vms", "DELETE disks"]);
});

test("a volume group that something else attaches is left alone", async () => {
  const vm = await make({ disks: [disk(0, 1)] });
  const group = await target.api.post("volumes/config/volume-groups", {
    name: "shared",
    clusterReference: site.cluster,
  });
  const backingInfo = { $objectType: "vmm.v4.ahv.config.ADSFVolumeGroupReference", volumeGroupExtId: group.extId };
  await target.api.call("POST", `${VMS}/${vm.state.id}/disks`, {
    diskAddress: { busType: "SCSI", index: 1 },
    backingInfo,
  });
  expect((await vm.plan()).action).toBe("none");
  await vm.apply(config({ disks: [disk(0, 1), disk(null, 2)] }));
  expect((await cloud(vm)).disks).toHaveLength(3);
});

test("CD-ROMs go by address, a medium changes while the VM runs, and the customization drive stays", async () => {
  const drive = (index, more = {}) => ({ disk_address: address(index, "SATA"), ...more });
  const vm = await make({ ...cloudInit("a"), cd_roms: [drive(0), drive(1), drive(2)] });
  const [first, , last] = vm.state.cd_roms.map(({ ext_id }) => ext_id);
  await vm.apply(config({ ...cloudInit("a"), cd_roms: [drive(0), drive(2)] }));
  expect(vm.state.cd_roms.map(({ ext_id }) => ext_id)).toEqual([first, last]);

  const loaded = config({ ...cloudInit("a"), cd_roms: [drive(0), drive(2, { backing_info: [copyOf(site.image)] })] });
  expect(await writesOf(() => vm.apply(loaded))).toEqual(["POST insert"]);
  expect((await vm.plan()).action).toBe("none");
  expect((await cloud(vm)).cdRoms.filter(({ isoType }) => isoType === "GUEST_CUSTOMIZATION")).toHaveLength(1);
});

test.each([
  [{ disks: [disk(0, 1), disk(0, 2)] }, /disks\[0\] and disks\[1\] are both at SCSI\.0.*at disks\.1/],
  [
    { disks: [{ disk_address: address(0, "IDE") }], cd_roms: [{ disk_address: address(0, "IDE") }] },
    /disks\[0\] and cd_roms\[0\]/,
  ],
  [{ disks: [{ ...disk(0, 1), ext_id: OTHER }] }, /no device with this id/],
  [{ boot_config: [{ legacy_boot: [{}], uefi_boot: [{}] }] }, /legacy_boot and uefi_boot exclude each other/],
  [{ source: [{ entity_type: "VM" }] }, /Prism sets source/],
  [{ cluster: [] }, /needs a cluster/],
  [{ power_state: "PAUSED" }, /power_state must be one of/],
  [{ host_affinity: [{ host_ext_ids: [OTHER] }] }, /no host/],
])("%j is refused before anything is made", async (more, message) => {
  expect(await writesOf(() => expect(resource().apply(config(more))).rejects.toThrow(message))).toEqual([]);
});
