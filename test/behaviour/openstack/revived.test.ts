import { describe, expect, onTestFinished, test } from "vitest";
import { routedServer, spareProject } from "../../cases/revived.case.ts";
import { neutronRefusal, useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, blank, resource, make, intercept, rewrite, writesOf } = useCloud();
const undo = (cleanUp) => onTestFinished(async () => void (await cleanUp()));

/** What the engine does for a `moved` block, up to the refresh. */
async function move(source, type: string) {
  const moved = await blank(type);
  const reply = await moved.service.moveResourceState({
    sourceTypeName: source.typeName,
    sourceSchemaVersion: 0n,
    sourceState: { json: Buffer.from(JSON.stringify(source.state)) },
    sourcePrivate: source.private,
    targetTypeName: moved.typeName,
  });
  expect(reply.diagnostics).toEqual([]);
  return Object.assign(moved, { state: moved.codec.decode(reply.state), private: reply.private });
}

describe("a group with inline rules", () => {
  const GROUP = "compute_secgroup_v2";
  const tcp = (port: number, more = {}) => ({
    ip_protocol: "tcp",
    from_port: port,
    to_port: port,
    cidr: "10.0.0.0/8",
    ...more,
  });
  const withRules = (...rule) => ({ name: "revived", description: "rules", rule });
  const rulesOf = ({ state }) =>
    target.api.get(`network/security-group-rules?security_group_id=${state.id}&direction=ingress`);
  const addElsewhere = ({ state }, fields: object) =>
    target.api.post("network/security-group-rules", {
      security_group_rule: { security_group_id: state.id, direction: "ingress", ...fields },
    });

  test.skipIf(onLab)("new rules come in one request before old ones go, and a rename touches none", async () => {
    const group = await make(GROUP, withRules(tcp(1), tcp(2)));
    const leaving = group.state.rule.find(({ from_port }) => from_port === 1).id;
    expect(await writesOf(() => group.apply(withRules(tcp(2), tcp(3), tcp(4))))).toEqual([
      expect.stringMatching(/^POST .*security-group-rules$/),
      expect.stringMatching(`^DELETE .*${leaving}$`),
    ]);
    expect(await writesOf(() => group.apply({ ...group.config, name: "other" }))).toEqual([
      expect.stringMatching(/^PUT/),
    ]);
  });

  test("another spelling keeps the rule, and ICMP's 0 is a type where -1 is any", async () => {
    const icmp = (from_port: number, to_port: number, cidr = "10.0.0.0/8") => ({
      ip_protocol: "icmp",
      from_port,
      to_port,
      cidr,
    });
    const others = [icmp(0, 0), icmp(8, -1), icmp(-1, -1, "::/0"), tcp(-1, { ip_protocol: "112" })];
    const group = await make(GROUP, withRules(tcp(22, { cidr: null, self: true }), tcp(80), ...others));
    expect((await group.plan()).action).toBe("none");
    const before = await rulesOf(group);
    const types = before
      .filter(({ protocol }) => protocol === "icmp")
      .map((rule) => [rule.port_range_min, rule.port_range_max]);
    expect(types.sort()).toEqual([
      [0, 0],
      [8, null],
    ]);

    const respelt = [
      tcp(22, { cidr: null, from_group_id: group.state.id }),
      tcp(80, { ip_protocol: "6" }),
      tcp(80, { ip_protocol: "TCP" }),
    ];
    await group.apply(withRules(...respelt, ...others));
    expect(await rulesOf(group)).toEqual(before);
    expect((await group.plan()).action).toBe("none");
  });

  test("a rule from elsewhere is removed, unless there are no blocks or no block could describe it", async () => {
    const group = await make(GROUP, withRules(tcp(22)));
    const stray = await addElsewhere(group, {});
    const foreign = await addElsewhere(group, { ethertype: "IPv6", remote_group_id: group.state.id });
    expect((await group.plan(withRules())).action).toBe("none");
    expect(group.state.rule).toContainEqual(
      expect.objectContaining({ id: stray.id, ip_protocol: "", cidr: "0.0.0.0/0" }),
    );
    await group.apply();
    const ids = (await rulesOf(group)).map(({ id }) => id);
    expect(ids.sort()).toEqual([foreign.id, group.state.rule[0].id].sort());
  });

  test.skipIf(onLab)("a rule that came after the plan stays", async () => {
    const group = await make(GROUP, withRules(tcp(22)));
    const stop = intercept(/^PUT/, async () => {
      stop();
      await addElsewhere(group, { protocol: "udp" });
    });
    await group.apply({ ...withRules(tcp(23)), name: "other" });
    expect((await rulesOf(group)).map(({ protocol }) => protocol).sort()).toEqual(["tcp", "udp"]);
  });

  test.skipIf(onLab)("refused rules lose neither the new group nor the old rules", async () => {
    const [old, fresh] = [await make(GROUP, withRules(tcp(22))), await resource(GROUP)];
    intercept(/^POST .*rules$/, () => neutronRefusal(409, "OverQuota", "Quota exceeded"));
    await expect(old.apply(withRules(tcp(23)))).rejects.toThrow("Quota exceeded");
    expect(old.state.rule).toMatchObject([{ from_port: 22 }]);
    await expect(fresh.apply(withRules(tcp(23)))).rejects.toThrow("Quota exceeded");
    expect(await target.api.exists(`network/security-groups/${fresh.state.id}`)).toBe(true);
  });

  test.for([
    [tcp(22, { self: true }), "exactly one of"],
    [tcp(22, { cidr: null }), "exactly one of"],
    [tcp(0), "needs ports from 1"],
    [tcp(22, { to_port: 21 }), "the lower one first"],
    [tcp(22, { ip_protocol: "" }), "ports without a protocol"],
    [tcp(256, { ip_protocol: "icmp" }), "at most 255"],
    [tcp(-1, { ip_protocol: "icmp", to_port: 0 }), "code without a type"],
  ])("%j is refused in the plan", async ([rule, message]) => {
    await expect((await blank(GROUP)).plan(withRules(rule))).rejects.toThrow(message);
  });
});

