import { expect, onTestFinished, test } from "vitest";
import { make, makeSubnet, NO_SUCH_ID, refused, settles, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo } = useTarget();
const [RULES, POLICIES, GROUPS] = ["rules", "policies", "groups"].map((name) => `/fwaas/firewall_${name}`);

const makeRule = (fields = {}) => make(demo.network, RULES, "firewall_rule", fields);
const makePolicy = (fields = {}) => make(demo.network, POLICIES, "firewall_policy", fields);

test("a rule has defaults, one spelling, and fields that must agree", async () => {
  const post = (firewall_rule) => demo.network.post(RULES, { firewall_rule });
  expect(await makeRule()).toMatchObject({ action: "deny", protocol: null, ip_version: 4, enabled: true });
  const rule = await makeRule({
    protocol: "tcp",
    action: "ALLOW",
    source_port: "80:80",
    source_ip_address: "10.0.0.9/8",
  });
  expect(rule).toMatchObject({ protocol: "tcp", action: "allow", source_port: "80", source_ip_address: "10.0.0.9/8" });
  await refused(post({ protocol: "TCP" }), 400, "HTTPBadRequest", "TCP is not in valid_values");
  await refused(post({ source_port: "80" }), 400, "FirewallRuleWithPortWithoutProtocolInvalid");
  await refused(post({ protocol: "icmp", source_port: "80" }), 400, "FirewallRuleInvalidICMPParameter");
  await refused(post({ source_ip_address: "fd00::1" }), 400, "FirewallIpAddressConflict");
  await refused(post({ protocol: "tcp", source_port: "9:8" }), 400, "HTTPBadRequest", "First port in a port range");
  await refused(post({ source_ip_address: "" }), 400, "HTTPBadRequest", "source_ip_address");
  await refused(post({ shared: true }), 403, "PolicyNotAuthorized", "create_firewall_rule:shared");
  await refused(demo.network.get(`${RULES}/${NO_SUCH_ID}`), 404, "FirewallRuleNotFound", "Firewall rule");
});

test("a policy orders and holds its rules, and any change ends its audit", async () => {
  const [a, b, c] = [(await makeRule()).id, (await makeRule()).id, (await makeRule()).id];
  const { id } = await makePolicy({ firewall_rules: [b, a], audited: true });
  const path = `${POLICIES}/${id}`;
  const act = (action: string, body: object) => demo.network.put(`${path}/${action}`, body);
  expect((await succeeds(demo.network.get(`${RULES}/${a}`))).firewall_policy_id).toEqual([id]);
  expect(await succeeds(demo.network.get(`${RULES}?id=${a}`))).toMatchObject([{ firewall_policy_id: null }]);
  await refused(demo.network.delete(`${RULES}/${a}`), 409, "FirewallRuleInUse", "is being used");

  await succeeds(demo.network.put(`${RULES}/${a}`, { firewall_rule: { name: "edited" } }));
  expect((await succeeds(demo.network.get(path))).audited).toBe(false);
  await succeeds(demo.network.put(path, { firewall_policy: { audited: true } }));
  expect((await succeeds(demo.network.put(path, { firewall_policy: { name: "edited" } }))).audited).toBe(false);

  await refused(act("remove_rule", { firewall_rule_id: c }), 400, "FirewallRuleNotAssociatedWithPolicy");
  await refused(act("insert_rule", { firewall_rule_id: a }), 409, "FirewallRuleAlreadyAssociated");
  expect((await succeeds(act("insert_rule", { firewall_rule_id: c, insert_after: b }))).firewall_rules).toEqual([
    b,
    c,
    a,
  ]);
  expect((await succeeds(act("remove_rule", { firewall_rule_id: b }))).firewall_rules).toEqual([c, a]);
});

test("a group takes only free router ports, is held by them, and holds its policy", async () => {
  const { network } = demo;
  const subnet = await makeSubnet(network);
  const router = await make(network, "/routers", "router", { name: uniqueName() });
  const link = (verb: string) =>
    network.put(`/routers/${router.id}/${verb}_router_interface`, { subnet_id: subnet.id });
  const plain = await make(network, "/ports", "port", { network_id: subnet.network_id });
  const policy = await makePolicy();
  const { id, status } = await make(network, GROUPS, "firewall_group", { ingress_firewall_policy_id: policy.id });
  const ports = [(await succeeds(link("add"))).port_id];
  onTestFinished(async () => void (await link("remove")));
  const path = `${GROUPS}/${id}`;
  const post = (firewall_group) => network.post(GROUPS, { firewall_group });

  expect(status).toBe("INACTIVE");
  await succeeds(network.put(path, { firewall_group: { ports } }));
  await settles(network, path, { status: "ACTIVE" });
  await refused(post({ ports }), 409, "FirewallGroupPortInUse", ports[0]);
  await refused(post({ ports: [plain.id] }), 409, "FirewallGroupPortInvalid");
  await refused(post({ name: "default" }), 409, "FirewallDefaultParameterExists");
  await refused(network.delete(path), 409, "FirewallGroupInUse");
  await refused(network.delete(`${POLICIES}/${policy.id}`), 409, "FirewallPolicyInUse");
  await succeeds(link("remove"));
  expect((await succeeds(network.get(path))).ports).toEqual([]);

  const [standard] = await succeeds(network.get(`${GROUPS}?name=default`));
  await refused(network.delete(`${GROUPS}/${standard.id}`), 409, "FirewallGroupCannotRemoveDefault");
});

test("the retired APIs are not served", async () => {
  for (const path of ["/lb/pools", "/fw/firewalls"]) await refused(demo.network.get(path), 404, "HTTPNotFound");
});
