import { describe, expect, test } from "vitest";
import { firewallRule, useRack } from "./rack.ts";

const { target, blank, make, demo } = useRack();

const makeVpc = async (name: string) =>
  make("vpc", { project_id: await demo(), name, description: "", dns_name: name });
const rulesOf = async (vpc: string) =>
  (await target.api.get(`vpc-firewall-rules?vpc=${vpc}`)).rules.map(({ name }) => name).sort();
const putRules = (vpc: string, ...names: string[]) =>
  target.api.put(`vpc-firewall-rules?vpc=${vpc}`, { rules: names.map((name) => firewallRule({ name })) });

describe("a project's deletion deletes nothing", () => {
  const named = { name: "theirs", description: "" };
  test.each([
    [
      "subnet",
      'VPC "default"',
      (api, at) => api.post(`vpc-subnets?${at}&vpc=default`, { ...named, ipv4_block: "10.0.0.0/24" }),
    ],
    ["router", 'VPC "default"', (api, at) => api.post(`vpc-routers?${at}&vpc=default`, named)],
    ["gateway", 'VPC "default"', (api, at) => api.post(`internet-gateways?${at}&vpc=default`, named)],
    [
      "rule",
      'VPC "default"',
      (api, at) => api.put(`vpc-firewall-rules?${at}&vpc=default`, { rules: [firewallRule(named)] }),
    ],
    ["description", 'VPC "default"', (api, at) => api.put(`vpcs/default?${at}`, { description: "Ours" })],
    [
      "group",
      'group "theirs"',
      (api, at) => api.post(`anti-affinity-groups?${at}`, { ...named, policy: "allow", failure_domain: "sled" }),
    ],
  ])("if somebody has given it a %s", async (name, blocker, change) => {
    const project = await make("project", { name, description: "" });
    await change(target.api, `project=${name}`);
    await expect(project.destroy()).rejects.toThrow(blocker);
    expect(await target.api.exists(`vpc-subnets/default?project=${name}&vpc=default`)).toBe(true);
  });
});

test("a VPC's deletion spares a user's subnet that is named default", async () => {
  const vpc = await makeVpc("remade");
  const path = `vpc-subnets/default?vpc=${vpc.state.id}`;
  await target.api.remove(path);
  await target.api.post(`vpc-subnets?vpc=${vpc.state.id}`, {
    name: "default",
    description: "",
    ipv4_block: "172.30.0.0/22",
  });
  await expect(vpc.destroy()).rejects.toThrow('VPC subnet "default"');
  expect(await target.api.exists(path)).toBe(true);
});

test("a subnet keeps its router through an update", async () => {
  const vpc_id = (await makeVpc("routed")).state.id;
  const router = await make("vpc_router", { vpc_id, name: "own", description: "" });
  const subnet = await make("vpc_subnet", { vpc_id, name: "own", description: "", ipv4_block: "10.0.0.0/24" });
  const path = `vpc-subnets/${subnet.state.id}`;
  await target.api.put(path, { custom_router: router.state.id });
  await subnet.apply({ ...subnet.config, description: "new" });
  expect(await target.api.get(path)).toMatchObject({ description: "new", custom_router_id: router.state.id });
});

test.each([true, false])(
  "cascade_delete = %s decides whether a gateway's routes go with it",
  async (cascade_delete) => {
    const vpc_id = (await makeVpc(`cascade-${cascade_delete}`)).state.id;
    const gateway = await make("vpc_internet_gateway", { vpc_id, name: "out", description: "" });
    const route = await make("vpc_router_route", {
      vpc_router_id: (await make("vpc_router", { vpc_id, name: "own", description: "" })).state.id,
      name: "out",
      description: "",
      destination: { type: "ip_net", value: "0.0.0.0/0" },
      target: { type: "internet_gateway", value: "out" },
    });
    await gateway.apply({ ...gateway.config, cascade_delete });
    await gateway.destroy();
    expect((await route.refresh()) === null).toBe(cascade_delete);
  },
);

describe("firewall rules", () => {
  test("warn of the rules that their creation removes", async () => {
    const vpc_id = (await makeVpc("first")).state.id;
    const { warnings } = await (await blank("vpc_firewall_rules")).plan({
      vpc_id,
      rules: { "allow-icmp": firewallRule() },
    });
    expect(warnings).toEqual([expect.stringMatching(/will be lost.*allow-ssh/)]);
    expect(warnings[0]).not.toContain("allow-icmp");
  });

  test("warn of another's rule, but not of their own", async () => {
    const vpc_id = (await makeVpc("second")).state.id;
    const rules = await make("vpc_firewall_rules", { vpc_id, rules: { ours: firewallRule() } });
    expect((await rules.plan({ vpc_id, rules: {} })).warnings).toEqual([]);
    await putRules(vpc_id, "ours", "theirs");
    expect((await rules.plan()).warnings).toEqual([expect.stringContaining("removes them: theirs.")]);
    await rules.apply({ vpc_id, rules: {} });
    expect(await rulesOf(vpc_id)).toEqual([]);
    expect((await rules.plan()).action).toBe("none");
  });

  test("leave a rule that the plan for their deletion did not show", async () => {
    const vpc_id = (await makeVpc("third")).state.id;
    const rules = await make("vpc_firewall_rules", { vpc_id, rules: { ours: firewallRule() } });
    await putRules(vpc_id, "ours", "theirs");
    await rules.destroy();
    expect(await rulesOf(vpc_id)).toEqual(["theirs"]);
  });
});
