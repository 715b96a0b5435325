// LBaaS v1 and FWaaS v1, on a simulator that serves them.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../../src/sdk/index.ts";
import { neutronRefusal, useCloud } from "../../support/fine-points.ts";
import { onLab } from "../../support/target.ts";

const { target, blank, resource, make, data, intercept, rewrite, writesOf, destroyInVain } = useCloud({
  retiredApis: true,
});
const [POOL, MEMBER, MONITOR, VIP] = ["lb_pool_v1", "lb_member_v1", "lb_monitor_v1", "lb_vip_v1"];

const idOf = async (type: string, config = {}) => (await make(type, config)).state.id;
const monitorId = () => idOf(MONITOR, { type: "PING", delay: 5, timeout: 1, max_retries: 1 });
const at = (host: number, more = {}) => ({ address: `10.0.0.${host}`, port: 80, ...more });
const membersOf = ({ state }) => target.api.get(`network/lb/members?pool_id=${state.id}`);
const addressesOf = async (pool) => (await membersOf(pool)).map(({ address }) => address).sort();
const monitorsOf = async ({ state }) => (await target.api.get(`network/lb/pools/${state.id}`)).health_monitors;
const withoutIds = (writes: string[]) =>
  writes.map((write) => write.replace(/\/.*v2\.0\/lb/, "").replace(/[\da-f-]{36}/g, "ID"));

async function poolConfig(more = {}) {
  const network_id = await idOf("networking_network_v2");
  const subnet_id = await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
  return { name: "web", protocol: "HTTP", lb_method: "ROUND_ROBIN", subnet_id, ...more };
}

const makePool = async (more = {}) => make(POOL, await poolConfig(more));
const vipOf = ({ state }) => ({
  name: "web",
  pool_id: state.id,
  subnet_id: state.subnet_id,
  protocol: "HTTP",
  port: 80,
});

describe.runIf(!onLab)("a v1 pool", () => {
  test("releases its monitors before it is deleted, and sends the delete once", async () => {
    const pool = await makePool({ monitor_ids: [await monitorId(), await monitorId()] });
    const release = "DELETE /pools/ID/health_monitors/ID";
    expect(withoutIds(await writesOf(() => pool.destroy()))).toEqual([release, release, "DELETE /pools/ID"]);
  });

  test("survives, with its VIP and monitor, the replacement of a member's server", async () => {
    const pool = await makePool({ monitor_ids: [await monitorId()], member: [at(11)] });
    const vip = await make(VIP, vipOf(pool));
    expect((await pool.plan({ ...pool.config, member: [{ address: UNKNOWN, port: 80 }] })).action).toBe("update");
    await pool.apply({ ...pool.config, member: [at(12)] });
    expect([await addressesOf(pool), await monitorsOf(pool)]).toEqual([["10.0.0.12"], pool.config.monitor_ids]);
    expect((await vip.plan()).action).toBe("none");
  });

  test("changes its monitors", async () => {
    const [old, kept, added] = [await monitorId(), await monitorId(), await monitorId()];
    const pool = await makePool({ monitor_ids: [old, kept] });
    await pool.apply({ ...pool.config, monitor_ids: [kept, added] });
    expect(await monitorsOf(pool)).toEqual([kept, added]);
  });

  test("saves its id before the wait, and reports the cloud's reason for an ERROR on the right object", async () => {
    const config = await poolConfig();
    const pool = await resource(POOL);
    rewrite(/^GET .*pools\//, {
      reply: ({ pool }) => Object.assign(pool, { status: "ERROR", status_description: "No agent" }),
    });
    await expect(pool.apply(config)).rejects.toThrow(
      /create openstack_lb_pool_v1 "web".* the pool \S+ in status ERROR: No agent/,
    );
    expect(await target.api.exists(`network/lb/pools/${pool.state.id}`)).toBe(true);
  });

  test("refreshes every managed field, members included", async () => {
    const monitor = await monitorId();
    const pool = await makePool({ monitor_ids: [monitor], member: [at(11), at(12)] });
    const path = `network/lb/pools/${pool.state.id}`;
    const [gone, disabled] = await membersOf(pool);
    await target.api.put(path, { pool: { name: "other", lb_method: "SOURCE_IP" } });
    await target.api.call("DELETE", `${path}/health_monitors/${monitor}`);
    await target.api.remove(`network/lb/members/${gone.id}`);
    await target.api.put(`network/lb/members/${disabled.id}`, { member: { admin_state_up: false } });
    const member = [{ address: disabled.address, admin_state_up: false }];
    expect(await pool.refresh()).toMatchObject({ name: "other", lb_method: "SOURCE_IP", monitor_ids: [], member });
    await pool.apply();
    expect(await membersOf(pool)).toMatchObject([{ admin_state_up: true }, { admin_state_up: true }]);
  });

  test("sends and compares a member's admin_state_up, and holds it to its region", async () => {
    const pool = await makePool({ member: [at(11, { admin_state_up: false, region: "RegionOne" })] });
    const [{ id, admin_state_up }] = await membersOf(pool);
    expect(admin_state_up).toBe(false);
    await pool.apply({ ...pool.config, member: [at(11)] });
    expect(await membersOf(pool)).toMatchObject([{ id, admin_state_up: true }]);
    await expect(pool.plan({ ...pool.config, member: [at(11, { region: "Far" })] })).rejects.toThrow(
      "cannot be in region Far",
    );
    await expect(pool.plan({ ...pool.config, member: [at(11), at(11, { admin_state_up: false })] })).rejects.toThrow(
      "Two member blocks",
    );
  });

  test("is never replaced for a member, and new members join before old ones leave", async () => {
    const pool = await makePool({ member: [at(11), at(12)] });
    const writes = await writesOf(() => pool.apply({ ...pool.config, member: [at(12), at(13)] }));
    expect(withoutIds(writes)).toEqual(["POST /members", "DELETE /members/ID"]);
    expect(await addressesOf(pool)).toEqual(["10.0.0.12", "10.0.0.13"]);
  });

  test("reports a member's failed removal, and records only what was done", async () => {
    const pool = await makePool({ member: [at(11)] });
    const stop = intercept(/^DELETE .*members/, () => neutronRefusal(403, "PolicyNotAuthorized", "Not this one."));
    await expect(pool.apply({ ...pool.config, member: [at(12)] })).rejects.toThrow("Not this one.");
    expect(pool.state.member.map(({ address }) => address).sort()).toEqual(["10.0.0.11", "10.0.0.12"]);
    stop();
    await pool.apply();
    expect(await addressesOf(pool)).toEqual(["10.0.0.12"]);
  });

  test("fails at once when its delete is refused for good", async () => {
    const pool = await makePool();
    const stop = intercept(/^DELETE .*pools/, () => neutronRefusal(403, "PolicyNotAuthorized", "Not yours."));
    expect(await writesOf(() => expect(pool.destroy()).rejects.toThrow("Not yours."))).toHaveLength(1);
    stop();
  });

  test("repeats its delete while a VIP holds it, keeps its monitors meanwhile, and names the VIP", async () => {
    const pool = await makePool({ monitor_ids: [await monitorId()] });
    const vip = await idOf(VIP, vipOf(pool));
    await expect(destroyInVain(pool)).rejects.toThrow(`held by VIP ${vip}`);
    expect(await monitorsOf(pool)).toHaveLength(1);
  });

  test("sends no empty update, and its timeouts can be set", async () => {
    const pool = await makePool();
    expect(await writesOf(() => pool.apply({ ...pool.config, timeouts: { update: "300ms" } }))).toEqual([]);
    const stop = rewrite(/^GET .*pools\//, { reply: ({ pool }) => (pool.status = "PENDING_UPDATE") });
    await expect(pool.apply({ ...pool.config, name: "slow" })).rejects.toThrow("timed out after 300ms");
    stop();
  });

  test("needs no region, and imports without a claim on members that no block names", async () => {
    const pool = await makePool({ member: [at(11)] });
    expect(pool.state.region).toBe("RegionOne");
    await make(MEMBER, { pool_id: pool.state.id, ...at(12) });
    const copy = await blank(POOL);
    await copy.import(pool.state.id);
    expect((await copy.plan({ ...pool.config, member: [] })).action).toBe("none");
    expect(await writesOf(() => copy.apply(pool.config))).toEqual([]);
    expect((await copy.plan()).action).toBe("none");
  });

  test("does not take over a member that it did not make", async () => {
    const pool = await makePool();
    const config = { pool_id: pool.state.id, ...at(11) };
    const id = await idOf(MEMBER, config);
    await expect(pool.apply({ ...pool.config, member: [at(11)] })).rejects.toThrow(`(${id}), which no block made`);
    await expect(make(MEMBER, config)).rejects.toThrow(`import ADDRESS ${id}`);
  });
});

