import { expect, onTestFinished, test } from "vitest";
import { make, makeSubnet, NO_SUCH_ID, refused, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();

const makePort = (network_id: string, fields = {}) => make(demo.network, "/ports", "port", { network_id, ...fields });
const makeNetwork = (api, fields = {}) => make(api, "/networks", "network", { name: uniqueName(), ...fields });

test("a QoS policy has one rule of a type for each direction, and no guarantee above its limit", async () => {
  const { id } = await make(admin.network, "/qos/policies", "policy", { name: uniqueName() });
  const path = (type: string) => `/qos/policies/${id}/${type}_rules`;
  const post = (type: string, rule: object) => admin.network.post(path(type), { [`${type}_rule`]: rule });
  const limit = await succeeds(post("bandwidth_limit", { max_kbps: 100 }), 201);
  expect(limit).toMatchObject({ max_kbps: 100, max_burst_kbps: 0, direction: "egress" });
  await refused(post("bandwidth_limit", { max_kbps: 200 }), 409, "QoSRulesConflict", limit.id);
  await refused(post("minimum_bandwidth", { min_kbps: 101 }), 409, "QoSRuleParameterConflict", "has value 100");
  await succeeds(post("minimum_bandwidth", { min_kbps: 101, direction: "ingress" }), 201);
  await refused(post("dscp_marking", { dscp_mark: 7 }), 400, "HTTPBadRequest", "not in valid_values");

  const put = (rule: object) =>
    admin.network.put(`${path("bandwidth_limit")}/${limit.id}`, { bandwidth_limit_rule: rule });
  await refused(put({ max_kbps: 50 }), 409, "QoSRuleParameterConflict");
  await succeeds(put({ max_kbps: 50, direction: "egress" }));
  expect((await succeeds(admin.network.get(`/qos/policies/${id}`))).rules).toContainEqual({
    ...limit,
    max_kbps: 50,
    qos_policy_id: id,
    type: "bandwidth_limit",
  });
  await refused(admin.network.get(`${path("dscp_marking")}/${NO_SUCH_ID}`), 404, "QosRuleNotFound", id);
  await refused(
    admin.network.get(`/qos/policies/${NO_SUCH_ID}/dscp_marking_rules/${NO_SUCH_ID}`),
    404,
    "QosPolicyNotFound",
  );
});

test("a project has one default QoS policy, and a policy's tags have a path of their own", async () => {
  const policy = { project_id: uniqueName(), is_default: true };
  const { id } = await make(admin.network, "/qos/policies", "policy", policy);
  await refused(
    admin.network.put(`/qos/policies/${id}/tags`, { tags: ["a"] }),
    400,
    "InvalidInput",
    "Invalid tags body",
  );
  expect(await succeeds(admin.network.put(`/policies/${id}/tags`, { tags: ["a"] }))).toEqual(["a"]);
  await refused(admin.network.post("/qos/policies", { policy }), 409, "QoSPolicyDefaultAlreadyExists");
});

test("an RBAC policy shows a network to one project, and stays while that project uses it", async () => {
  const { id } = await makeNetwork(admin.network);
  await refused(demo.network.get(`/networks/${id}`), 404, "NetworkNotFound");
  const rbac_policy = {
    object_type: "network",
    object_id: id,
    action: "access_as_shared",
    target_tenant: demo.projectId,
  };
  const policy = await make(admin.network, "/rbac-policies", "rbac_policy", rbac_policy);
  expect((await succeeds(demo.network.get(`/networks/${id}`))).shared).toBe(true);
  expect((await succeeds(admin.network.get(`/networks/${id}`))).shared).toBe(false);
  await refused(admin.network.post("/rbac-policies", { rbac_policy }), 409, "DuplicateRbacPolicy");

  await makePort(id);
  const path = `/rbac-policies/${policy.id}`;
  await refused(admin.network.delete(path), 409, "RbacPolicyInUse", id);
  await refused(admin.network.put(path, { rbac_policy: { target_tenant: uniqueName() } }), 409, "RbacPolicyInUse");
  await refused(admin.network.get(`/rbac-policies/${NO_SUCH_ID}`), 404, "RbacPolicyNotFound");
});

test("only an administrator shares with all, and an external policy makes a network external", async () => {
  const { id } = await makeNetwork(demo.network);
  const rbac_policy = { object_type: "network", object_id: id, action: "access_as_shared", target_tenant: "*" };
  await refused(demo.network.post("/rbac-policies", { rbac_policy }), 403, "PolicyNotAuthorized", "target_tenant");
  const external = { ...rbac_policy, action: "access_as_external", target_tenant: uniqueName() };
  const policy = await make(demo.network, "/rbac-policies", "rbac_policy", external);
  const isExternal = async () => (await succeeds(demo.network.get(`/networks/${id}`)))["router:external"];
  expect(await isExternal()).toBe(true);
  await succeeds(demo.network.delete(`/rbac-policies/${policy.id}`), 204);
  expect(await isExternal()).toBe(false);
});

test("shared stands for an RBAC policy, which goes with its object", async () => {
  const { id } = await make(admin.network, "/address-scopes", "address_scope", { ip_version: 4, shared: true });
  const policies = () => succeeds(admin.network.get(`/rbac-policies?object_id=${id}`));
  expect(await policies()).toMatchObject([{ object_type: "address_scope", target_tenant: "*" }]);
  await refused(
    admin.network.put(`/address-scopes/${id}`, { address_scope: { shared: false } }),
    400,
    "AddressScopeUpdateError",
  );
  await succeeds(admin.network.delete(`/address-scopes/${id}`), 204);
  expect(await policies()).toEqual([]);
});

test("a pool merges its prefixes, shrinks only by an action, and keeps to its scope and quota", async () => {
  const { id: address_scope_id } = await make(demo.network, "/address-scopes", "address_scope", { ip_version: 4 });
  const subnetpool = { name: uniqueName(), address_scope_id, prefixes: ["10.0.1.0/24", "10.0.0.0/24"] };
  const pool = await make(demo.network, "/subnetpools", "subnetpool", { ...subnetpool, default_quota: 200 });
  expect(pool).toMatchObject({ prefixes: ["10.0.0.0/23"], min_prefixlen: "8", max_prefixlen: "32" });
  await refused(demo.network.post("/subnetpools", { subnetpool }), 409, "AddressScopePrefixConflict");
  await refused(
    demo.network.post("/subnetpools", { subnetpool: { ...subnetpool, prefixes: ["fd00::/48"] } }),
    400,
    "IllegalSubnetPoolIpVersionAssociationToAddressScope",
  );
  const shared = { ...subnetpool, prefixes: ["10.8.0.0/16"], shared: true };
  await refused(
    admin.network.post("/subnetpools", { subnetpool: shared }),
    400,
    "InvalidInput",
    "associated address scope",
  );
  await refused(demo.network.delete(`/address-scopes/${address_scope_id}`), 409, "AddressScopeInUse");

  const { id: network_id } = await makeNetwork(demo.network);
  const allocate = (cidr: string) =>
    demo.network.post("/subnets", { subnet: { network_id, ip_version: 4, subnetpool_id: pool.id, cidr } });
  await succeeds(allocate("10.0.0.0/25"), 201);
  await refused(allocate("10.0.0.128/25"), 409, "SubnetPoolQuotaExceeded");

  const path = `/subnetpools/${pool.id}`;
  await refused(
    demo.network.put(path, { subnetpool: { prefixes: ["10.0.0.0/24"] } }),
    400,
    "IllegalSubnetPoolPrefixUpdate",
  );
  const remove = (prefix: string) => demo.network.put(`${path}/remove_prefixes`, { prefixes: [prefix] });
  await refused(remove("10.0.0.0/24"), 400, "IllegalSubnetPoolPrefixUpdate", "in use by a subnet");
  expect(await succeeds(remove("10.0.1.0/24"))).toEqual(["10.0.0.0/24"]);
});

test("an address group takes each address once", async () => {
  const group = await make(demo.network, "/address-groups", "address_group", { addresses: ["10.0.0.9/24"] });
  expect(group.addresses).toEqual(["10.0.0.0/24"]);
  const act = (verb: string, address: string) =>
    demo.network.put(`/address-groups/${group.id}/${verb}_addresses`, { addresses: [address] });
  await refused(act("add", "10.0.0.0/24"), 400, "AddressesAlreadyExist");
  await refused(act("remove", "10.0.1.0/24"), 404, "AddressesNotFound");
  expect((await succeeds(act("remove", "10.0.0.0/24"))).addresses).toEqual([]);
});

test("a trunk holds its ports, and cannot be changed or deleted while it is disabled", async () => {
  const { id: network_id } = await makeNetwork(demo.network);
  const [parent, sub, spare] = [await makePort(network_id), await makePort(network_id), await makePort(network_id)];
  const tagged = ({ id }, segmentation_id: number) => ({
    sub_ports: [{ port_id: id, segmentation_type: "vlan", segmentation_id }],
  });
  const trunk = await make(demo.network, "/trunks", "trunk", { port_id: parent.id, ...tagged(sub, 5) });
  expect(trunk).toMatchObject({ status: "DOWN", admin_state_up: true, ...tagged(sub, 5) });
  expect((await succeeds(demo.network.get(`/ports/${parent.id}`))).trunk_details).toMatchObject({
    trunk_id: trunk.id,
    ...tagged(sub, 5),
  });
  await refused(demo.network.delete(`/ports/${parent.id}`), 409, "PortInUseAsTrunkParent");
  await refused(demo.network.delete(`/ports/${sub.id}`), 409, "PortInUseAsSubPort");
  await refused(demo.network.post("/trunks", { trunk: { port_id: parent.id } }), 409, "ParentPortInUse");

  const path = `/trunks/${trunk.id}`;
  await refused(demo.network.put(`${path}/add_subports`, tagged(sub, 6)), 409, "TrunkPortInUse");
  await refused(demo.network.put(`${path}/add_subports`, tagged(spare, 5)), 409, "DuplicateSubPort");
  await refused(demo.network.put(`${path}/add_subports`, tagged(spare, 4095)), 400, "InvalidInput", "not in range");
  await refused(demo.network.put(`${path}/remove_subports`, tagged(spare, 5)), 404, "SubPortNotFound");

  await succeeds(demo.network.put(path, { trunk: { admin_state_up: false } }));
  await refused(demo.network.put(`${path}/add_subports`, tagged(spare, 6)), 409, "TrunkDisabled");
  await refused(demo.network.delete(path), 409, "TrunkDisabled");
  await succeeds(demo.network.put(path, { trunk: { admin_state_up: true } }));
  expect(await succeeds(demo.network.put(`${path}/remove_subports`, tagged(sub, 5)))).toMatchObject({
    id: trunk.id,
    sub_ports: [],
  });
});

test("a port forwarding needs a router, holds its floating IP, and goes with its port", async () => {
  const subnet = await makeSubnet(demo.network);
  const [{ id: floating_network_id }] = await succeeds(demo.network.get("/networks?name=public"));
  const router = await make(demo.network, "/routers", "router", {
    external_gateway_info: { network_id: floating_network_id },
  });
  const ip = await make(demo.network, "/floatingips", "floatingip", { floating_network_id });
  const link = (verb: string) =>
    demo.network.put(`/routers/${router.id}/${verb}_router_interface`, { subnet_id: subnet.id });
  onTestFinished(async () => void (await link("remove")));
  const port = await makePort(subnet.network_id);

  const path = `/floatingips/${ip.id}/port_forwardings`;
  const inside = { internal_port_id: port.id, internal_ip_address: port.fixed_ips[0].ip_address, internal_port: 22 };
  const post = (fields = {}) =>
    demo.network.post(path, { port_forwarding: { protocol: "tcp", external_port: 22, ...inside, ...fields } });
  await refused(post({ protocol: "TCP" }), 400, "HTTPBadRequest", "TCP is not in valid_values");
  await refused(post(), 400, "BadRequest", "is not reachable from subnet");
  await succeeds(link("add"));
  const forwarding = await succeeds(post(), 201);
  expect(forwarding).toMatchObject({ protocol: "tcp", description: "", external_port_range: "22:22" });
  await refused(post({ internal_port: 23 }), 400, "BadRequest", "collision with the external_port_range");
  await refused(post({ external_port: 23 }), 400, "BadRequest", "collision with the internal_port_range");
  await refused(post({ external_port: 23, internal_ip_address: "10.9.9.9" }), 400, "BadRequest", "is not suitable");

  const show = () => succeeds(demo.network.get(`/floatingips/${ip.id}`));
  expect(await show()).toMatchObject({ router_id: router.id, port_id: null, port_forwardings: [inside] });
  await refused(
    demo.network.put(`/floatingips/${ip.id}`, { floatingip: { port_id: port.id } }),
    409,
    "FipInUseByPortForwarding",
  );
  await refused(link("remove"), 409, "RouterInterfaceInUseByFloatingIP");
  await refused(demo.network.delete(`/floatingips/${ip.id}`), 409, "FipInUseByPortForwarding");

  await succeeds(demo.network.delete(`/ports/${port.id}`), 204);
  await refused(demo.network.get(`${path}/${forwarding.id}`), 404, "PortForwardingNotFound");
  expect(await show()).toMatchObject({ router_id: null, port_forwardings: [] });
  await refused(
    demo.network.get(`/floatingips/${NO_SUCH_ID}/port_forwardings/${NO_SUCH_ID}`),
    404,
    "FloatingIPNotFound",
  );
});

test("a segment is the administrator's, has an id of its own, and is held by its subnets", async () => {
  const { network } = admin;
  const { id: network_id } = await makeNetwork(demo.network);
  const segment = { network_id, network_type: "vxlan" };
  await refused(demo.network.post("/segments", { segment }), 403, "PolicyNotAuthorized");
  await refused(network.post("/segments", { segment: { ...segment, network_id: NO_SUCH_ID } }), 404, "NetworkNotFound");
  const { id, segmentation_id, ...rest } = await make(network, "/segments", "segment", segment);
  expect(rest).toMatchObject({ name: null, physical_network: null });
  await refused(network.post("/segments", { segment: { ...segment, segmentation_id } }), 409, "TunnelIdInUse");
  const path = `/segments/${id}`;
  await refused(network.put(path, { segment: { network_type: "vlan" } }), 400, "HTTPBadRequest", "read-only");
  await refused(demo.network.get(path), 404, "HTTPNotFound");

  const routed = { network_id, segment_id: id, ip_version: 4, cidr: "10.1.0.0/24" };
  const subnet = await make(network, "/subnets", "subnet", routed);
  await refused(network.delete(path), 409, "SegmentInUse", subnet.id);
});

test("a project's quotas are the administrator's to set, and stay above its usage", async () => {
  const { network } = admin;
  const project_id = uniqueName();
  const path = `/quotas/${project_id}`;
  const defaults = await succeeds(network.get(path));
  await refused(demo.network.put(`/quotas/${demo.projectId}`, { quota: {} }), 403, "PolicyNotAuthorized");
  await refused(network.put(path, { quota: { port: -2 } }), 400, "HTTPBadRequest", "too small");
  await makeNetwork(network, { project_id });
  await refused(network.put(path, { quota: { network: 0 } }), 400, "HTTPBadRequest", "network");
  expect(await succeeds(network.put(path, { quota: { network: 1 } }))).toEqual({ ...defaults, network: 1 });
  await refused(network.post("/networks", { network: { project_id } }), 409, "OverQuota");
  await succeeds(network.delete(path), 204);
  expect(await succeeds(network.get(path))).toEqual(defaults);
});

test("a port's revision guards its groups, but a subnet's does not follow its routes", async () => {
  const { id, network_id, revision_number } = await makeSubnet(demo.network);
  const put = (destination: string) =>
    demo.network
      .with({ "If-Match": `revision_number=${revision_number}` })
      .put(`/subnets/${id}`, { subnet: { host_routes: [{ destination, nexthop: "10.1.0.9" }] } });
  await refused(put("10.2.0.9/24"), 400, "HTTPBadRequest", "is not a valid CIDR");
  await succeeds(put("10.2.0.0/24"));
  expect((await succeeds(put("10.3.0.0/24"))).revision_number).toBe(revision_number);

  const port = await makePort(network_id);
  const guarded = demo.network.with({ "If-Match": `revision_number=${port.revision_number}` });
  await succeeds(guarded.put(`/ports/${port.id}`, { port: { security_groups: [] } }));
  await refused(
    guarded.put(`/ports/${port.id}`, { port: { security_groups: port.security_groups } }),
    412,
    "RevisionNumberConstraintFailed",
  );
});

test("the objects that carry a marker are found by their description", async () => {
  const description = uniqueName();
  const { id: network_id } = await makeNetwork(demo.network);
  const objects = [
    ["/qos/policies", "policy", {}],
    ["/subnetpools", "subnetpool", { name: description, prefixes: ["10.0.0.0/8"] }],
    ["/address-groups", "address_group", {}],
    ["/segments", "segment", { network_id, network_type: "vxlan" }],
    ["/trunks", "trunk", { port_id: (await makePort(network_id)).id }],
  ] as const;
  for (const [path, key, fields] of objects) {
    const { id } = await make(admin.network, path, key, { description, ...fields });
    expect(await succeeds(admin.network.get(`${path}?description=${description}`)), path).toMatchObject([{ id }]);
  }
});
