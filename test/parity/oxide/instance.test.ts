import { expect, test } from "vitest";
import { diskOf, GIB, invalid, named, names, ok, refused, useRack, whileFrozen } from "./client.ts";

const rack = useRack();

const newDisk = (name: string) => ({ type: "create", ...diskOf(name) });
const slotsOf = async ({ id }) => (await rack.target.api.slots(id)).map((each) => `${each.slot} ${each.disk_name}`);
const attach = ({ path }, disk: string) => rack.api.instanceDiskAttach({ path, body: { disk } });
const detach = ({ path }, disk: string) => rack.api.instanceDiskDetach({ path, body: { disk } });
const SETTINGS = {
  ncpus: 1,
  memory: GIB,
  bootDisk: null,
  autoRestartPolicy: null,
  cpuPlatform: null,
  enableJumboFrames: false,
};
const update = ({ path }, changes: object) => rack.api.instanceUpdate({ path, body: { ...SETTINGS, ...changes } });
const ephemeral = (ipVersion?: string) => ({ type: "ephemeral", poolSelector: { type: "auto", ipVersion } });
const nic = (name: string, subnetName: string) => named(name, { vpcName: "default", subnetName });
const addSubnet = (name: string, ipv4Block: string) =>
  ok(rack.create("vpcSubnetCreate", named(name, { ipv4Block }), { ...rack.query, vpc: "default" }));

test("the boot disk takes slot 0, the rest follow the request, and a later disk fills the lowest gap", async () => {
  for (const name of ["a", "x", "y"]) await ok(rack.create("diskCreate", diskOf(name)));
  const disks = [newDisk("z"), { type: "attach", name: "a" }, newDisk("k")];
  const vm = await rack.instance("vm", { disks, bootDisk: newDisk("m") });
  expect(await slotsOf(vm)).toEqual(["0 m", "1 z", "2 a", "3 k"]);
  expect(names(await ok(rack.api.instanceDiskList({ path: vm.path })))).toEqual(["a", "k", "m", "z"]);
  await ok(detach(vm, "z"));
  for (const name of ["y", "x", "y"]) await ok(attach(vm, name));
  expect(await slotsOf(vm)).toEqual(["0 m", "1 y", "2 a", "3 k", "4 x"]);
  expect((await rack.target.api.slots(vm.id))[0]).toEqual({ slot: 0, disk_id: vm.bootDiskId, disk_name: "m" });
  await expect(rack.target.api.slots(vm.bootDiskId)).rejects.toThrow("404");
});

test("the boot disk must be attached and stay so, and an attached disk has one holder", async () => {
  const vm = await rack.instance("vm", { bootDisk: newDisk("old") });
  const { id } = await ok(rack.create("diskCreate", diskOf("new")));
  await refused(detach(vm, "old"), 409, "Conflict", "boot disk");
  await refused(update(vm, { bootDisk: id }), 409, "Conflict", "must be attached");
  await ok(attach(vm, id));
  await invalid(rack.api.diskDelete({ path: { disk: id } }), "attached");
  await invalid(attach(await rack.instance("other"), id), "another instance");
  expect((await ok(update(vm, { bootDisk: "new" }))).bootDiskId).toBe(id);
  await ok(detach(vm, "old"));
  await ok(rack.api.instanceDelete({ path: vm.path }));
  await ok(rack.api.diskDelete({ path: { disk: id } }));
});

test("starting and stopping take time, during which changes are refused", async () => {
  const { api } = rack;
  expect((await rack.instance("started-by-default", { start: undefined })).runState).toBe("starting");
  const vm = await rack.instance("vm");
  await whileFrozen(async () => {
    expect((await ok(api.instanceStart({ path: vm.path }))).runState).toBe("starting");
    await invalid(api.instanceDelete({ path: vm.path }), "not yet fully stopped");
    const body = { poolSelector: ephemeral("v4").poolSelector };
    await refused(api.instanceEphemeralIpAttach({ path: vm.path, body }), 503, "ServiceNotAvailable");
  });
  expect((await ok(api.instanceReboot({ path: vm.path }))).runState).toBe("rebooting");
  await whileFrozen(async () => {
    const { response, data } = await api.instanceStop({ path: vm.path });
    expect([response.status, data.runState]).toEqual([202, "stopping"]);
    await refused(api.instanceStart({ path: vm.path }), 409, "Conflict", "finish stopping");
  });
  await rack.reaches(vm, "stopped");
});

