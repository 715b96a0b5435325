import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../../src/sdk/index.ts";
import { useOxide } from "../../support/oxide.ts";
import { GIB, sceneOf } from "./instance-scene.ts";

const target = useOxide();
const EPHEMERAL = { ephemeral: [{ ip_version: "v4" }] };
const uuid = (index: number) => `00000000-0000-4000-8000-${String(index).padStart(12, "0")}`;
const uuids = (count: number) => Array.from({ length: count }, (_, index) => uuid(index));

describe("power", () => {
  test("changes that need a stop share one, of which the plan warns", async () => {
    const { instance, diskIds, group, writesOf, stateOf } = await sceneOf(target);
    const made = await instance();
    const edit = { ncpus: 2, disk_attachments: await diskIds(1), anti_affinity_groups: [(await group()).id] };
    expect((await made.plan({ ...made.config, ...edit })).warnings).toEqual([
      expect.stringMatching(/will be stopped.* ncpus, disk_attachments, anti_affinity_groups only/),
    ]);
    expect(await writesOf(() => made.edit(edit))).toEqual([
      "POST stop",
      "POST attach",
      "PUT instances",
      "POST instance",
      "POST start",
    ]);
    expect(await stateOf(made.id)).toBe("running");
  });

  test("other changes neither warn nor stop", async () => {
    const { instance, nic, group, writesOf } = await sceneOf(target);
    const made = await instance({ network_interfaces: [nic("a")], anti_affinity_groups: [(await group()).id] });
    const edit = { auto_restart_policy: "never", external_ips: EPHEMERAL, anti_affinity_groups: null };
    expect(await made.plan({ ...made.config, ...edit })).toMatchObject({ action: "update", warnings: [] });
    expect(await writesOf(() => made.edit(edit))).toEqual(["PUT instances", "POST ephemeral", "DELETE instance"]);
    expect(await writesOf(() => made.edit({ start_on_create: false }))).toEqual([]);
  });

  test("a stopped instance stays stopped, without a warning", async () => {
    const { api, instance, writesOf } = await sceneOf(target);
    const made = await instance();
    await api.power(made.id, "stop");
    expect((await made.plan()).action).toBe("none");
    expect((await made.plan({ ...made.config, ncpus: 2 })).warnings).toEqual([]);
    expect(await writesOf(() => made.edit({ ncpus: 2 }))).toEqual(["PUT instances"]);
  });

  test("power_state is kept", async () => {
    const { api, instance, stateOf, writesOf } = await sceneOf(target);
    const made = await instance({ power_state: "stopped" });
    expect(await stateOf(made.id)).toBe("stopped");
    expect(await writesOf(() => made.edit({ power_state: "running", ncpus: 2 }))).toEqual([
      "PUT instances",
      "POST start",
    ]);
    await api.power(made.id, "stop");
    await made.apply();
    expect(await stateOf(made.id)).toBe("running");
    expect(await writesOf(() => made.edit({ power_state: "stopped", ncpus: 1 }))).toEqual([
      "POST stop",
      "PUT instances",
    ]);
  });

  test("after a failure it runs again, and state shows what was done", async () => {
    const { instance, diskIds, refuse, stateOf } = await sceneOf(target);
    const made = await instance();
    const disk_attachments = await diskIds(1);
    refuse(/^PUT .*instances/);
    await expect(made.edit({ ncpus: 2, disk_attachments })).rejects.toThrow("refused by the test");
    expect(await stateOf(made.id)).toBe("running");
    expect(made.state).toMatchObject({ ncpus: 1, disk_attachments });
  });

  test.each([/^PUT .*instances/, /^POST .*stop$/, /^POST .*start$/])("after Ctrl-C at %s it runs again", async (at) => {
    const { instance, intercept, provider, stateOf } = await sceneOf(target);
    const made = await instance();
    const stop = intercept(at, () => {
      stop();
      provider.session.stop();
    });
    await expect(made.edit({ ncpus: 2 })).rejects.toThrow();
    expect(await stateOf(made.id)).toBe("running");
  });

  test("a refused start is reported", async () => {
    const { instance, refuse } = await sceneOf(target);
    const made = await instance();
    refuse(/^POST .*start$/);
    await expect(made.edit({ ncpus: 2 })).rejects.toThrow(/could not be started again.*refused by the test/s);
  });

  test("a disk that is taken is refused before the stop", async () => {
    const { instance, diskIds, writesOf } = await sceneOf(target);
    const disk_attachments = await diskIds(1);
    const [holder, made] = await Promise.all([instance({ disk_attachments }), instance()]);
    const attempt = () => expect(made.edit({ disk_attachments })).rejects.toThrow(`attached to instance ${holder.id}`);
    expect(await writesOf(attempt)).toEqual([]);
  });
});

