import { expect, test } from "vitest";
import { AHV, disk, GIB, refs, useSite } from "./site.ts";

const site = useSite();

const v3Path = (path: string) => `v3/vms/${path.split("/").at(-1)}`;
const fromImage = () => ({
  dataSource: { reference: { $objectType: `${AHV}.ImageReference`, imageExtId: site.image } },
});
const nic = (value?: string) => ({
  networkInfo: { subnet: { extId: site.subnet }, ipv4Config: value && { ipAddress: { value } } },
});
const guestCustomization = {
  config: { $objectType: `${AHV}.CloudInit`, cloudInitScript: { $objectType: `${AHV}.Userdata`, value: btoa("#") } },
};

async function change(path: string, fields: object) {
  await site.api.put(path, { ...(await site.api.get(path)), ...fields });
}

test("a running VM that is written back, in either generation, stays as it was", async () => {
  const { api } = site;
  const vm = await site.vm({
    powerState: "ON",
    description: "All of it",
    isCpuHotplugEnabled: false,
    disks: [disk(0, fromImage()), disk(2)],
    cdRoms: [{ backingInfo: fromImage() }, {}],
    nics: [nic(), nic()],
    serialPorts: [{ index: 1 }],
    gpus: [{ vendor: "NVIDIA", mode: "VIRTUAL", deviceId: 7 }],
    categories: refs(await site.category()),
    bootConfig: {
      $objectType: `${AHV}.UefiBoot`,
      bootDevice: { $objectType: `${AHV}.BootDeviceDisk`, diskAddress: { busType: "SCSI", index: 0 } },
    },
    guestCustomization,
  });
  await api.until("its address", async () => (await api.get(vm)).nics[0].networkInfo.ipv4Info);
  const before = { ...(await api.get(vm)), updateTime: expect.any(String) };
  await change(vm, {});
  expect(await api.get(vm)).toEqual(before);
  await change(v3Path(vm), {});
  expect(await api.get(vm)).toEqual(before);
  expect(before.guestCustomization).toBeUndefined();
  expect(before.cdRoms.map(({ diskAddress, isoType }) => [diskAddress.index, isoType])).toEqual([
    [0, "OTHER"],
    [1, undefined],
    [3, "GUEST_CUSTOMIZATION"],
  ]);
});

test("a PUT drops what it leaves out", async () => {
  const vm = await site.vm({ description: "Old", numSockets: 2, disks: [disk(0)] });
  await site.api.put(vm, site.vmBody());
  const { description, numSockets, disks } = await site.api.get(vm);
  expect([description, numSockets, disks]).toEqual([undefined, 1, undefined]);
});

test("disks keep their addresses, start at their source's size, and only grow", async () => {
  const { api } = site;
  const vm = await site.vm({ disks: [disk(0, { ...fromImage(), diskSizeBytes: 5 * GIB }), disk(1), disk(2)] });
  const [boot, middle] = await api.get(`${vm}/disks`);
  const resize = (diskSizeBytes: number) =>
    change(`${vm}/disks/${boot.extId}`, { backingInfo: { ...boot.backingInfo, diskSizeBytes } });
  expect(boot.backingInfo.diskSizeBytes).toBe(GIB);
  await resize(5 * GIB);
  await expect(resize(GIB)).rejects.toThrow("cannot shrink");
  await expect(api.post(`${vm}/disks`, disk(2))).rejects.toThrow("Two disks have the address SCSI.2");
  await api.remove(`${vm}/disks/${middle.extId}`);
  expect(await api.get(`${vm}/disks`)).toMatchObject([disk(0, { diskSizeBytes: 5 * GIB }), disk(2)]);
});

test("a NIC holds its address until it goes, and a failed create holds none", async () => {
  const address = "10.10.40.1";
  await expect(site.vm({ nics: [nic(address), nic("10.99.0.1")] })).rejects.toThrow("not in the subnet");
  const vm = await site.vm({ nics: [nic(address)] });
  await expect(site.vm({ nics: [nic(address)] })).rejects.toThrow("already in use");
  await expect(site.vm({ cluster: { extId: site.otherCluster }, nics: [nic()] })).rejects.toThrow("VM's cluster");
  await site.api.remove(vm);
  const added = await site.api.post(`${await site.vm()}/nics`, nic(address));
  expect(added.nicNetworkInfo.ipv4Config.ipAddress.value).toBe(address);
  expect(added.nicNetworkInfo.ipv4Info).toBeUndefined();
});