describe.runIf(!onLab)("other v1 types", () => {
  test("a monitor stays with a pool that took it after the plan", async () => {
    const monitor = await make(MONITOR, { type: "HTTP", delay: 5, timeout: 1, max_retries: 1 });
    const pool = await makePool({ monitor_ids: [monitor.state.id] });
    await expect(monitor.destroy()).rejects.toThrow(`in use by pool ${pool.state.id}`);
    expect(await monitorsOf(pool)).toHaveLength(1);
  });

  test("a VIP moves between floating IPs, and takes none from another port", async () => {
    const pool = await makePool();
    const external_network_id = (await data("networking_network_v2", { name: "public" })).id;
    const router_id = await idOf("networking_router_v2", { external_network_id });
    await make("networking_router_interface_v2", { router_id, subnet_id: pool.state.subnet_id });
    const floating = () => make("networking_floatingip_v2", { pool: "public" });
    const [first, second] = [await floating(), await floating()];
    const vip = await make(VIP, { ...vipOf(pool), floating_ip: first.state.address });
    await vip.apply({ ...vip.config, floating_ip: second.state.address });
    expect([(await first.refresh()).port_id, (await second.refresh()).port_id]).toEqual(["", vip.state.port_id]);

    await expect(make(VIP, vipOf(pool))).rejects.toThrow(`import ADDRESS ${vip.state.id}`);
    const other = await make(POOL, pool.config);
    await expect(make(VIP, { ...vip.config, pool_id: other.state.id })).rejects.toThrow(
      `leads to port ${vip.state.port_id}`,
    );
  });

  test("a firewall takes every router unless told otherwise, and its policy can be deleted under it", async () => {
    const router = await idOf("networking_router_v2");
    const policy = await make("fw_policy_v1");
    const policy_id = policy.state.id;
    const routersOf = async (config) =>
      (await make("fw_firewall_v1", { policy_id, ...config })).state.associated_routers;
    expect(await routersOf({ no_routers: true })).toEqual([]);
    expect(await routersOf({ associated_routers: [] })).toEqual([]);
    expect(await routersOf({})).toEqual([router]);
    await policy.refresh();
    await policy.destroy();
    expect(await target.api.exists(`network/fw/firewall_policies/${policy_id}`)).toBe(false);
  });
});