describe("a floating IP under the compute names", () => {
  const ASSOCIATE = "compute_floatingip_associate_v2";

  test("leads to the first address or the named one, and is taken only from the holder that was seen", async () => {
    const { server, port } = await routedServer({ api: target.api, name: uniqueName(), undo }, [
      "10.9.0.0/24",
      "10.8.0.0/24",
    ]);
    const ip = await make("compute_floatingip_v2", { pool: "public" });
    const cloud = () => target.api.get(`network/floatingips/${ip.state.id}`);
    expect((await ip.plan({ pool: (await cloud()).floating_network_id })).action).toBe("none");

    const config = { floating_ip: ip.state.address, instance_id: server };
    await expect(make(ASSOCIATE, { ...config, fixed_ip: "10.1.1.1" })).rejects.toThrow("not among the IPv4 addresses");
    const first = await make(ASSOCIATE, config);
    const { port_id, fixed_ip_address } = await cloud();
    expect(port_id).toBe(port);
    await expect(ip.destroy()).rejects.toThrow(`in use by port ${port}, which the plan did not show`);

    // As under -refresh=false, the successor still has the old id.
    await (await move(first, "networking_floatingip_associate_v2")).destroy();
    expect((await cloud()).port_id).toBeNull();
    expect(await first.refresh()).toBeNull();

    const named = await make(ASSOCIATE, { ...config, fixed_ip: fixed_ip_address });
    const other = (await target.api.get(`network/ports?device_id=${server}`)).find(({ id }) => id !== port);
    const second = await make(ASSOCIATE, { ...config, fixed_ip: other.fixed_ips[0].ip_address });
    expect(second.warnings).toEqual([expect.stringContaining("Floating IP moved")]);
    await named.destroy();
    expect((await cloud()).port_id).toBe(other.id);

    await ip.refresh();
    await ip.destroy();
    expect(await second.refresh()).toBeNull();
  });
});

