import { describe, expect, onTestFinished, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { whenMutable } from "../../support/objects/load-balancer.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, blank, resource, make, data, intercept, rewrite, writesOf } = useCloud();
const BALANCER = "lb_loadbalancer_v2";
const LISTENER = "lb_listener_v2";
const POOL = "lb_pool_v2";
const MEMBER = "lb_member_v2";
const MEMBERS = "lb_members_v2";
const MONITOR = "lb_monitor_v2";
const POLICY = "lb_l7policy_v2";
const RULE = "lb_l7rule_v2";

const HTTP_POOL = { protocol: "HTTP", lb_method: "ROUND_ROBIN" };
const CHECK = { type: "TCP", delay: 5, timeout: 3, max_retries: 2 };
const at = (host: number, more = {}) => ({ address: `10.0.0.${host}`, protocol_port: 80, ...more });
const idOf = async (type: string, config = {}) => (await make(type, config)).state.id;
const addressesIn = async (pool_id: string) =>
  (await target.api.get(`lbaas/pools/${pool_id}/members`)).map(({ address }) => address).sort();

async function balancerOnSubnet(config = {}) {
  const network_id = await idOf("networking_network_v2");
  const subnet_id = await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
  const balancer = await make(BALANCER, { vip_network_id: network_id, ...config });
  return { subnet_id, balancer, loadbalancer_id: balancer.state.id };
}

async function stack(config = {}) {
  const base = await balancerOnSubnet(config);
  const listener = await make(LISTENER, { loadbalancer_id: base.loadbalancer_id, protocol: "HTTP", protocol_port: 80 });
  const pool = await make(POOL, { listener_id: listener.state.id, ...HTTP_POOL });
  return { ...base, listener, pool, listener_id: listener.state.id, pool_id: pool.state.id };
}

/** Shows objects that Octavia has finished with in another status. Returns a function that ends this. */
function showAs(status: string, key: string, path: RegExp) {
  return rewrite(path, {
    reply(body) {
      if (body[key]?.provisioning_status === "ACTIVE") body[key].provisioning_status = status;
    },
  });
}

describe("on any cloud", () => {
  test("duplicates are final, and say how to import", async () => {
    const { listener, pool, pool_id } = await stack();
    const member = await make(MEMBER, { pool_id, ...at(5) });
    const monitor = await make(MONITOR, { pool_id, ...CHECK });
    const twins = [
      [LISTENER, { ...listener.config, protocol: "TCP" }, listener.state.id],
      [POOL, pool.config, pool_id],
      [MEMBER, member.config, `${pool_id}/${member.state.id}`],
      [MONITOR, monitor.config, monitor.state.id],
      [MEMBERS, { pool_id, member: [at(6)] }, pool_id],
    ];
    for (const [type, config, importId] of twins) {
      const twin = await blank(type);
      await expect(twin.apply(config)).rejects.toThrow(`import ADDRESS ${importId}\n`);
      expect(twin.state).toBeNull();
    }
    expect(await addressesIn(pool_id)).toEqual(["10.0.0.5"]);
  });

  test("policies end in their positions whatever their order of creation, and hold on to their pool", async () => {
    const { listener_id, pool, pool_id } = await stack();
    await make(MONITOR, { pool_id, ...CHECK });
    const url = { action: "REDIRECT_TO_URL", redirect_url: "https://a.example.test", redirect_http_code: 301 };
    const last = await make(POLICY, { listener_id, position: 30, action: "REJECT" });
    const second = await make(POLICY, { listener_id, position: 2, ...url });
    const first = await make(POLICY, {
      listener_id,
      position: 1,
      action: "REDIRECT_TO_POOL",
      redirect_pool_id: pool_id,
    });
    for (const [index, policy] of [first, second, last].entries()) {
      expect((await target.api.get(`lbaas/l7policies/${policy.state.id}`)).position).toBe(index + 1);
      expect((await policy.plan()).action).toBe("none");
    }
    const moved = await second.apply({ ...second.config, redirect_url: "https://b.example.test" });
    expect(moved).toMatchObject({ redirect_url: "https://b.example.test", redirect_http_code: 301 });

    await expect(pool.destroy()).rejects.toThrow(`L7 policy ${first.state.id} redirects to it`);
    expect((await target.api.get(`lbaas/pools/${pool_id}`)).healthmonitor_id).not.toBeNull();
  });
});

describe.runIf(!onLab)("the queue", () => {
  const statusesOf = (start: number) => target.simulator.requests.slice(start).map(({ status }) => status);

  test("parallel writes meet no 409, and one poll at a time is under way", async () => {
    const { pool_id } = await stack();
    let [polling, most] = [0, 0];
    intercept(/^GET .*loadbalancers/, async () => {
      most = Math.max(most, ++polling);
      await new Promise((resolve) => setTimeout(resolve, 5));
      polling--;
    });
    const start = target.simulator.requests.length;
    await Promise.all([1, 2, 3, 4].map(async (host) => (await blank(MEMBER)).apply({ pool_id, ...at(host) })));
    expect(statusesOf(start)).not.toContain(409);
    expect(most).toBe(1);
    expect(await addressesIn(pool_id)).toHaveLength(4);
  });

  test("a write that another process gets ahead of is sent again", async () => {
    const { loadbalancer_id, pool_id } = await stack();
    const stop = intercept(/^POST .*members/, () => {
      stop();
      const faultstring = `Load Balancer ${loadbalancer_id} is immutable and cannot be updated.`;
      return Response.json({ faultcode: "Client", faultstring }, { status: 409 });
    });
    await make(MEMBER, { pool_id, ...at(5) });
    expect(await addressesIn(pool_id)).toEqual(["10.0.0.5"]);
  });

  test("those that are stopped, at the front or in line, neither hold up nor fail the rest", async () => {
    const { pool_id } = await stack();
    const recover = showAs("PENDING_UPDATE", "loadbalancer", /^GET .*loadbalancers/);
    async function join(host: number, timeouts = null) {
      const provider = await drive(openstack, target.env);
      const member = provider.resource(`openstack_${MEMBER}`);
      return { provider, done: member.apply({ pool_id, ...at(host), timeouts }).then(() => "made", String) };
    }
    const start = target.simulator.requests.length;
    const front = await join(1);
    await target.api.until("a poll", async () =>
      target.simulator.requests.slice(start).some(({ path }) => path.includes("loadbalancers")),
    );
    const [impatient, patient] = [await join(2, { create: "1s" }), await join(3)];
    expect(await impatient.done).toMatch(/Could not create/);
    front.provider.session.stop();
    expect(await front.done).toMatch(/to finish a pending change/);
    recover();
    expect(await patient.done).toBe("made");
    expect(await addressesIn(pool_id)).toEqual(["10.0.0.3"]);
  });
});

describe.runIf(!onLab)("pools and members", () => {
  test("a pool's monitor is released before the pool goes", async () => {
    const { pool, pool_id } = await stack();
    const monitorId = await idOf(MONITOR, { pool_id, ...CHECK });
    const writes = await writesOf(() => pool.destroy());
    expect(writes.map((line) => line.split("/").at(-1))).toEqual([monitorId, pool_id]);
  });

  test("either name for where a pool is keeps it, after an import too, and another place replaces it", async () => {
    const { pool, pool_id, loadbalancer_id, listener_id } = await stack();
    const copy = await blank(POOL);
    await copy.import(pool_id);
    expect((await copy.plan({ listener_id, ...HTTP_POOL })).action).toBe("none");
    expect((await copy.plan({ loadbalancer_id, ...HTTP_POOL })).action).toBe("none");
    expect(await writesOf(() => pool.apply({ loadbalancer_id, ...HTTP_POOL }))).toEqual([]);
    expect((await pool.plan({ listener_id: pool_id, ...HTTP_POOL })).replacedBy).toEqual(["listener_id"]);
    expect((await pool.plan({ loadbalancer_id: pool_id, ...HTTP_POOL })).replacedBy).toEqual(["loadbalancer_id"]);
  });

  test("new members join before old ones leave, and one that changes subnet comes back last", async () => {
    const { pool_id, subnet_id } = await stack();
    const members = await make(MEMBERS, { pool_id, member: [at(1), at(2)] });
    const sent = [];
    rewrite(/^PUT .*members/, {
      request: (body) => sent.push(body.members.map(({ address }) => address.at(-1)).join("")),
    });
    await members.apply({ pool_id, member: [at(2, { subnet_id }), at(3)] });
    expect(sent).toEqual(["123", "3", "32"]);
    expect((await members.plan()).action).toBe("none");
  });

  test("a member that the plan did not see survives a destroy of the set", async () => {
    const { pool_id } = await stack();
    const members = await blank(MEMBERS);
    await members.apply({ pool_id, member: [at(1)] });
    await whenMutable(target.api, "POST", `lbaas/pools/${pool_id}/members`, { member: at(9, { weight: 4 }) });
    await members.destroy();
    expect(await target.api.get(`lbaas/pools/${pool_id}/members`)).toMatchObject([at(9, { weight: 4 })]);
  });

  test("a set whose new member fails keeps its old ones", async () => {
    const { pool_id } = await stack();
    const members = await make(MEMBERS, { pool_id, member: [at(1)] });
    const recover = rewrite(/^GET .*members$/, {
      reply: ({ members }) => members[1] && Object.assign(members[1], { provisioning_status: "ERROR" }),
    });
    await expect(members.apply({ pool_id, member: [at(2)] })).rejects.toThrow("status ERROR");
    recover();
    expect(await addressesIn(pool_id)).toEqual(["10.0.0.1", "10.0.0.2"]);
    expect(members.state.member).toHaveLength(2);
  });
});

describe.runIf(!onLab)("failures", () => {
  const breakBalancers = () => showAs("ERROR", "loadbalancer", /^GET .*loadbalancers/);

  test("a load balancer that ends in ERROR is kept in state, read and destroyed", async () => {
    const { subnet_id } = await balancerOnSubnet();
    breakBalancers();
    const broken = await resource(BALANCER);
    await expect(broken.apply({ vip_subnet_id: subnet_id })).rejects.toThrow("is in status ERROR");
    const { id } = await broken.refresh();
    expect(await writesOf(() => broken.destroy())).toEqual([`DELETE /load-balancer/v2/lbaas/loadbalancers/${id}`]);
  });

  test("in ERROR it goes in one cascade, but only once every part has been destroyed", async () => {
    const { balancer, listener, pool, listener_id, pool_id, loadbalancer_id } = await stack();
    const member = await make(MEMBER, { pool_id, ...at(5) });
    const policy = await make(POLICY, { listener_id, action: "REDIRECT_TO_POOL", redirect_pool_id: pool_id });
    const rule = await make(RULE, { l7policy_id: policy.state.id, type: "PATH", compare_type: "REGEX", value: "a" });
    breakBalancers();
    await expect(member.apply({ ...member.config, weight: 2 })).rejects.toThrow("is in status ERROR");
    const writes = await writesOf(async () => {
      for (const part of [policy, pool, listener]) await part.destroy();
      expect(listener.warnings).toEqual([expect.stringContaining(`import it with the id ${listener_id}`)]);
      await expect(balancer.destroy()).rejects.toThrow(`L7 rule ${rule.state.id}, member ${member.state.id}, which`);
      for (const part of [rule, member, balancer]) await part.destroy();
    });
    expect(writes).toEqual([`DELETE /load-balancer/v2/lbaas/loadbalancers/${loadbalancer_id}?cascade=true`]);
    expect(await target.api.exists(`lbaas/pools/${pool_id}`)).toBe(false);
  });

  test("a part in ERROR is kept in state, read and destroyed, and DELETED is gone", async () => {
    const { pool, pool_id } = await stack();
    showAs("ERROR", "member", /^GET .*members\//);
    const member = await resource(MEMBER);
    await expect(member.apply({ pool_id, ...at(5) })).rejects.toThrow(/member \S+ in status ERROR/);
    expect(await member.refresh()).toMatchObject(at(5));
    await member.destroy();
    expect(await addressesIn(pool_id)).toEqual([]);

    const copy = await blank(POOL);
    await copy.inherit(pool.state);
    const recover = showAs("DELETED", "pool", /^GET .*pools\//);
    expect(await copy.refresh()).toBeNull();
    recover();
  });

  test("a quota is final, and another project is refused", async () => {
    const { pool_id } = await stack();
    const quota = `lbaas/quotas/${target.api.projectId}`;
    await target.admin.put(quota, { quota: { member: 0 } });
    onTestFinished(() => target.admin.call("DELETE", quota));
    await expect(make(MEMBER, { pool_id, ...at(5) })).rejects.toThrow("Quota has been met");
    await expect(make(MONITOR, { pool_id, ...CHECK, tenant_id: "other" })).rejects.toThrow("load balancer's project");
  });
});

describe.runIf(!onLab)("arguments", () => {
  test("others' tags are kept, an empty set of groups changes nothing, and lookups go by tags", async () => {
    const name = uniqueName();
    const { balancer, loadbalancer_id: id } = await balancerOnSubnet({ name, tags: ["a"], security_group_ids: [] });
    expect(balancer.state.security_group_ids).toHaveLength(1);
    await whenMutable(target.api, "PUT", `lbaas/loadbalancers/${id}`, { loadbalancer: { tags: ["a", "theirs"] } });
    expect((await balancer.plan()).action).toBe("none");
    await balancer.apply({ ...balancer.config, tags: ["b"] });

    const found = await data(BALANCER, { name, tags: ["b"], tags_any: ["x", "b"], tags_not: ["b", "x"] });
    expect(found).toMatchObject({ loadbalancer_id: id, tags: ["theirs", "b"] });
    for (const filter of [{ tags_any: ["x"] }, { tags_not: ["b"] }, { tags_not_any: ["x", "b"] }]) {
      await expect(data(BALANCER, { name, ...filter })).rejects.toThrow("No load balancer matches");
    }
  });

  test.each([
    [BALANCER, {}, "Set vip_subnet_id"],
    [POOL, HTTP_POOL, "Set listener_id or loadbalancer_id"],
    [POOL, { ...HTTP_POOL, listener_id: "x", persistence: [{ type: "APP_COOKIE" }] }, "needs a cookie_name"],
    [MEMBERS, { pool_id: "x", member: [at(1), at(1, { weight: 2 })] }, "Two members have 10.0.0.1"],
    [MONITOR, { pool_id: "x", ...CHECK, domain_name: "a.test" }, "needs http_version"],
    [POLICY, { listener_id: "x", action: "REJECT", redirect_url: "https://a.test" }, "no other action takes it"],
    [RULE, { l7policy_id: "x", type: "HEADER", compare_type: "REGEX", value: "a" }, "needs a key"],
  ])("%s refuses %j in the plan", async (type, config, complaint) => {
    await expect((await blank(type)).plan(config)).rejects.toThrow(complaint);
  });

  test("an import id of the wrong form is explained", async () => {
    await expect((await blank(MEMBER)).import("only-one")).rejects.toThrow("<pool_id>/<id>");
    await expect((await blank(MONITOR)).import("a/b/c")).rejects.toThrow("<id>/<pool_id>");
  });
});
