import { randomInt } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const standard = useCloud();
const { target, admin, blank, resource, make, intercept, writesOf } = standard;
const ROUTE = "networking_router_route_v2";
const ROUTES = "networking_router_routes_v2";
const HOST_ROUTE = "networking_subnet_route_v2";
const ASSOCIATE = "networking_port_secgroup_associate_v2";
const POOL = "networking_subnetpool_v2";
const TRUNK = "networking_trunk_v2";
const LIMIT = "networking_qos_bandwidth_limit_rule_v2";

const idOf = async (type: string, config = {}, cloud = standard) => (await cloud.make(type, config)).state.id;
const route = (third: number) => ({ destination_cidr: `10.1.${third}.0/24`, next_hop: "10.0.0.9" });
const thirdsOf = (routes) => routes.map(({ destination }) => Number(destination.split(".")[2])).sort();

async function subnet(cloud = standard) {
  const network_id = await idOf("networking_network_v2", {}, cloud);
  return { network_id, subnet_id: await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" }, cloud) };
}

async function router(cloud = standard) {
  const ids = await subnet(cloud);
  const router_id = await idOf("networking_router_v2", {}, cloud);
  await cloud.make("networking_router_interface_v2", { router_id, subnet_id: ids.subnet_id });
  return { ...ids, router_id };
}

/** Simulator only. Does `work` just before the next request that matches is served. */
function justBefore(pattern: RegExp, work: () => Promise<unknown>) {
  const stop = intercept(pattern, async () => {
    stop();
    await work();
  });
}

describe("routes", () => {
  const old = onLab ? undefined : useCloud({ withoutExtensions: ["extraroute-atomic", "revision-if-match"] });
  const clouds = Object.entries({ "a current cloud": standard, ...(old && { "one without atomic writes": old }) });

  test.for(clouds)("that are made and destroyed at once keep each other, on %s", async ([, cloud]) => {
    const { router_id, subnet_id } = await router(cloud);
    const thirds = async () => [
      thirdsOf((await cloud.target.api.get(`network/routers/${router_id}`)).routes),
      thirdsOf((await cloud.target.api.get(`network/subnets/${subnet_id}`)).host_routes),
    ];
    const [first, second, set] = await Promise.all([
      cloud.make(ROUTE, { router_id, ...route(1) }),
      cloud.make(HOST_ROUTE, { subnet_id, ...route(1) }),
      cloud.make(ROUTES, { router_id, routes: [route(3), route(4)] }),
      cloud.make(ROUTE, { router_id, ...route(2) }),
      cloud.make(HOST_ROUTE, { subnet_id, ...route(2) }),
    ]);
    expect(await thirds()).toEqual([
      [1, 2, 3, 4],
      [1, 2],
    ]);
    expect((await set.plan()).action).toBe("none");

    await Promise.all([first.destroy(), second.destroy(), set.apply({ router_id, routes: [route(4), route(5)] })]);
    expect(await thirds()).toEqual([[2, 4, 5], [2]]);
    await set.destroy();
    expect(await thirds()).toEqual([[2], [2]]);
  });

  test.runIf(!onLab)("keep one that another client adds between the read and the write", async () => {
    const { router_id } = await router();
    const set = await make(ROUTES, { router_id, routes: [route(1)] });
    const path = `network/routers/${router_id}`;
    const routes = [{ destination: "10.1.7.0/24", nexthop: "10.0.0.9" }];
    justBefore(/^PUT .*routers/, () => target.api.put(`${path}/add_extraroutes`, { router: { routes } }));
    await set.apply({ router_id, routes: [route(2)] });
    expect(thirdsOf((await target.api.get(path)).routes)).toEqual([2, 7]);
    await target.api.put(`${path}/remove_extraroutes`, { router: { routes } });
  });

  test("are not taken over, compare by meaning, and leave state once removed elsewhere", async () => {
    const { router_id } = await router();
    const owner = await make(ROUTE, { router_id, ...route(1), destination_cidr: "10.1.1.7/24" });
    expect((await owner.plan({ router_id, ...route(1) })).action).toBe("none");
    await expect(make(ROUTE, { router_id, ...route(1) })).rejects.toThrow(
      `import ADDRESS ${router_id}-route-10.1.1.0/24-10.0.0.9`,
    );
    await expect(make(ROUTES, { router_id, routes: [route(1), route(2)] })).rejects.toThrow(
      `import ADDRESS ${router_id}`,
    );
    const set = await make(ROUTES, { router_id, routes: [route(2)] });
    await expect(set.apply({ router_id, routes: [route(1)] })).rejects.toThrow("already exists");
    expect(set.state.routes).toEqual([route(2)]);

    await target.api.put(`network/routers/${router_id}`, { router: { routes: [] } });
    expect(await owner.refresh()).toBeNull();
    expect((await set.refresh()).routes).toEqual([]);
  });

  test.runIf(!onLab)("wait for an interface that is made in the same apply", async () => {
    const { subnet_id } = await subnet();
    const router_id = await idOf("networking_router_v2");
    const link = await resource("networking_router_interface_v2");
    let tries = 0;
    intercept(/add_extraroutes/, async () => void (++tries === 2 && (await link.apply({ router_id, subnet_id }))));
    expect((await make(ROUTE, { router_id, ...route(1) })).state.next_hop).toBe("10.0.0.9");
    expect(tries).toBe(2);
  });
});

describe("a port's security groups", () => {
  async function portAndGroups() {
    const port_id = await idOf("networking_port_v2", { network_id: await idOf("networking_network_v2") });
    const group = () => idOf("networking_secgroup_v2", { name: uniqueName() });
    const groupsNow = async () => (await target.api.get(`network/ports/${port_id}`)).security_groups.sort();
    const [given] = await groupsNow();
    return { port_id, given, a: await group(), b: await group(), groupsNow };
  }

  test("are added beside others', and a destroy leaves what was there before", async () => {
    const { port_id, given, a, b, groupsNow } = await portAndGroups();
    const [first] = await Promise.all([
      make(ASSOCIATE, { port_id, security_group_ids: [a, given] }),
      make(ASSOCIATE, { port_id, security_group_ids: [b] }),
    ]);
    expect(first.warnings.join()).toContain(`will leave ${given}`);
    expect(await groupsNow()).toEqual([given, a, b].sort());
    expect((await first.plan()).action).toBe("none");
    await first.destroy();
    expect(await groupsNow()).toEqual([given, b].sort());
  });

  test("are exactly the named ones with enforce, whose destroy spares one that the plan did not see", async () => {
    const { port_id, a, b, groupsNow } = await portAndGroups();
    const addOther = () => target.api.put(`network/ports/${port_id}`, { port: { security_groups: [a, b] } });
    const enforced = await make(ASSOCIATE, { port_id, security_group_ids: [a], enforce: true });
    await addOther();
    await enforced.apply();
    expect(await groupsNow()).toEqual([a]);
    await addOther();
    await enforced.destroy();
    expect(await groupsNow()).toEqual([b]);
    await target.api.put(`network/ports/${port_id}`, { port: { security_groups: [] } });
  });
});

describe("a subnet pool", () => {
  test("keeps prefixes that Neutron merges and sorts as they were written", async () => {
    const prefixes = ["10.8.0.128/25", "10.8.0.0/25", "10.2.0.0/16"];
    const pool = await make(POOL, { name: "a", prefixes });
    expect(await pool.refresh()).toMatchObject({ prefixes, ip_version: 4, min_prefixlen: 8 });
    expect((await pool.plan({ name: "a", prefixes: ["10.2.0.0/16", "10.8.0.0/24"] })).action).toBe("none");
    expect((await pool.plan({ name: "a", prefixes: ["fd00::/48"] })).action).toBe("replace");
  });

  test("is not replaced because an RBAC policy shares it", async () => {
    const pool = await make(POOL, { name: "a", prefixes: ["10.2.0.0/16"] });
    await admin.make("networking_rbac_policy_v2", {
      object_type: "subnetpool",
      object_id: pool.state.id,
      action: "access_as_shared",
      target_tenant: "*",
    });
    expect((await pool.plan()).action).toBe("none");
  });

  test.runIf(!onLab)("can be shared, and the cloud's default", async () => {
    const pool = await admin.make(POOL, { name: "a", prefixes: ["10.2.0.0/16"], shared: true, is_default: true });
    expect((await standard.data(POOL, { shared: true, is_default: true })).id).toBe(pool.state.id);
  });

  test.for([
    [{ prefixes: [] }, /at least one/],
    [{ prefixes: ["10.0.0.0"] }, /CIDR/],
    [{ prefixes: ["10.0.0.0/8", "fd00::/48"] }, /cannot mix/],
    [{ prefixes: ["fd00::/48"], ip_version: 4 }, /set ip_version = 6/],
  ])("refuses %j in the plan", async ([config, message]) => {
    await expect((await blank(POOL)).plan({ name: "a", ...config })).rejects.toThrow(message);
  });
});

describe("a trunk", () => {
  const tagged = (port_id: string, segmentation_id: number, segmentation_type = "vlan") => ({
    port_id,
    segmentation_type,
    segmentation_id,
  });

  test("is not taken over, and stays disabled through a change of its subports, even one that fails", async () => {
    const network_id = await idOf("networking_network_v2");
    const port = () => idOf("networking_port_v2", { network_id });
    const [port_id, sub] = [await port(), await port()];
    const trunk = await make(TRUNK, { port_id, admin_state_up: false });
    await expect(make(TRUNK, { port_id })).rejects.toThrow(`import ADDRESS ${trunk.state.id}`);
    await expect(trunk.apply({ port_id, sub_port: [tagged(sub, 5000)] })).rejects.toThrow("not in range");
    expect(trunk.state).toMatchObject({ admin_state_up: false, sub_port: [] });
    expect(await trunk.apply({ port_id, sub_port: [tagged(sub, 5)] })).toMatchObject({
      admin_state_up: false,
      sub_port: [tagged(sub, 5)],
    });
  });

  test("settles with a subport that inherits its network's VLAN", async () => {
    const { state } = await admin.make("networking_network_v2", { segments: [{ network_type: "vlan" }] });
    const port = async () => (await admin.make("networking_port_v2", { network_id: state.id })).state.id;
    const trunk = await admin.make(TRUNK, { port_id: await port(), sub_port: [tagged(await port(), 0, "inherit")] });
    expect((await trunk.plan()).action).toBe("none");
    expect((await admin.data(TRUNK, { trunk_id: trunk.state.id })).sub_port).toMatchObject([
      { segmentation_type: "vlan" },
    ]);
  });

  test.runIf(!onLab)("leaves its other subports connected when one is added", async () => {
    const network_id = await idOf("networking_network_v2");
    const port = () => idOf("networking_port_v2", { network_id });
    const [port_id, a, b] = [await port(), await port(), await port()];
    const trunk = await make(TRUNK, { port_id, sub_port: [tagged(a, 1)] });
    const writes = await writesOf(() => trunk.apply({ port_id, sub_port: [tagged(a, 1), tagged(b, 2)] }));
    expect(writes).toEqual([expect.stringMatching(/add_subports$/)]);
  });
});

describe("QoS rules", () => {
  test("are not taken over, and a limit and a guarantee can be lowered together in either order", async () => {
    const qos_policy_id = (await admin.make("networking_qos_policy_v2", { name: uniqueName() })).state.id;
    const limit = await admin.make(LIMIT, { qos_policy_id, max_kbps: 900 });
    await expect(admin.make(LIMIT, { qos_policy_id, max_kbps: 900 })).rejects.toThrow(
      `import ADDRESS ${limit.state.id}`,
    );
    const least = await admin.make("networking_qos_minimum_bandwidth_rule_v2", { qos_policy_id, min_kbps: 800 });
    await Promise.all([limit.apply({ qos_policy_id, max_kbps: 90 }), least.apply({ qos_policy_id, min_kbps: 80 })]);
    expect([limit.state.max_kbps, least.state.min_kbps]).toEqual([90, 80]);
  });

  test.runIf(!onLab)("of a project's default policy reach its new networks", async () => {
    const policy = await admin.make("networking_qos_policy_v2", { project_id: target.api.projectId, is_default: true });
    const network = await make("networking_network_v2");
    expect(network.state.qos_policy_id).toBe(policy.state.id);
    expect((await network.plan()).action).toBe("none");
  });
});

describe("a port forwarding", () => {
  const FORWARDING = "networking_portforwarding_v2";

  /** A forwarding's arguments, and a function that makes the router interface that it needs. */
  async function unlinked() {
    const { network_id, subnet_id } = await subnet();
    const [outside] = await target.api.get("network/networks?name=public");
    const router_id = await idOf("networking_router_v2", { external_network_id: outside.id });
    const link = await resource("networking_router_interface_v2");
    const port = (await make("networking_port_v2", { network_id })).state;
    const config = {
      floatingip_id: await idOf("networking_floatingip_v2", { pool: "public" }),
      protocol: "tcp",
      external_port: 2222,
      internal_port_id: port.id,
      internal_ip_address: port.all_fixed_ips[0],
      internal_port: 22,
    };
    return { config, connect: () => link.apply({ router_id, subnet_id }) };
  }

  test("is not taken over, changes one field at a time, and leaves state with its port", async () => {
    const { config, connect } = await unlinked();
    await connect();
    const forwarding = await make(FORWARDING, { ...config, description: "SSH" });
    const { id } = forwarding.state;
    await expect(make(FORWARDING, { ...config, protocol: "TCP", internal_port: 23 })).rejects.toThrow(
      `import ADDRESS ${config.floatingip_id}/${id}`,
    );
    await expect(make(FORWARDING, { ...config, external_port: 2223 })).rejects.toThrow("internal_port_range");

    await forwarding.apply(config);
    await forwarding.apply({ ...config, internal_port: 23 });
    await forwarding.apply({ ...config, internal_port: 23, protocol: "udp" });
    expect(await target.api.get(`network/floatingips/${config.floatingip_id}/port_forwardings`)).toMatchObject([
      { id, description: "", protocol: "udp", external_port: 2222, internal_port: 23 },
    ]);
    await target.api.remove(`network/ports/${config.internal_port_id}`);
    expect(await forwarding.refresh()).toBeNull();
  });

  test.runIf(!onLab)("waits for an interface that is made in the same apply", async () => {
    const { config, connect } = await unlinked();
    let tries = 0;
    intercept(/^POST .*port_forwardings/, async () => void (++tries === 2 && (await connect())));
    expect((await make(FORWARDING, config)).state.external_port).toBe(2222);
    expect(tries).toBe(2);
  });
});

describe("a segment", () => {
  const SEGMENT = "networking_segment_v2";

  test.for([
    ["tunnel", () => ({ network_type: "vxlan", segmentation_id: randomInt(10_000, 10_000_000) })],
    ["flat one", () => ({ network_type: "flat", physical_network: uniqueName() })],
  ] as const)("is not taken over, and another network's %s is not offered for import", async ([, choose]) => {
    const config = { network_id: await idOf("networking_network_v2"), ...choose() };
    const { id } = (await admin.make(SEGMENT, config)).state;
    await expect(admin.make(SEGMENT, config)).rejects.toThrow(`import ADDRESS ${id}`);
    const elsewhere = { ...config, network_id: await idOf("networking_network_v2") };
    await expect(admin.make(SEGMENT, elsewhere)).rejects.toThrow(/^(?!.*import ADDRESS).*is in use/s);
  });

  test("keeps the id that Neutron chose through a change", async () => {
    const config = { network_id: await idOf("networking_network_v2"), network_type: "vxlan" };
    const segment = await admin.make(SEGMENT, { ...config, name: "rack", description: "The first" });
    const { id, segmentation_id } = segment.state;
    expect(segmentation_id).toBeGreaterThan(0);
    await segment.apply(config);
    expect(await target.admin.get(`network/segments/${id}`)).toMatchObject({
      segmentation_id,
      name: "",
      description: "",
    });
  });
});

test("a quota sets only the limits that it names, and they outlast it", async () => {
  // Neutron keeps quotas for any id, without asking Keystone.
  const project_id = uniqueName();
  const path = `network/quotas/${project_id}`;
  onTestFinished(async () => void (await target.admin.send("DELETE", path)));
  await target.admin.put(path, { quota: { router: 3 } });
  const quota = await admin.blank("networking_quota_v2");
  expect(await quota.apply({ project_id, port: 0, network: -1 })).toMatchObject({ router: 3 });
  await quota.destroy();
  expect(await target.admin.get(path)).toMatchObject({ port: 0, network: -1, router: 3 });
});

test("an address group takes single addresses, and shows one that was added elsewhere", async () => {
  const group = await make("networking_address_group_v2", { addresses: ["192.0.2.7", "2001:DB8::1"] });
  expect((await group.plan()).action).toBe("none");
  const path = `network/address-groups/${group.state.id}`;
  await target.api.put(`${path}/add_addresses`, { addresses: ["0.0.0.0/0"] });
  await group.apply();
  expect((await target.api.get(path)).addresses.sort()).toEqual(["192.0.2.7/32", "2001:db8::1/128"]);
});

test("an RBAC policy is not taken over", async () => {
  const object_id = await idOf("networking_secgroup_v2", { name: uniqueName() });
  const config = { object_type: "security_group", object_id, action: "access_as_shared", target_tenant: uniqueName() };
  const id = await idOf("networking_rbac_policy_v2", config);
  await expect(make("networking_rbac_policy_v2", config)).rejects.toThrow(`import ADDRESS ${id}`);
});

test.for([
  [ROUTE, "ROUTER_ID-route-DESTINATION_CIDR-NEXT_HOP"],
  [HOST_ROUTE, "SUBNET_ID-route-"],
  [LIMIT, "QOS_POLICY_ID/RULE_ID"],
  ["networking_portforwarding_v2", "FLOATINGIP_ID/ID"],
])("a wrong import id of %s gets the right form", async ([type, form]) => {
  await expect((await blank(type)).import("a")).rejects.toThrow(form);
});