test.for([
  ["compute_floatingip_associate_v2", "server/192.0.2.1", "FLOATING_IP/SERVER_ID/FIXED_IP"],
  ["blockstorage_volume_attach_v2", "volume", "VOLUME_ID/ATTACHMENT_ID"],
  ["blockstorage_quotaset_v2", "/region", "PROJECT_ID/REGION"],
])("%s refuses the id %s", async ([type, id, form]) => {
  await expect((await blank(type)).import(id)).rejects.toThrow(form);
});

describe("an attachment to a host", () => {
  const ATTACH = "blockstorage_volume_attach_v3";
  const volumeId = async (more = {}) => (await make("blockstorage_volume_v3", { size: 1, ...more })).state.id;
  const failing = (action: string) =>
    intercept(/^POST .*action$/, async (request) => {
      if (!(await request.clone().text()).includes(action)) return undefined;
      return Response.json({ badRequest: { code: 400, message: "The back end says no" } }, { status: 400 });
    });

  test("keeps its volume from a second host and from deletion, and needs its host after an import", async () => {
    const volume = await make("blockstorage_volume_v3", { size: 1 });
    const config = { volume_id: volume.state.id, host_name: "one" };
    const { state } = await make(ATTACH, config);
    await expect(make(ATTACH, { ...config, host_name: "two" })).rejects.toThrow("status is in-use");
    await expect(admin.make(ATTACH, config)).rejects.toThrow(`import ADDRESS ${state.id}`);
    await expect(volume.destroy()).rejects.toThrow(`attached to a host (attachment ${state.id.split("/")[1]})`);

    const imported = await blank(ATTACH);
    await imported.import(state.id);
    await expect(imported.destroy()).rejects.toThrow("which host to disconnect");
    await imported.apply(config);
    await imported.destroy();
    expect((await target.api.get(`volume/volumes/${volume.state.id}`)).status).toBe("available");
  });

  test.skipIf(onLab).for(["os-initialize_connection", "os-attach"])("a failed %s frees the volume", async (action) => {
    const [volume_id, attachment] = [await volumeId(), await blank(ATTACH)];
    failing(action);
    await expect(attachment.apply({ volume_id, host_name: "one" })).rejects.toThrow("The back end says no");
    expect(attachment.state).toBeNull();
    expect((await target.api.get(`volume/volumes/${volume_id}`)).status).toBe("available");
  });

  test.skipIf(onLab)("describes the host in the same words when it connects and disconnects", async () => {
    const connectors = [];
    rewrite(/^POST .*action$/, { request: (body) => connectors.push(Object.values(body)[0].connector) });
    const host = { initiator: "iqn.x", multipath: true, os_type: "linux2", platform: "x86_64" };
    const config = { ...host, host_name: "one", ip_address: "192.0.2.1", wwnn: "a", wwpn: ["b"] };
    await (await make(ATTACH, { volume_id: await volumeId(), ...config })).destroy();
    const sent = { ...host, host: "one", ip: "192.0.2.1", wwnns: ["a"], wwpns: ["b"] };
    expect(connectors.filter(Boolean)).toEqual([sent, sent]);
  });

  test("hosts that attach at once each get their own id, and leave one by one", async () => {
    const type = await target.admin.post("volume/types", {
      volume_type: { name: uniqueName(), extra_specs: { multiattach: "<is> True" } },
    });
    undo(() => target.admin.remove(`volume/types/${type.id}`));
    const volume_id = await volumeId({ volume_type: type.name });
    const attach = (host_name: string) => make(ATTACH, { volume_id, host_name });
    const [a, b] = await Promise.all(["a", "b"].map(attach));
    const hosts = async () => {
      const { attachments } = await target.admin.get(`volume/volumes/${volume_id}`);
      return Object.fromEntries(attachments.map(({ host_name, attachment_id }) => [host_name, attachment_id]));
    };
    expect(await hosts()).toEqual({ a: a.state.attachment_id, b: b.state.attachment_id });
    await expect(attach("a")).rejects.toThrow("If the host is attached already");

    await a.destroy();
    expect(a.warnings).toEqual([expect.stringContaining("may still reach the volume")]);
    expect(await hosts()).toEqual({ b: b.state.attachment_id });
    await b.destroy();
    expect(b.warnings).toEqual([]);
  });

  test("the retired type refuses instance_id", async () => {
    const plan = (await blank("blockstorage_volume_attach_v2")).plan({
      volume_id: "v",
      host_name: "h",
      instance_id: "i",
    });
    await expect(plan).rejects.toThrow("use openstack_compute_volume_attach_v2");
  });
});