test("a running VM takes only some changes", async () => {
  const { api } = site;
  const vm = await site.vm({ powerState: "ON", cdRoms: [{}] });
  await change(vm, { numSockets: 2, memorySizeBytes: 2 * GIB });
  await api.post(`${vm}/disks`, disk(0));
  const [{ extId }] = await api.get(`${vm}/cd-roms`);
  await api.post(`${vm}/cd-roms/${extId}/$actions/insert`, { backingInfo: fromImage() });
  const cold = [
    () => change(vm, { numSockets: 1 }),
    () => change(vm, { numCoresPerSocket: 2 }),
    () => change(vm, { bootConfig: { $objectType: `${AHV}.LegacyBoot`, bootOrder: ["DISK"] } }),
    () => api.post(`${vm}/disks`, disk(0, undefined, "SATA")),
    () => api.post(`${vm}/serial-ports`, { index: 0 }),
    () => api.remove(`${vm}/cd-roms/${extId}`),
  ];
  for (const attempt of cold) await expect(attempt()).rejects.toThrow("must be off");
  await expect(site.badInput(() => api.post(`${vm}/$actions/power-off`, {}))).rejects.toThrow("takes no body");
  await api.post(`${vm}/$actions/power-off`);
  for (const attempt of cold) await attempt();
  expect(await api.get(vm)).toMatchObject({ powerState: "OFF", numSockets: 1, numCoresPerSocket: 2 });
});

test("category actions add and remove, and v3 shows the result", async () => {
  const [a, b] = [await site.category("role", "a"), await site.category("role", "b")];
  const vm = await site.vm({ categories: refs(a) });
  const mapping = async () => (await site.api.get(v3Path(vm))).metadata.categories_mapping;
  await site.api.post(`${vm}/$actions/associate-categories`, { categories: refs(b) });
  expect(await mapping()).toEqual({ role: ["a", "b"] });
  await site.api.post(`${vm}/$actions/disassociate-categories`, { categories: refs(a) });
  expect(await mapping()).toEqual({ role: ["b"] });
});

test("a v3 VM is sized, customized and powered by its spec", async () => {
  const { api } = site;
  const made = await api.post("v3/vms", {
    metadata: { kind: "vm" },
    spec: {
      name: "three",
      cluster_reference: { kind: "cluster", uuid: site.cluster },
      resources: {
        power_state: "ON",
        disk_list: [{ data_source_reference: { kind: "image", uuid: site.image }, disk_size_mib: 8192 }],
        nic_list: [{ subnet_reference: { kind: "subnet", uuid: site.subnet } }],
        guest_customization: { cloud_init: { user_data: btoa("#") } },
      },
    },
  });
  const path = `v3/vms/${made.metadata.uuid}`;
  const put = (fields: object) =>
    change(path, { spec: { ...made.spec, resources: { ...made.spec.resources, ...fields } } });
  expect(made.status.resources).toMatchObject({
    host_reference: { kind: "host" },
    disk_list: [{ disk_size_bytes: 8 * GIB }, { device_properties: { device_type: "CDROM" } }],
    nic_list: [{ ip_endpoint_list: [{ type: "ASSIGNED", ip: expect.stringMatching(/^10\.10\./) }] }],
  });
  await expect(put({ num_vcpus_per_socket: 2 })).rejects.toThrow("must be off");
  await expect(put({ guest_customization: { cloud_init: { user_data: btoa("!") } } })).rejects.toThrow("is created");
  await put({ num_vcpus_per_socket: 2, power_state: "OFF" });
  expect((await api.get(path)).status.resources).toMatchObject({ num_vcpus_per_socket: 2, power_state: "OFF" });
  await api.remove(path);
  expect(await api.exists(path)).toBe(false);
});
