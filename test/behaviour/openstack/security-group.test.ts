import { expect, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, blank, make, rewrite, writesOf, destroyInVain } = useCloud();
const GROUP = "networking_secgroup_v2";
const RULE = "networking_secgroup_rule_v2";

async function inNewGroup(direction: string) {
  return { security_group_id: (await make(GROUP, { name: uniqueName() })).state.id, direction, ethertype: "IPv4" };
}

/** The rule goes with its group. */
async function makeRule(config: object) {
  const rule = await blank(RULE);
  await rule.apply(config);
  return rule;
}

const rulesOf = ({ security_group_id }) =>
  target.api.get(`network/security-group-rules?security_group_id=${security_group_id}&ethertype=IPv4`);

const v6 = { ethertype: "IPv6" };

test.each([
  ["ports 1-65535 and none", { protocol: "tcp", port_range_min: 1, port_range_max: 65535 }, { protocol: "tcp" }],
  ["a bare address and a network of one", { remote_ip_prefix: "192.0.2.7" }, { remote_ip_prefix: "192.0.2.7/32" }],
  ["0.0.0.0/0 and no remote", {}, { remote_ip_prefix: "0.0.0.0/0" }],
  [
    "upper and lower case",
    { ...v6, protocol: "UDP", remote_ip_prefix: "FD00::/8" },
    { ...v6, protocol: "udp", remote_ip_prefix: "fd00::/8" },
  ],
  ["a protocol's name and number", { protocol: "vrrp" }, { protocol: "112" }],
  ["icmp and ipv6-icmp", { ...v6, protocol: "icmp" }, { ...v6, protocol: "ipv6-icmp" }],
])("rules are compared by meaning: %s", async (_, written, same) => {
  const base = await inNewGroup("ingress");
  const rule = await makeRule({ ...base, ...written });
  expect(rule.state).toMatchObject(written);
  const copy = await blank(RULE);
  await copy.import(rule.state.id);
  for (const resource of [rule, copy]) {
    for (const spelling of [written, same]) expect((await resource.plan({ ...base, ...spelling })).action).toBe("none");
  }
  expect((await rule.plan({ ...base, ...same, protocol: "gre" })).action).toBe("replace");

  await expect(makeRule({ ...base, ...same })).rejects.toThrow(`tofu import ADDRESS ${rule.state.id}`);
});

test("Neutron's default egress rule is taken over only on opt-in", async () => {
  const config = { ...(await inNewGroup("egress")), remote_ip_prefix: "0.0.0.0/0" };
  const [{ id }] = await rulesOf(config);
  await expect(makeRule(config)).rejects.toThrow(new RegExp(`default egress.*ADDRESS ${id}.*adopt_default_rule`, "s"));
  const rule = await makeRule({ ...config, adopt_default_rule: true });
  expect(rule.state.id).toBe(id);
  expect((await rule.plan()).action).toBe("none");
});

test("a default rule that is to have a description is made anew, and is then nobody else's to take", async () => {
  const config = { ...(await inNewGroup("egress")), adopt_default_rule: true };
  const { id } = (await makeRule({ ...config, description: "out" })).state;
  await expect(makeRule(config)).rejects.toThrow("An equal rule already exists");
  expect(await rulesOf(config)).toMatchObject([{ id, description: "out" }]);
});

test("a group named default names the project's own, and says how to import it", async () => {
  const [{ id }] = await target.api.get("network/security-groups?name=default");
  await expect(make(GROUP, { name: "default" })).rejects.toThrow(`tofu import ADDRESS ${id}`);
});

test.runIf(!onLab)("a group in use names the port that holds it", async () => {
  const group = await make(GROUP, { name: "held" });
  const network_id = (await make("networking_network_v2")).state.id;
  const port = await make("networking_port_v2", { network_id, security_group_ids: [group.state.id] });
  await expect(destroyInVain(group)).rejects.toThrow(`held by port ${port.state.id}`);
});

test.runIf(!onLab)("delete_default_rules works where the reply does not embed the rules", async () => {
  rewrite(/^POST .*security-groups$/, { reply: (body) => delete body.security_group.security_group_rules });
  const group = await make(GROUP, { name: "closed", delete_default_rules: true });
  expect(await rulesOf({ security_group_id: group.state.id })).toEqual([]);
});

test.runIf(!onLab)("replacing a rule touches no other", async () => {
  const rule = await makeRule({ ...(await inNewGroup("ingress")), protocol: "tcp" });
  const path = "/network/v2.0/security-group-rules";
  const expected = [`DELETE ${path}/${rule.state.id}`, `POST ${path}`];
  expect(await writesOf(() => rule.apply({ ...rule.config, protocol: "udp" }))).toEqual(expected);
});

test.each([
  [{ protocol: "http" }, /must be a protocol name/],
  [{ port_range_min: 22, port_range_max: 22 }, /needs a protocol/],
  [{ protocol: "tcp", port_range_min: 23, port_range_max: 22 }, /is above port_range_max/],
  [{ protocol: "tcp", port_range_min: 1, port_range_max: 65536 }, /from 0 to 65535/],
  [{ remote_ip_prefix: "10.0.0.0/40" }, /must be an IP address, or a network/],
  [{ remote_ip_prefix: "::/0" }, /not an IPv4 address/],
  [{ remote_ip_prefix: "10.0.0.0/8", remote_group_id: "g" }, /only one of/],
])("a bad rule is refused in the plan: %j", async (config, message) => {
  const base = { security_group_id: "g", direction: "ingress", ethertype: "IPv4" };
  await expect((await blank(RULE)).plan({ ...base, ...config })).rejects.toThrow(message);
});