test("a named v1 volume in the incumbent's state plans nothing, before and after a move", async () => {
  const config = { name: uniqueName(), description: "old", size: 1 };
  const { id, region, availability_zone, volume_type } = (await make("blockstorage_volume_v3", config)).state;
  const blanks = { attachment: [], image_id: null, metadata: {}, snapshot_id: "", source_vol_id: "", timeouts: null };
  const old = await blank("blockstorage_volume_v1");
  await old.inherit({ ...config, ...blanks, id, region, availability_zone, volume_type });
  expect((await old.plan(config)).action).toBe("none");
  expect((await (await move(old, "blockstorage_volume")).plan(config)).action).toBe("none");
});

describe.for(["blockstorage_quotaset_v2", "blockstorage_quotaset_v3"])("%s", (type) => {
  const [VOLUMES, GIGABYTES] = ["volumes___DEFAULT__", "gigabytes___DEFAULT__"];

  test("sets only what is configured, 0 included, imports, and leaves the limits when destroyed", async () => {
    const project_id = spareProject({ admin: target.admin, undo });
    const path = `volume/os-quota-sets/${project_id}`;
    await target.admin.put(path, { quota_set: { snapshots: 3, [GIGABYTES]: 30 } });
    const quotas = await admin.make(type, { project_id, volumes: 5, volume_type_quota: { [VOLUMES]: "2" } });
    expect(quotas.state.volume_type_quota).toEqual({ [VOLUMES]: "2" });
    await quotas.apply({ ...quotas.config, backups: 0 });
    const limits = { volumes: 5, snapshots: 3, backups: 0, [VOLUMES]: 2, [GIGABYTES]: 30 };
    expect(await target.admin.get(path)).toMatchObject(limits);

    await target.admin.put(path, { quota_set: { backups: 9, [VOLUMES]: 9 } });
    await quotas.apply();
    const imported = await admin.blank(type);
    await imported.import(quotas.state.id);
    expect((await imported.plan(quotas.config)).action).toBe("none");
    await imported.apply({ project_id, volume_type_quota: { [VOLUMES]: "1" } });
    await quotas.destroy();
    expect(await target.admin.get(path)).toMatchObject({ ...limits, [VOLUMES]: 1 });
  });

  test.for([
    [{ volume_type_quota: { volumes: "1" } }, "keys of the form"],
    [{ volume_type_quota: { volumes_ssd: "many" } }, "a whole number"],
    [{ volumes: -2 }, "must be from -1"],
  ])("%j is refused in the plan", async ([config, message]) => {
    await expect((await blank(type)).plan({ project_id: "p", ...config })).rejects.toThrow(message);
  });
});

test.skipIf(onLab)("the simulator holds a project to a volume type's quota", async () => {
  const project_id = target.api.projectId;
  undo(() => target.admin.call("DELETE", `volume/os-quota-sets/${project_id}`));
  await admin.make("blockstorage_quotaset_v3", { project_id, volume_type_quota: { volumes___DEFAULT__: "1" } });
  await make("blockstorage_volume_v2", { size: 1 });
  await expect(make("blockstorage_volume_v2", { size: 1 })).rejects.toThrow("for quota 'volumes___DEFAULT__'");
});