describe("drift", () => {
  test("the last disk, interface, address and group are missed and put back", async () => {
    const { api, instance, diskIds, nic, group, floatingIp } = await sceneOf(target);
    const [[disk], { id: groupId }, floating] = await Promise.all([diskIds(1), group(), floatingIp()]);
    const made = await instance({ start_on_create: false });
    const before = await made.edit({
      disk_attachments: [disk],
      network_interfaces: [nic("a")],
      anti_affinity_groups: [groupId],
      external_ips: { ...EPHEMERAL, floating: [{ id: floating.id }] },
    });
    await api.post(`instances/${made.id}/disks/detach`, { disk });
    await api.post(`floating-ips/${floating.id}/detach`);
    await api.call("DELETE", `instances/${made.id}/external-ips/ephemeral`);
    await api.remove(`network-interfaces/${before.attached_network_interfaces.a.id}`);
    await api.remove(`anti-affinity-groups/${groupId}/members/instance/${made.id}`);

    expect(await made.refresh()).toMatchObject({
      disk_attachments: [],
      network_interfaces: [],
      anti_affinity_groups: [],
      external_ips: { ephemeral: [], floating: [] },
    });
    await made.apply();
    const { disk_attachments, network_interfaces, anti_affinity_groups, external_ips } = before;
    expect(await made.refresh()).toMatchObject({
      disk_attachments,
      network_interfaces,
      anti_affinity_groups,
      external_ips,
    });
  });

  test("groups and floating IPs that others attach are left alone, after an import too", async () => {
    const { api, provider, instance, nic, group, floatingIp, writesOf } = await sceneOf(target);
    const made = await instance({ network_interfaces: [nic("a")], power_state: "stopped" });
    const floating = await floatingIp();
    await api.post(`anti-affinity-groups/${(await group()).id}/members/instance/${made.id}`);
    await api.post(`floating-ips/${floating.id}/attach`, { kind: "instance", parent: made.id });
    expect((await made.plan()).action).toBe("none");

    const copy = provider.resource("oxide_instance");
    await copy.import(made.id);
    const config = { ...made.config, power_state: null };
    expect((await copy.plan(config)).action).toBe("none");
    expect(await writesOf(() => copy.apply({ ...config, external_ips: EPHEMERAL }))).toEqual(["POST ephemeral"]);
    expect(
      await writesOf(() => copy.apply({ ...config, anti_affinity_groups: [], external_ips: { floating: [] } })),
    ).toEqual(["DELETE ephemeral", "POST detach", "DELETE instance"]);
  });
});

test("an interface is edited in place, and keeps transit IPs that are not configured", async () => {
  const { api, instance, nic, writesOf } = await sceneOf(target);
  const first = nic("a", undefined, { transit_ips: ["10.9.0.0/16"] });
  const made = await instance({ network_interfaces: [first], start_on_create: false });
  const { id, ip_stack } = made.state.attached_network_interfaces.a;
  const edit = (more) => writesOf(() => made.edit({ network_interfaces: [{ ...first, ...more }] }));
  const stack = async () => (await api.get(`network-interfaces/${id}`)).ip_stack.value;

  expect(await edit({ ip_config: { v4: ip_stack.v4 } })).toEqual([]);
  expect(await edit({ name: "b", description: "new", transit_ips: null })).toEqual(["PUT network-interfaces"]);
  expect(await stack()).toEqual({ ip: ip_stack.v4.ip, transit_ips: ["10.9.0.0/16"] });
  await edit({ transit_ips: [] });
  expect((await stack()).transit_ips).toEqual([]);
});

test("host_name warns, and means the same as hostname", async () => {
  const { instance } = await sceneOf(target);
  const made = await instance({ host_name: "db.internal" });
  expect(made.state.hostname).toBe("db.internal");
  const plan = (edit) => made.plan({ ...made.config, ...edit });
  expect((await plan({ host_name: null, hostname: "db.internal" })).action).toBe("none");
  expect((await plan({ host_name: "other" })).action).toBe("replace");
  await expect(plan({ host_name: "-" })).rejects.toThrow("host_name must be letters");
});

