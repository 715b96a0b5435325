import { describe, expect, onTestFinished, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { hasParts, onLab, uniqueName } from "../../support/target.ts";

const { target, make, resource, blank, data, admin, rewrite, writesOf } = useCloud();

const SHARE = "sharedfilesystem_share_v2";
const RULE = "sharedfilesystem_share_access_v2";
const NETWORK = "sharedfilesystem_sharenetwork_v2";
const SERVICE = "sharedfilesystem_securityservice_v2";

const nfs = (more = {}) => ({ name: uniqueName(), share_proto: "NFS", size: 2, ...more });
const ruleOn = ({ state }, more = {}) => ({
  share_id: state.id,
  access_type: "ip",
  access_to: "192.0.2.1",
  access_level: "rw",
  ...more,
});

async function networkWith(...services) {
  const network = await make("networking_network_v2", { name: uniqueName() });
  const subnet = await make("networking_subnet_v2", { network_id: network.state.id, cidr: "10.8.0.0/24" });
  return make(NETWORK, {
    neutron_net_id: network.state.id,
    neutron_subnet_id: subnet.state.id,
    security_service_ids: services.map(({ state }) => state.id),
  });
}

/** A provider that finds a Manila whose microversions end at `version`. */
async function olderCloud(version: string) {
  rewrite(/^GET \/share\/v2\/?$/, { reply: ({ versions }) => Object.assign(versions[0], { version }) });
  return drive(openstack, target.env);
}

describe.runIf(hasParts(["manila"]))("a share", () => {
  test("shrinks in place, and leaves others' metadata alone", async () => {
    const share = await make(SHARE, nfs({ metadata: { ours: "1" } }));
    const { id } = share.state;
    await target.api.post(`share/shares/${id}/metadata`, { metadata: { theirs: "2" } });
    expect((await share.plan()).action).toBe("none");
    await share.apply({ ...share.config, size: 1, metadata: null });
    expect(share.state).toMatchObject({ id, size: 1 });
    expect(share.state.all_metadata).toEqual({ theirs: "2" });
  });

  test("that no back end takes stays in state, with Manila's reason", async () => {
    const network = await networkWith();
    const share = await resource(SHARE);
    await expect(share.apply(nfs({ share_network_id: network.state.id }))).rejects.toThrow(
      /was not created; its status is error\. Manila's last message about it: .*share.network/i,
    );
    expect(await share.refresh()).toMatchObject({ id: expect.any(String), export_locations: [] });
  });

  test("with a snapshot is not deleted, and the error names the snapshot", async () => {
    const { api } = target;
    const share = await make(SHARE, nfs());
    const { id } = await api.post("share/snapshots", { snapshot: { share_id: share.state.id } });
    onTestFinished(() => api.remove(`share/snapshots/${id}`));
    await api.until("the snapshot", async () => (await api.get(`share/snapshots/${id}`)).status === "available");
    await expect(share.destroy()).rejects.toThrow(`The share has snapshots, which must be deleted first: ${id}.`);
  });

  test("that an administrator makes public is found by other projects", async () => {
    const { state } = await admin.make(SHARE, nfs({ is_public: true }));
    expect(state.host).not.toBe("");
    await expect(data(SHARE, { name: state.name })).rejects.toThrow("No share matches");
    expect(await data(SHARE, { name: state.name, is_public: true })).toMatchObject({ id: state.id });
  });

  test.runIf(!onLab)("keeps its size in state if the back end has no room to extend it", async () => {
    const share = await make(SHARE, nfs());
    await expect(share.apply({ ...share.config, size: 20_000 })).rejects.toThrow(/not resized.*Capacity filter/);
    expect(share.state.size).toBe(2);
  });

  test.runIf(!onLab)("is not replaced when the cloud moves it, but is when the user does", async () => {
    const share = await make(SHARE, nfs({ share_type: "default", availability_zone: "nova" }));
    const moved = { share_type_name: "gold", availability_zone: "east" };
    rewrite(/^GET .*\/shares\/[\w-]{36}$/, { reply: (body) => Object.assign(body.share, moved) });
    const { action, warnings } = await share.plan();
    expect([action, warnings.length]).toEqual(["none", 2]);
    expect((await share.plan({ ...share.config, share_type: "silver" })).replacedBy).toEqual(["share_type"]);
  });

  test.runIf(!onLab)("in the recycle bin stays in state, with a warning", async () => {
    const share = await make(SHARE, nfs());
    const binned = { is_soft_deleted: true, scheduled_to_be_deleted_at: "2030-01-01T00:00:00" };
    rewrite(/^GET .*\/shares\/[\w-]{36}$/, { reply: (body) => Object.assign(body.share, binned) });
    expect(await share.refresh()).not.toBeNull();
    expect(share.warnings).toEqual([expect.stringMatching(/recycle bin.*2030-01-01/)]);
  });
});

describe.runIf(hasParts(["manila"]))("an access rule", () => {
  test("compares networks by meaning, and does not take over a rule that exists", async () => {
    const share = await make(SHARE, nfs());
    const rule = await make(RULE, ruleOn(share, { access_to: "2001:db8::1" }));
    const respelt = ruleOn(share, { access_to: "2001:db8::1/128" });
    expect((await rule.plan(respelt)).action).toBe("none");
    await expect((await blank(RULE)).apply(respelt)).rejects.toThrow(
      `import ADDRESS ${share.state.id}/${rule.state.id}`,
    );
  });

  test("that the back end cannot apply stays in state", async () => {
    const share = await make(SHARE, nfs());
    const rule = await resource(RULE);
    await expect(rule.apply(ruleOn(share, { access_type: "user", access_to: "alice" }))).rejects.toThrow(
      "could not apply",
    );
    expect((await rule.refresh()).state).toBe("error");
  });

  test.runIf(!onLab)("that another user has restricted keeps its client and its key", async () => {
    const read = /^GET .*\/share-access-rules\/./;
    const stop = rewrite(read, { reply: ({ access }) => Object.assign(access, { access_key: "ceph-key" }) });
    const rule = await make(RULE, ruleOn(await make(SHARE, nfs())));
    stop();
    rewrite(read, { reply: ({ access }) => Object.assign(access, { access_to: "******", access_key: "******" }) });
    expect((await rule.plan()).action).toBe("none");
    expect(rule.state.access_key).toBe("ceph-key");
  });

  test.runIf(!onLab)("on an old cloud is read through its share, and replaced for another level", async () => {
    const share = await make(SHARE, nfs());
    const rule = (await olderCloud("2.30")).resource(`openstack_${RULE}`);
    await expect(rule.apply(ruleOn(share, { access_to: "2001:db8::1" }))).rejects.toThrow("microversion 2.38");
    expect(await rule.apply(ruleOn(share))).toMatchObject({ state: "active" });
    expect((await rule.plan(ruleOn(share, { access_level: "ro" }))).replacedBy).toEqual(["access_level"]);
    await share.destroy();
    expect(await rule.refresh()).toBeNull();
  });
});

describe.runIf(hasParts(["manila"]))("a security service", () => {
  test("sends a write-only password when its version changes, and never stores it", async () => {
    const service = await make(SERVICE, { type: "ldap", password_wo: "first-secret", password_wo_version: 1 });
    const stored = async () => (await target.api.get(`share/security-services/${service.state.id}`)).password;
    await service.apply({ ...service.config, name: "b", password_wo: "second-secret" });
    expect(await stored()).toBe("first-secret");
    await service.apply({ ...service.config, password_wo_version: 2 });
    expect(await stored()).toBe("second-secret");
    expect(JSON.stringify(await service.refresh()) + Buffer.from(service.private)).not.toContain("-secret");
  });

  test("leaves the networks that the plan saw, and no other", async () => {
    const service = await make(SERVICE, { type: "ldap" });
    const network = await networkWith(service);
    await expect(service.destroy()).rejects.toThrow(network.state.id);
    await service.refresh();
    await service.destroy();
    expect((await network.refresh()).security_service_ids).toEqual([]);
  });

  test("of a network in use can be swapped but not removed, and the network stays", async () => {
    const [first, second] = [await make(SERVICE, { type: "ldap" }), await make(SERVICE, { type: "ldap" })];
    const network = await networkWith(first);
    const share = await make(SHARE, nfs({ share_type: "networked", share_network_id: network.state.id }));
    await network.apply({ ...network.config, security_service_ids: [second.state.id] });
    expect(network.state.security_service_ids).toEqual([second.state.id]);
    await expect(network.apply({ ...network.config, security_service_ids: [] })).rejects.toThrow("cannot leave");
    await expect(network.destroy()).rejects.toThrow(`must be deleted first: ${share.state.id}.`);
  });

  test.runIf(!onLab)("is refused an `ou` that an old cloud would not show", async () => {
    const service = (await olderCloud("2.43")).resource(`openstack_${SERVICE}`);
    const apply = () => expect(service.apply({ type: "ldap", ou: "CN=a" })).rejects.toThrow(/ou needs .* 2\.44/);
    expect(await writesOf(apply)).toEqual([]);
  });
});