test("what needs a stop, and what does not", async () => {
  const { api, query } = rack;
  const group = (name) =>
    ok(rack.create("antiAffinityGroupCreate", named(name, { policy: "allow", failureDomain: "sled" })));
  const [joined, other] = [await group("joined"), await group("other")];
  await ok(rack.create("diskCreate", diskOf("spare")));
  await addSubnet("second", "10.0.0.0/24");
  const vm = await rack.instance("vm", { disks: [newDisk("data")], antiAffinityGroups: ["joined"] });
  const member = ({ id }) => ({ path: { antiAffinityGroup: id, instance: vm.id } });
  const net0 = { path: { interface: "net0" }, query: { ...query, instance: "vm" } };
  await rack.start(vm);

  for (const change of [{ ncpus: 2 }, { memory: 2 * GIB }, { cpuPlatform: "amd_turin" }, { bootDisk: "data" }]) {
    await refused(update(vm, change), 409, "Conflict", "must be stopped");
  }
  await invalid(attach(vm, "spare"), "stopped");
  await invalid(detach(vm, "data"), "stopped");
  await invalid(rack.create("instanceNetworkInterfaceCreate", nic("b", "second"), vm.path), "stopped");
  await invalid(api.instanceNetworkInterfaceUpdate({ ...net0, body: { description: "new" } }), "stopped");
  await invalid(api.instanceNetworkInterfaceDelete(net0), "stopped");
  await invalid(api.antiAffinityGroupMemberInstanceAdd(member(other)), "cannot be added");
  await invalid(api.instanceDelete({ path: vm.path }), "running");

  const changed = await ok(update(vm, { autoRestartPolicy: "never", enableJumboFrames: true }));
  expect(changed).toMatchObject({ autoRestartEnabled: false, enableJumboFrames: true, runState: "running" });
  expect((await ok(update(vm, {}))).autoRestartPolicy).toBeNull();
  expect(names(await ok(api.instanceAntiAffinityGroupList({ path: vm.path })))).toEqual(["joined"]);
  await ok(api.antiAffinityGroupMemberInstanceDelete(member(joined)));
  await refused(api.antiAffinityGroupMemberInstanceView(member(joined)), 404, "ObjectNotFound");
  await ok(api.instanceEphemeralIpAttach({ path: vm.path, body: { poolSelector: ephemeral("v4").poolSelector } }));
  await ok(api.instanceEphemeralIpDetach({ path: vm.path }));
});

test("an update must send every setting", async () => {
  const vm = await rack.instance("vm");
  for (const field of Object.keys(SETTINGS)) {
    await rack.target.badInput(() => refused(update(vm, { [field]: undefined }), 400, undefined, "JSON body"));
  }
});

test("an instance at every limit is made, and one past any leaves nothing behind", async () => {
  const disks = (count: number) => Array.from({ length: count }, (_, index) => newDisk(`d${index}`));
  const params = [];
  for (let index = 0; index < 9; index++)
    params.push(nic(`n${index}`, (await addSubnet(`s${index}`, `10.0.${index}.0/24`)).name));
  const userData = (bytes: number) => Buffer.alloc(bytes).toString("base64");
  const largest = {
    ncpus: 254,
    memory: 1536 * GIB,
    bootDisk: newDisk("boot"),
    disks: disks(11),
    userData: userData(32 * 1024),
    networkInterfaces: { type: "create", params: params.slice(0, 8) },
    externalIps: [ephemeral("v4"), ephemeral("v6")],
  };
  for (const [excess, code, message] of [
    [{ ncpus: 255 }, "InvalidRequest", "254"],
    [{ memory: 1537 * GIB }, "InvalidValue", "1536"],
    [{ memory: 1.5 * GIB }, "InvalidValue", "divisible"],
    [{ disks: disks(12) }, "InvalidRequest", "12 disks"],
    [{ disks: [...disks(2), newDisk("d0")] }, "ObjectAlreadyExists", "d0"],
    [{ userData: userData(32 * 1024 + 1) }, undefined, "32 KiB"],
    [{ networkInterfaces: { type: "create", params } }, "InvalidRequest", "8 network interfaces"],
    [{ networkInterfaces: { type: "create", params: [] } }, "InvalidRequest", "same VPC"],
    [{ externalIps: [ephemeral("v4"), ephemeral("v4")] }, "InvalidRequest", "one ephemeral IP"],
    [{ externalIps: [ephemeral()] }, "InvalidRequest", "specify ip_version"],
  ]) {
    await refused(rack.instanceCreate("vm", { ...largest, ...excess }), 400, code, message);
  }
  expect(names(await ok(rack.api.diskList({ query: rack.query })))).toEqual([]);
  const vm = await rack.instance("vm", largest);
  await ok(rack.create("diskCreate", diskOf("thirteenth")));
  await invalid(attach(vm, "thirteenth"), "12 disks");
});

