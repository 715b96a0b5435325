import { describe, expect, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { whenMutable } from "../../support/objects/load-balancer.ts";
import { onLab } from "../../support/target.ts";

const { target, blank, make, intercept, rewrite } = useCloud({}, {});
const MEMBER = "lb_member_v2";
const HTTP_POOL = { protocol: "HTTP", lb_method: "ROUND_ROBIN" };
const HOSTS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const at = (host: number, more = {}) => ({ address: `10.0.0.${host}`, protocol_port: 80, ...more });
const membersIn = (pool_id: string) => target.api.get(`lbaas/pools/${pool_id}/members`);

/** On the simulator nothing is cleaned up, so that tests can run side by side. */
async function made(type: string, config = {}) {
  if (onLab) return make(type, config);
  const driven = await blank(type);
  await driven.apply(config);
  return driven;
}

async function network() {
  const network_id = (await made("networking_network_v2")).state.id;
  await made("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
  return network_id;
}

async function stack() {
  const loadbalancer_id = (await made("lb_loadbalancer_v2", { vip_network_id: await network() })).state.id;
  const pool_id = (await made("lb_pool_v2", { loadbalancer_id, ...HTTP_POOL })).state.id;
  return { loadbalancer_id, pool_id };
}

type When = "before" | "after";

/** Fails the next write to Octavia that has this method and mentions `id`, before or after it has taken effect. */
function failOnce(when: When, method: string, id: string, meanwhile?: () => Promise<unknown>) {
  const fault = { isSpent: false };
  const stop = target.simulator.intercept(async (request: Request) => {
    if (request.method !== method || !request.url.includes("/lbaas/")) return undefined;
    const body = await request.clone().text();
    if (fault.isSpent || !(request.url + body).includes(id)) return undefined;
    fault.isSpent = true;
    stop();
    if (when === "after") {
      const headers = { "x-auth-token": request.headers.get("x-auth-token"), "content-type": "application/json" };
      await fetch(request.url, { method, headers, body: body || undefined });
    }
    await meanwhile?.();
    return new Response("Internal Server Error", { status: 500 });
  });
  return fault;
}

/** A provider that shares, as it does under an engine. */
async function sharing() {
  const provider = await drive(openstack, { ...target.env, FREEHOLD_SHARING: "on" });
  async function join(pool_id: string, configs: object[]) {
    const members = configs.map(() => provider.resource(`openstack_${MEMBER}`));
    const outcomes = members.map((member, index) => member.apply({ pool_id, ...configs[index] }));
    return { members, errors: await Promise.all(outcomes.map((outcome) => outcome.then(() => "", String))) };
  }
  return { provider, join };
}

async function requestsOf(work: () => Promise<unknown>) {
  const start = target.simulator.requests.length;
  await work();
  return target.simulator.requests
    .slice(start)
    .filter(({ service }) => service === "load-balancer")
    .map(({ method, path }) => `${method} ${path.replace(/^.*lbaas\//, "").replace(/[\da-f-]{36}/g, "ID")}`);
}

describe.runIf(!onLab).concurrent.each(["before", "after"] as const)("a write that fails %s taking effect", (when) => {
  /** Takes an object through its life, with each write failing once. `existing` counts the objects of its kind. */
  async function survive(type: string, config: object, change: object, parentId: string, list: string, existing = 0) {
    const driven = await blank(type);
    const creating = failOnce(when, "POST", parentId);
    const { id } = await driven.apply(config);
    expect(driven.warnings).toEqual([]);
    const all = await target.api.get(list);
    expect(all.map((object) => object.id).slice(existing)).toEqual([id]);
    expect(JSON.stringify(all)).not.toContain("freehold-creating");
    const updating = failOnce(when, "PUT", id);
    await driven.apply({ ...config, ...change });
    expect((await driven.plan()).action).toBe("none");
    const deleting = failOnce(when, "DELETE", id);
    await driven.destroy();
    expect(await target.api.get(list)).toHaveLength(existing);
    expect([creating, updating, deleting].map(({ isSpent }) => isSpent)).toEqual([true, true, true]);
  }

  const NAME = { name: "renamed" };
  const listenerOn = async (loadbalancer_id: string) =>
    (await made("lb_listener_v2", { loadbalancer_id, protocol: "HTTP", protocol_port: 80 })).state.id;

  test("load balancer", async () => {
    const id = await network();
    const config = { vip_network_id: id, description: "d".repeat(255) };
    await survive("lb_loadbalancer_v2", config, NAME, id, `lbaas/loadbalancers?vip_network_id=${id}`);
  });

  test("listener", async () => {
    const { loadbalancer_id: id } = await stack();
    const config = { loadbalancer_id: id, protocol: "HTTP", protocol_port: 80 };
    await survive("lb_listener_v2", config, NAME, id, `lbaas/listeners?loadbalancer_id=${id}`);
  });

  test("default pool, and shared pool beside an identical one", async () => {
    const { loadbalancer_id: id } = await stack();
    const list = `lbaas/pools?loadbalancer_id=${id}`;
    await survive("lb_pool_v2", { loadbalancer_id: id, ...HTTP_POOL }, NAME, id, list, 1);
    const listener_id = await listenerOn(id);
    await survive("lb_pool_v2", { listener_id, ...HTTP_POOL }, NAME, listener_id, list, 1);
  });

  test("member and monitor", async () => {
    const { pool_id } = await stack();
    await survive(MEMBER, { pool_id, ...at(5) }, NAME, pool_id, `lbaas/pools/${pool_id}/members`);
    const check = { pool_id, type: "TCP", delay: 5, timeout: 3, max_retries: 2 };
    await survive("lb_monitor_v2", check, NAME, pool_id, `lbaas/healthmonitors?pool_id=${pool_id}`);
  });

  test("L7 policy and rule, each beside an identical one", async () => {
    const listener_id = await listenerOn((await stack()).loadbalancer_id);
    const policy = { listener_id, action: "REJECT" };
    const l7policy_id = (await made("lb_l7policy_v2", policy)).state.id;
    await survive("lb_l7policy_v2", policy, NAME, listener_id, `lbaas/l7policies?listener_id=${listener_id}`, 1);
    const rule = { l7policy_id, type: "PATH", compare_type: "REGEX", value: "a" };
    await made("lb_l7rule_v2", rule);
    await survive("lb_l7rule_v2", rule, { value: "b" }, l7policy_id, `lbaas/l7policies/${l7policy_id}/rules`, 1);
  });

  test("set of members", async () => {
    const { pool_id } = await stack();
    const set = await blank("lb_members_v2");
    for (const member of [[at(1), at(2)], [at(2), at(3)], [at(3)], []]) {
      const fault = failOnce(when, "PUT", pool_id);
      await (member.length > 0 ? set.apply({ pool_id, member }) : set.destroy());
      expect(await membersIn(pool_id)).toMatchObject(member);
      expect(fault.isSpent).toBe(true);
    }
  });

  test("batch of members", async () => {
    const { pool_id } = await stack();
    const fault = failOnce(when, "PUT", pool_id);
    const { members, errors } = await (await sharing()).join(pool_id, [at(1), at(2), at(3)]);
    expect([fault.isSpent, ...errors]).toEqual([true, "", "", ""]);
    expect(await membersIn(pool_id)).toMatchObject(members.map(({ state: { id, address } }) => ({ id, address })));
  });

  test("identical pools made together each get their own", async () => {
    const { loadbalancer_id, pool_id } = await stack();
    failOnce(when, "POST", loadbalancer_id);
    const pools = await Promise.all([1, 2, 3].map(() => made("lb_pool_v2", { loadbalancer_id, ...HTTP_POOL })));
    const all = await target.api.get(`lbaas/pools?loadbalancer_id=${loadbalancer_id}`);
    expect(all.map(({ id }) => id).sort()).toEqual([pool_id, ...pools.map(({ state }) => state.id)].sort());
  });

  test("an existing listener or member is never claimed", async () => {
    const { loadbalancer_id, pool_id } = await stack();
    const twins = [
      ["lb_listener_v2", { loadbalancer_id, protocol: "HTTP", protocol_port: 80 }, loadbalancer_id],
      [MEMBER, { pool_id, ...at(5) }, pool_id],
    ] as const;
    for (const [type, config, parentId] of twins) {
      const { state } = await made(type, config);
      const twin = await blank(type);
      failOnce(when, "POST", parentId);
      await expect(twin.apply(config)).rejects.toThrow(new RegExp(`already exists[^]*import ADDRESS \\S*${state.id}`));
      expect(twin.state).toBeNull();
    }
  });
});

describe("members created together", () => {
  test("are as if made singly, and leave the others alone", async () => {
    const { pool_id } = await stack();
    const full = { name: "n", weight: 0, backup: true, admin_state_up: false, monitor_port: 81, tags: ["t"] };
    const singles = [await made(MEMBER, { pool_id, ...at(1) }), await made(MEMBER, { pool_id, ...at(2, full) })];
    const { members, errors } = await (await sharing()).join(pool_id, [at(3), at(4, full), at(2)]);
    expect(errors).toEqual(["", "", expect.stringContaining(`import ADDRESS ${pool_id}/${singles[1].state.id}`)]);
    for (const [index, single] of singles.entries()) {
      expect({ ...members[index].state, id: "", address: "" }).toEqual({ ...single.state, id: "", address: "" });
      expect((await single.plan()).action).toBe("none");
    }
  });
});

describe.runIf(!onLab)("a batch of members", () => {
  const writesIn = (requests: string[]) => requests.filter((line) => !line.startsWith("GET"));

  test("ten take six requests and the polls to create, and five to refresh", async () => {
    const { pool_id } = await stack();
    const { join } = await sharing();
    const configs = HOSTS.map((host) => at(host));
    let members = [];
    const requests = await requestsOf(async () => ({ members } = await join(pool_id, configs)));
    // How often the write is polled depends on the clock.
    const isLaterPoll = (line: string, index: number) => index > 4 && line === "GET loadbalancers/ID";
    expect(requests.filter((line, index) => !isLaterPoll(line, index))).toEqual([
      "GET /load-balancer/",
      "GET loadbalancers/ID",
      "GET pools/ID",
      "PUT pools/ID/members?additive_only=true",
      "GET loadbalancers/ID",
      "GET pools/ID/members",
    ]);
    expect((await membersIn(pool_id)).map(({ id }) => id)).toEqual(members.map(({ state }) => state.id));
    expect(await requestsOf(() => Promise.all(members.map((member) => member.refresh())))).toHaveLength(5);
  });

  test("one bad member of ten fails alone, and so does a twin", async () => {
    const { pool_id } = await stack();
    const configs = [...HOSTS.slice(0, 8).map((host) => at(host)), at(9, { subnet_id: pool_id }), at(1)];
    const { members, errors } = await (await sharing()).join(pool_id, configs);
    expect(errors.slice(8)).toEqual([expect.stringContaining("not found"), expect.stringContaining("import ADDRESS")]);
    expect((await membersIn(pool_id)).map(({ id }) => id)).toEqual(members.flatMap(({ state }) => state?.id ?? []));
    expect(errors.filter(Boolean)).toHaveLength(2);
  });

  test.each([
    ["an API before 2.11", /^GET \/load-balancer\/$/, (body) => body.versions.splice(11)],
    ["another driver", /^GET .*loadbalancers\//, (body) => Object.assign(body.loadbalancer, { provider: "ovn" })],
  ])("is not sent to %s", async (_cloud, path, reply) => {
    const { pool_id } = await stack();
    rewrite(path, { reply });
    const requests = await requestsOf(async () => (await sharing()).join(pool_id, [at(1), at(2)]));
    expect([...new Set(writesIn(requests))]).toEqual(["POST pools/ID/members"]);
    expect(await membersIn(pool_id)).toHaveLength(2);
  });

  test.each(["Ctrl-C", "ERROR"])("leaves every id in state on %s", async (mishap) => {
    const { pool_id } = await stack();
    const { provider, join } = await sharing();
    const stop = intercept(/^PUT .*members/, () => {
      stop();
      const reply = (body) => Object.assign(body.loadbalancer, { provisioning_status: "ERROR" });
      if (mishap === "ERROR") rewrite(/^GET .*loadbalancers\//, { reply });
      else provider.session.stop();
    });
    const { members, errors } = await join(pool_id, [at(1), at(2)]);
    expect(errors.filter(Boolean)).toHaveLength(2);
    expect((await membersIn(pool_id)).map(({ id }) => id)).toEqual(members.map(({ state }) => state?.id));
  });

  test("that is lost neither claims nor overwrites a member that another program adds meanwhile", async () => {
    const { pool_id } = await stack();
    const path = `lbaas/pools/${pool_id}/members`;
    failOnce("before", "PUT", pool_id, () => whenMutable(target.api, "POST", path, { member: at(1, { weight: 7 }) }));
    const { members, errors } = await (await sharing()).join(pool_id, [at(1), at(2)]);
    expect(errors).toEqual([expect.stringContaining("already exists"), ""]);
    expect(await membersIn(pool_id)).toMatchObject([at(1, { weight: 7 }), { id: members[1].state.id }]);
  });
});

describe.runIf(!onLab)("a list of members that is cut short", () => {
  test("drops, deletes and overwrites none", async () => {
    const { pool_id } = await stack();
    const set = await made("lb_members_v2", { pool_id, member: [at(1), at(2)] });
    await whenMutable(target.api, "POST", `lbaas/pools/${pool_id}/members`, { member: at(9, { weight: 4 }) });
    const stop = rewrite(/^GET .*members$/, { reply: (body) => body.members.splice(0) });

    const copy = await blank("lb_members_v2");
    await copy.inherit(set.state);
    expect((await copy.refresh()).member).toHaveLength(3);
    await set.destroy();
    const { errors } = await (await sharing()).join(pool_id, [at(9), at(3), at(4)]);
    expect(errors).toEqual([expect.stringContaining("import ADDRESS"), "", ""]);
    stop();
    expect(await membersIn(pool_id)).toMatchObject([at(9, { weight: 4 }), at(3), at(4)]);
  });
});

test("a list shows each kind as a read of it does", async () => {
  const { loadbalancer_id, pool_id } = await stack();
  const listener = { loadbalancer_id, protocol: "HTTP", protocol_port: 80, default_pool_id: pool_id, tags: ["t"] };
  const listener_id = (await made("lb_listener_v2", { ...listener, allowed_cidrs: ["10.0.0.0/8"] })).state.id;
  await made(MEMBER, { pool_id, ...at(5), tags: ["t"] });
  const monitor = await made("lb_monitor_v2", { pool_id, type: "HTTP", delay: 5, timeout: 3, max_retries: 2 });
  const l7policy_id = (await made("lb_l7policy_v2", { listener_id, action: "REJECT" })).state.id;
  await made("lb_l7rule_v2", { l7policy_id, type: "PATH", compare_type: "REGEX", value: "a" });
  const lists = [
    ["loadbalancers", loadbalancer_id],
    ["listeners", listener_id],
    ["pools", pool_id],
    ["healthmonitors", monitor.state.id],
    ["l7policies", l7policy_id],
    [`pools/${pool_id}/members`],
    [`l7policies/${l7policy_id}/rules`],
  ];
  for (const [path, id] of lists) {
    const listed = (await target.api.get(`lbaas/${path}`)).find((object) => !id || object.id === id);
    expect(listed).toEqual(await target.api.get(`lbaas/${path}/${listed.id}`));
    expect(JSON.stringify(listed)).not.toContain("freehold-creating");
  }
});