describe("creation", () => {
  test("the id is saved although the read that follows fails", async () => {
    const { api, provider, instanceConfig, refuse } = await sceneOf(target);
    const made = provider.resource("oxide_instance");
    const stop = refuse(/^GET .*external-ips$/);
    await expect(made.apply(instanceConfig())).rejects.toThrow("refused by the test");
    stop();
    expect(await api.exists(`instances/${made.state.id}`)).toBe(true);
  });

  test("after a lost reply, the instance that was asked for is claimed", async () => {
    const { api, instance, diskIds, nic, loseReply } = await sceneOf(target);
    const config = { disk_attachments: await diskIds(2), network_interfaces: [nic("a")], external_ips: EPHEMERAL };
    loseReply(/^POST .*instances$/);
    const made = await instance(config);
    expect((await api.get(`instances/${made.config.name}?project=demo`)).id).toBe(made.id);
  });

  test.each([{ ncpus: 3 }, { disks: [] }, { external_ips: [] }])("one that differs in %j is not", async (other) => {
    const { provider, instanceConfig, diskIds, nic, loseReply } = await sceneOf(target);
    const config = { disk_attachments: await diskIds(2), network_interfaces: [nic("a")], external_ips: EPHEMERAL };
    const made = provider.resource("oxide_instance");
    loseReply(/^POST .*instances$/, (body) => ({ ...body, ...other }));
    await expect(made.apply(instanceConfig(config))).rejects.toThrow("but that cannot be shown");
    expect(made.state).toBe(null);
  });
});

const NIC = { name: "a", description: "", vpc_id: uuid(1), subnet_id: uuid(2), ip_config: { v4: { ip: "auto" } } };

test.each([
  [{ name: "Db" }, "name must begin with a lower-case letter"],
  [{ name: "db_1" }, "name may hold only letters, digits and hyphens"],
  [{ memory: GIB * 1.5 }, "memory must be a whole number of GiB"],
  [{ memory: 0 }, "memory must be a whole number of GiB"],
  [{ memory: GIB * 1537 }, "memory must be at most 1536 GiB"],
  [{ ncpus: 255 }, "ncpus must be from 1 to 254"],
  [{ disk_attachments: uuids(13) }, "at most 12 disks, the boot disk included, and disk_attachments makes 13"],
  [{ disk_attachments: Array(13).fill(UNKNOWN) }, "disk_attachments makes 13"],
  [{ disk_attachments: uuids(12), boot_disk_id: uuid(99) }, "disk_attachments makes 13"],
  [{ disk_attachments: [uuid(1), UNKNOWN, uuid(1)] }, `disk_attachments lists the disk ${uuid(1)} twice`],
  [{ disk_attachments: ["data"] }, "disk_attachments[0] must be an id"],
  [{ hostname: "a", host_name: "a" }, "Set only one of hostname and host_name"],
  [{ user_data: "#cloud-config" }, "user_data must be Base64"],
  [{ user_data: btoa("x".repeat(32 * 1024 + 1)) }, "user_data must be at most 32 KiB"],
  [{ network_interfaces: Array(9).fill(NIC) }, "at most 8 interfaces"],
  [{ network_interfaces: [NIC, NIC] }, "lists the name a twice"],
  [{ network_interfaces: [NIC, { ...NIC, name: "b" }] }, "lists the subnet"],
  [{ network_interfaces: [{ ...NIC, ip_config: {} }] }, "must have v4, v6 or both"],
  [{ network_interfaces: [{ ...NIC, ip_config: { v4: { ip: "::1" } } }] }, 'must be an IPv4 address or "auto"'],
  [{ network_interfaces: [{ ...NIC, transit_ips: ["10.0.0.0/33"] }] }, "must be a range"],
  [{ network_interfaces: [{ ...NIC, transit_ips: ["fd00::/64"] }] }, "has no IPv6 address"],
  [{ external_ips: EPHEMERAL }, "external_ips needs an interface"],
])("bad input %# is refused at plan time", async (edit, message) => {
  const { provider, instanceConfig } = await sceneOf(target);
  await expect(provider.resource("oxide_instance").plan(instanceConfig(edit))).rejects.toThrow(message);
});

test("the limits themselves are allowed", async () => {
  const { provider, instanceConfig } = await sceneOf(target);
  const limits = { disk_attachments: uuids(12), boot_disk_id: uuid(3), user_data: btoa("x".repeat(32 * 1024)) };
  const config = instanceConfig({ ...limits, ncpus: 254, memory: 1536 * GIB });
  expect((await provider.resource("oxide_instance").plan(config)).action).toBe("create");
});
