import { badRequest, conflict } from "../../api/errors.ts";
import type { Schema } from "../../api/schema.ts";
import { str } from "../../api/values.ts";
import { computed, editable } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import type { Standard } from "../model.ts";
import type { Rule } from "./state.ts";
import { refuseWhilePending, shared, type Version, worded } from "./version.ts";

const action: Schema<string> = (value, attribute) =>
  check.oneOf("allow", "deny", "reject")(str(value).toLowerCase(), attribute);

const portRange: Schema<string> = (value, attribute) => {
  const ends = str(value).split(":");
  const bad = ends.find((end) => !/^\d+$/.test(end) || Number(end) < 1 || Number(end) > 65535);
  if (bad !== undefined) throw check.invalid(attribute, `Invalid port: ${bad}`);
  if (ends.length > 2) throw check.invalid(attribute, "Port range must be two integers separated by a colon");
  const [first = 0, last = first] = ends.map(Number);
  if (first > last) throw check.invalid(attribute, "First port in a port range must be lower than the second port");
  return first === last ? String(first) : `${first}:${last}`;
};

export const RULE_DEFAULTS: Omit<Rule, keyof Standard> = {
  name: "",
  shared: false,
  protocol: null,
  ip_version: 4,
  source_ip_address: null,
  destination_ip_address: null,
  source_port: null,
  destination_port: null,
  action: "deny",
  enabled: true,
};

function checkMatch(rule: Partial<Rule>): void {
  if (rule.source_port || rule.destination_port) {
    if (!rule.protocol) {
      throw badRequest("Source/destination port requires a protocol.", "FirewallRuleWithPortWithoutProtocolInvalid");
    }
    if (rule.protocol === "icmp") {
      const message = "Source, destination port are not allowed when protocol is set to ICMP.";
      throw badRequest(message, "FirewallRuleInvalidICMPParameter");
    }
  }
  const addresses = [rule.source_ip_address, rule.destination_ip_address];
  if (addresses.some((address) => address && (address.includes(":") ? 6 : 4) !== rule.ip_version)) {
    throw badRequest("Invalid input - IP addresses do not agree with IP Version.", "FirewallIpAddressConflict");
  }
}

export function ruleKind(version: Version): Resource {
  const { book, extension, lacks, beforeList } = version;
  return defineKind({
    singular: "firewall_rule",
    plural: "firewall_rules",
    path: `${version.prefix}/firewall_rules`,
    extension,
    lacks,
    beforeList,
    attributes: {
      name: editable(check.text),
      shared,
      protocol: editable(check.nullable(check.oneOf("tcp", "udp", "icmp"))),
      ip_version: editable(check.oneOf(4, 6)),
      source_ip_address: editable(check.nullable(check.addressOrCidr)),
      destination_ip_address: editable(check.nullable(check.addressOrCidr)),
      source_port: editable(check.nullable(portRange)),
      destination_port: editable(check.nullable(portRange)),
      action: editable(action),
      enabled: editable(check.boolean),
      firewall_policy_id: computed(),
    },
    collection: (neutron) => book(neutron).rules,
    create({ neutron }, input, standard) {
      const rule = { ...standard, ...RULE_DEFAULTS, ...input };
      checkMatch(rule);
      return book(neutron).rules.add(rule);
    },
    update({ neutron }, rule, input) {
      const holders = book(neutron).policiesWith(rule.id);
      refuseWhilePending(
        version,
        holders.flatMap(({ id }) => version.appliersOf(neutron, id)),
      );
      // v1 checks the fields of an update by themselves.
      if (version.number === 1) checkMatch(input);
      checkMatch({ ...rule, ...input });
      for (const policy of holders) {
        book(neutron).policies.update(policy, { audited: false });
        version.reapply(neutron, policy.id);
      }
      return input;
    },
    remove({ neutron }, { id }) {
      if (book(neutron).policiesWith(id).length > 0) throw ruleInUse(version, id);
    },
    view({ neutron }, { id }) {
      const holders = book(neutron).policiesWith(id);
      if (version.number === 2) return { firewall_policy_id: holders.length > 0 ? holders.map(({ id }) => id) : null };
      const [policy] = holders;
      return {
        firewall_policy_id: policy?.id ?? null,
        position: policy ? policy.firewall_rules.indexOf(id) + 1 : null,
      };
    },
    listView: version.number === 2 ? { firewall_policy_id: null } : undefined,
  });
}

export function ruleInUse(version: Version, id: string): Error {
  return conflict(worded(version, `Firewall rule ${id} is being used.`), "FirewallRuleInUse");
}