test("no list of keys means all of the user's keys", async () => {
  for (const name of ["k1", "k2"])
    await ok(rack.api.currentUserSshKeyCreate({ body: named(name, { publicKey: "ssh-ed25519 AAAA" }) }));
  const keysOf = async ({ path }) => names(await ok(rack.api.instanceSshPublicKeyList({ path })));
  expect(await keysOf(await rack.instance("all"))).toEqual(["k1", "k2"]);
  expect(await keysOf(await rack.instance("one", { sshPublicKeys: ["k2"] }))).toEqual(["k2"]);
  expect(await keysOf(await rack.instance("none", { sshPublicKeys: [] }))).toEqual([]);
});

test("no list of interfaces means a default one; the first is the primary, and goes last", async () => {
  const { api } = rack;
  await addSubnet("second", "10.0.0.0/24");
  const vm = await rack.instance("vm");
  const [first] = (await ok(api.instanceNetworkInterfaceList({ query: vm.path }))).items;
  expect(first).toMatchObject({ name: "net0", primary: true, ipStack: { value: { v4: { ip: "172.30.0.5" } } } });
  await invalid(rack.create("instanceNetworkInterfaceCreate", nic("a", "default"), vm.path), "distinct VPC Subnet");
  const second = await ok(rack.create("instanceNetworkInterfaceCreate", nic("a", "second"), vm.path));
  expect(second.primary).toBe(false);
  await invalid(api.instanceNetworkInterfaceDelete({ path: { interface: first.id } }), "primary");
  await invalid(api.vpcSubnetDelete({ path: { subnet: second.subnetId } }), "network interfaces");

  const change = (body) => ok(api.instanceNetworkInterfaceUpdate({ path: { interface: second.id }, body }));
  expect((await change({ transitIps: ["10.9.0.0/16"] })).ipStack.value.v4.transitIps).toEqual(["10.9.0.0/16"]);
  expect(await change({ primary: true })).toMatchObject({
    primary: true,
    ipStack: { value: { v4: { transitIps: [] } } },
  });
  await ok(api.instanceNetworkInterfaceDelete({ path: { interface: first.id } }));
});

test("an affinity group lists its members until they are deleted", async () => {
  const { id } = await ok(rack.create("affinityGroupCreate", named("g", { policy: "fail", failureDomain: "sled" })));
  const vm = await rack.instance("vm");
  const path = { affinityGroup: id, ...vm.path };
  await ok(rack.api.affinityGroupMemberInstanceAdd({ path }));
  await refused(rack.api.affinityGroupMemberInstanceAdd({ path }), 400, "ObjectAlreadyExists");
  expect((await ok(rack.api.affinityGroupMemberList({ path }))).items).toMatchObject([{ value: { name: "vm" } }]);
  await ok(rack.api.instanceDelete({ path }));
  expect((await ok(rack.api.affinityGroupMemberList({ path }))).items).toEqual([]);
});

test("an instance joins at most 16 groups of a kind", async () => {
  const groups = Array.from({ length: 17 }, (_, index) => `g${index}`);
  for (const name of groups)
    await ok(rack.create("antiAffinityGroupCreate", named(name, { policy: "allow", failureDomain: "sled" })));
  await invalid(rack.instanceCreate("vm", { antiAffinityGroups: groups }), "(16)");
  await rack.instance("vm", { antiAffinityGroups: groups.slice(1) });
});
