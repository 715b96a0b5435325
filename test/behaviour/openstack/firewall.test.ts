import { describe, expect, test } from "vitest";
import { neutronRefusal, useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, admin, blank, resource, make, data, intercept, rewrite } = useCloud();
const [RULE, POLICY, GROUP] = ["fw_rule_v2", "fw_policy_v2", "fw_group_v2"];

const idOf = async (type: string, config = {}) => (await make(type, config)).state.id;
const rulesOf = async (id: string) => (await target.api.get(`network/fwaas/firewall_policies/${id}`)).firewall_rules;
const groupPath = ({ state }) => `network/fwaas/firewall_groups/${state.id}`;

async function routerPort() {
  const network_id = await idOf("networking_network_v2");
  const subnet_id = await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" });
  return idOf("networking_router_interface_v2", { subnet_id, router_id: await idOf("networking_router_v2") });
}

describe("a rule", () => {
  test.each([
    [{ protocol: "sctp" }, 'protocol must be one of "any", "tcp", "udp", "icmp"'],
    [{ action: "drop" }, "action must be one of"],
    [{ destination_port: "80" }, 'destination_port needs the protocol "tcp" or "udp", not "any"'],
    [{ protocol: "tcp", source_port: "80-90" }, "source_port must be a port from 1 to 65535"],
    [{ protocol: "tcp", source_port: "90:80" }, "a rising range"],
    [{ source_ip_address: "fd00::/64" }, "source_ip_address is not an IPv4 address"],
    [{ tenant_id: "a", project_id: "a" }, /tenant_id.*project_id/],
  ])("%j is refused in the plan", async (config, message) => {
    await expect((await blank(RULE)).plan(config)).rejects.toThrow(message);
  });

  test("deleted at once with others, leaves the rest of its policies in order", async () => {
    const rules = await Promise.all(Array.from({ length: 6 }, () => make(RULE)));
    const ids = rules.map(({ state }) => state.id);
    const [forward, backward] = [await idOf(POLICY, { rules: ids }), await idOf(POLICY, { rules: ids.toReversed() })];
    const leaving = [rules[0], rules[2], rules[3]];
    await Promise.all(leaving.map((rule) => rule.refresh()));
    await Promise.all(leaving.map((rule) => rule.destroy()));
    expect(await rulesOf(forward)).toEqual([ids[1], ids[4], ids[5]]);
    expect(await rulesOf(backward)).toEqual([ids[5], ids[4], ids[1]]);
  });

  test("leaves no policy if one has listed it since the plan, and names that one", async () => {
    const rule = await make(RULE);
    const rules = [rule.state.id];
    const seen = await idOf(POLICY, { rules });
    await rule.refresh();
    const unseen = await idOf(POLICY, { rules });
    await expect(rule.destroy()).rejects.toThrow(`in use by firewall policy ${unseen}, which the plan did not show`);
    expect([await rulesOf(seen), await rulesOf(unseen)]).toEqual([rules, rules]);
  });

  test("is found by meaning, and by its policy", async () => {
    const name = uniqueName();
    const [any, ssh] = [
      await idOf(RULE, { name }),
      await idOf(RULE, { name, protocol: "tcp", destination_port: "22" }),
    ];
    const firewall_policy_id = [await idOf(POLICY, { rules: [ssh] })];
    expect(await data(RULE, { name, protocol: "any" })).toMatchObject({ id: any, firewall_policy_id: [] });
    expect(await data(RULE, { name, destination_port: "22:22" })).toMatchObject({ id: ssh, firewall_policy_id });
    expect((await data(RULE, { firewall_policy_id })).id).toBe(ssh);
    await expect(data(RULE, { name })).rejects.toThrow("2 firewall rules match");
  });
});

describe("a policy", () => {
  test("puts back an order that was changed elsewhere, and stays audited through an edit", async () => {
    const rules = [await idOf(RULE), await idOf(RULE)];
    const policy = await make(POLICY, { rules, audited: true });
    expect(await policy.apply({ rules, audited: true, name: "renamed" })).toMatchObject({ audited: true });
    const firewall_policy = { firewall_rules: rules.toReversed(), audited: true };
    await target.api.put(`network/fwaas/firewall_policies/${policy.state.id}`, { firewall_policy });
    await policy.apply();
    expect(await rulesOf(policy.state.id)).toEqual(rules);
    await expect(policy.plan({ rules: [rules[0], rules[0]] })).rejects.toThrow("cannot list a rule twice");
  });

  test("stays in a group that took it after the plan", async () => {
    const policy = await make(POLICY);
    const group = await make(GROUP, { egress_firewall_policy_id: policy.state.id });
    await expect(policy.destroy()).rejects.toThrow(`in use by firewall group ${group.state.id}`);
    expect((await group.plan()).action).toBe("none");
  });

  test("can be made for another project, and shared, by an administrator", async () => {
    const project_id = target.api.projectId;
    const policy = await admin.make(POLICY, { project_id, shared: true });
    expect(policy.state).toMatchObject({ project_id, tenant_id: project_id, shared: true });
    expect((await policy.plan({ tenant_id: project_id, shared: true })).action).toBe("none");
  });
});

describe("a group", () => {
  test("keeps a port that was added after the plan, and takes a port that another group lets go", async () => {
    const ports = [await routerPort()];
    const first = await make(GROUP);
    await target.api.put(groupPath(first), { firewall_group: { ports } });
    await expect(first.destroy()).rejects.toThrow(`in use by port ${ports[0]}, which the plan did not show`);

    const [second] = await Promise.all([make(GROUP, { ports }), first.apply()]);
    expect([first.state.ports ?? [], second.state.ports]).toEqual([[], ports]);
  });

  test.runIf(!onLab)("that is pending holds back its policy's and rules' changes, which then go through", async () => {
    const rule = await make(RULE);
    let refusals = 0;
    const pending = () => neutronRefusal(409, "FirewallGroupInPendingState", "Firewall group is in PENDING_UPDATE.");
    intercept(/^PUT .*fwaas/, () => (refusals++ % 2 === 0 ? pending() : undefined));
    const policy = await make(POLICY);
    await policy.apply({ rules: [rule.state.id] });
    await rule.apply({ action: "allow" });
    await rule.destroy();
    // Four writes, the first of which takes the new policy's marker off.
    expect([refusals, await rulesOf(policy.state.id)]).toEqual([8, []]);
  });

  test.runIf(!onLab)("that ends in ERROR is in state, can be read, and fails the apply", async () => {
    const config = { ports: [await routerPort()], ingress_firewall_policy_id: await idOf(POLICY) };
    const group = await resource(GROUP);
    const stop = rewrite(/^GET .*firewall_groups\//, { reply: (body) => (body.firewall_group.status = "ERROR") });
    await expect(group.apply(config)).rejects.toThrow("in status ERROR");
    expect((await group.refresh()).status).toBe("ERROR");
    stop();
  });

  test.runIf(!onLab)("that is the project's default keeps its ports when its deletion is refused", async () => {
    const ports = [await routerPort()];
    const group = await blank(GROUP);
    await group.import((await data(GROUP, { name: "default" })).id);
    await target.api.put(groupPath(group), { firewall_group: { ports } });
    await group.refresh();
    await expect(group.destroy()).rejects.toThrow("the project's default group");
    expect((await target.api.get(groupPath(group))).ports).toEqual(ports);
  });
});
