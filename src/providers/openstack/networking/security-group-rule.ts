import { ArgumentError, bool, fromWire, int, string, toWire, UNKNOWN, type Values } from "../../../sdk/index.ts";
import { isAddressOrCidr } from "../addresses.ts";
import { between } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { type SecurityGroupRule, securityGroupRules } from "./api.ts";
import { description, tenant_id } from "./fields.ts";
import { isIcmp, isProtocol, isSameMatch, isSameRule, type Match } from "./rule-meaning.ts";

const schema = {
  security_group_id: string("The group.").required().replaces(),
  description: description.replaces(),
  direction: string("The direction of the traffic.").required().replaces().oneOf("ingress", "egress"),
  ethertype: string("The IP version.").required().replaces().oneOf("IPv4", "IPv6"),
  protocol: string("A name such as `tcp`, or a number. Any protocol unless set.")
    .optional()
    .replaces()
    .check(isProtocol),
  port_range_min: int("The lowest port, or the ICMP type. 0 means any.").optional().replaces().check(between(0, 65535)),
  port_range_max: int("The highest port, or the ICMP code. 0 means any.")
    .optional()
    .replaces()
    .check(between(0, 65535)),
  remote_ip_prefix: string("The other end's address or network.")
    .optional()
    .computed()
    .replaces()
    .check(isAddressOrCidr),
  remote_group_id: string("The other end's security group.").optional().computed().replaces(),
  remote_address_group_id: string("The other end's address group.").optional().computed().replaces(),
  adopt_default_rule: bool("Whether to take over Neutron's own allow-all egress rule if this rule duplicates it.")
    .optional()
    .unreadable()
    .local(),
  tenant_id,
};
type Rule = Values<typeof schema>;

/** The fields that Neutron rewrites, and that only mean something together. */
const MATCH = ["protocol", "port_range_min", "port_range_max", "remote_ip_prefix"] as const;

export const securityGroupRule: OpenStackResource = openstackResource({
  type: "openstack_networking_secgroup_rule_v2",
  description: "One rule of a security group. Neutron cannot edit a rule, so any change of meaning replaces it.",
  schema,
  conflicts: [["remote_ip_prefix", "remote_group_id", "remote_address_group_id"]],

  validate(config) {
    if (config.ethertype === UNKNOWN || MATCH.some((name) => config[name] === UNKNOWN)) return;
    const { ethertype, protocol, port_range_min: min, port_range_max: max, remote_ip_prefix } = config as Rule;
    if ((min || max) && !protocol) throw new ArgumentError("protocol", "A port range needs a protocol.");
    if (min && max && min > max && !isIcmp(config as Rule)) {
      throw new ArgumentError("port_range_min", `port_range_min (${min}) is above port_range_max (${max}).`);
    }
    if (remote_ip_prefix && remote_ip_prefix.includes(":") !== (ethertype === "IPv6")) {
      throw new ArgumentError("remote_ip_prefix", `remote_ip_prefix is not an ${ethertype} address or network.`);
    }
  },

  plan({ prior, planned }) {
    if (!prior || MATCH.some((name) => planned[name] === UNKNOWN) || !isSameMatch(planned as Match, prior)) return;
    for (const name of MATCH) Object.assign(planned, { [name]: prior[name] });
  },

  async create(cloud, { values, save }) {
    const body = toWire(schema, {
      ...values,
      protocol: /^(any|ip)$/i.test(values.protocol ?? "") ? null : values.protocol,
      port_range_min: values.port_range_min || null,
      port_range_max: values.port_range_max || null,
    });
    const add = async (): Promise<void> => {
      const rule = await cloud.create(securityGroupRules, body);
      save({ id: rule.id });
      cloud.keep(securityGroupRules, rule.id, rule);
    };
    try {
      await add();
    } catch (error) {
      const twin = isRefusal(error, 409) && error.type === "SecurityGroupRuleExists" && (await findTwin(cloud, values));
      if (!twin) throw error;
      if (!isDefaultRule(twin)) throw collision("An equal rule", twin.id);
      if (!values.adopt_default_rule) {
        const { message } = collision("Neutron's default egress rule, which this rule duplicates,", twin.id);
        throw new Error(`${message} Or set adopt_default_rule = true here.`);
      }
      if (!values.description) return save({ id: twin.id });
      // A rule's description cannot be edited.
      await cloud.remove(securityGroupRules, twin.id);
      await add();
    }
  },

  async read(cloud, { state, imported }) {
    const rule = await cloud.find(securityGroupRules, state.id);
    if (!rule) return null;
    const spelling = !imported && isSameMatch(rule, state) ? MATCH.filter((name) => state[name]) : [];
    return { ...fromWire(schema, rule), ...Object.fromEntries(spelling.map((name) => [name, state[name]])) };
  },

  delete: (cloud, { state }) => cloud.remove(securityGroupRules, state.id),
});

async function findTwin(cloud: Cloud, wanted: Rule): Promise<SecurityGroupRule | undefined> {
  const { security_group_id, direction } = wanted;
  const rules = await cloud.list(securityGroupRules, { query: { security_group_id, direction } });
  return rules.find((rule) => isSameRule(rule, wanted));
}

export function isDefaultRule(rule: SecurityGroupRule): boolean {
  const narrows = rule.protocol || rule.remote_ip_prefix || rule.remote_group_id || rule.remote_address_group_id;
  return rule.direction === "egress" && !narrows && !rule.description;
}
