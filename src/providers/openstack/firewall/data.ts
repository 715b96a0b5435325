import { bool, fromWire, int, list, string, toWire } from "../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../declare.ts";
import { onlyMatch } from "../errors.ts";
import { without } from "../managed.ts";
import { description, name, neutronDataSource, status, tenant_id } from "../networking/data/search.ts";
import { criteriaOf, filter, hasValues, id } from "../search.ts";
import { groups, policiesOf, v2 } from "./api.ts";
import { OWNER_NAMES } from "./fields.ts";
import { action, decodeProtocol, normalPortRange, protocol } from "./rule-match.ts";

const common = {
  name,
  description,
  tenant_id,
  project_id: filter(string("Another name for `tenant_id`.")),
  shared: filter(bool("Whether every project may use it.")),
};

export const groupData: OpenStackDataSource = neutronDataSource({
  type: "openstack_fw_group_v2",
  description: "Finds one firewall group.",
  kind: groups,
  conflicts: [OWNER_NAMES],
  schema: {
    group_id: filter(string("The id.")).wire("id"),
    ...common,
    status,
    admin_state_up: filter(bool("Whether it is switched on.")),
    ingress_firewall_policy_id: filter(string("The policy for traffic that comes in.")),
    egress_firewall_policy_id: filter(string("The policy for traffic that goes out.")),
    ports: list(string(), "The ports that it guards.").computed(),
  },
});

export const policyData: OpenStackDataSource = neutronDataSource({
  type: "openstack_fw_policy_v2",
  description: "Finds one firewall policy.",
  kind: v2.policies,
  conflicts: [OWNER_NAMES],
  schema: {
    policy_id: filter(string("The id.")).wire("id"),
    ...common,
    audited: filter(bool("Whether it has been reviewed.")),
    rules: list(string(), "Its rules, in order.").computed().wire("firewall_rules"),
  },
});

const ruleSchema = {
  id,
  rule_id: filter(string("The id.")).wire("id"),
  ...common,
  action: filter(action),
  protocol: filter(protocol),
  ip_version: filter(int("The address family.")),
  source_ip_address: filter(string("The source address or network.")),
  destination_ip_address: filter(string("The destination address or network.")),
  source_port: filter(string("The source port or range.")).comparedAs(normalPortRange),
  destination_port: filter(string("The destination port or range.")).comparedAs(normalPortRange),
  enabled: filter(bool("Whether the rule applies.")),
  firewall_policy_id: filter(list(string(), "The policies that list it. If set, it must be in all of these.")).local(),
};

export const ruleData: OpenStackDataSource = openstackDataSource({
  type: "openstack_fw_rule_v2",
  description: "Finds one firewall rule.",
  conflicts: [OWNER_NAMES],
  schema: ruleSchema,
  async read(cloud, { config }) {
    const { source_port, destination_port, protocol } = config;
    const wanted = toWire(ruleSchema, {
      ...config,
      action: config.action?.toLowerCase() ?? null,
      source_port: source_port && normalPortRange(source_port),
      destination_port: destination_port && normalPortRange(destination_port),
    });
    const listed = await cloud.list(v2.rules, { query: { id: config.rule_id || null, name: config.name || null } });
    let found = listed.filter(
      (rule) => hasValues(rule, wanted) && (!protocol || decodeProtocol(rule.protocol) === protocol.toLowerCase()),
    );
    // A list does not say which policies hold a rule.
    for (const policyId of config.firewall_policy_id ?? []) {
      const { firewall_rules = [] } = await cloud.get(v2.policies, policyId);
      found = found.filter((rule) => firewall_rules.includes(rule.id));
    }
    const rule = await cloud.get(v2.rules, onlyMatch(found, v2.rules.noun, criteriaOf(config)).id);
    const asked = config.firewall_policy_id ?? [];
    return {
      ...fromWire(ruleSchema, rule),
      protocol: decodeProtocol(rule.protocol),
      firewall_policy_id: [...asked, ...without(policiesOf(rule), asked)],
    };
  },
});
