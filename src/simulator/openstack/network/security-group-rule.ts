import { ADDRESS_BITS, formatAddress, formatCidr, isAddress, isCidr, parseAddress, parseCidr } from "../../core/ip.ts";
import type { JsonObject } from "../../core/json.ts";
import { badRequest, conflict } from "../api/errors.ts";
import type { Schema } from "../api/schema.ts";
import { repr, str } from "../api/values.ts";
import { computed, fixed, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { SecurityGroupRule } from "./model.ts";

type Criterion = "protocol" | `port_range_${"min" | "max"}` | `remote_${"ip_prefix" | "group_id" | "address_group_id"}`;

/** The fields of a rule that matches all traffic. */
export const OPEN_RULE: Readonly<Record<Criterion, null>> = {
  protocol: null,
  port_range_min: null,
  port_range_max: null,
  remote_ip_prefix: null,
  remote_group_id: null,
  remote_address_group_id: null,
};

const PROTOCOL_NUMBERS = new Map(
  Object.entries({
    ah: 51,
    dccp: 33,
    egp: 8,
    esp: 50,
    gre: 47,
    hopopt: 0,
    icmp: 1,
    igmp: 2,
    ip: 0,
    ipip: 4,
    "ipv6-encap": 41,
    "ipv6-frag": 44,
    "ipv6-icmp": 58,
    icmpv6: 58,
    "ipv6-nonxt": 59,
    "ipv6-opts": 60,
    "ipv6-route": 43,
    ospf: 89,
    pgm: 113,
    rsvp: 46,
    sctp: 132,
    tcp: 6,
    udp: 17,
    udplite: 136,
    vrrp: 112,
  }),
);
const numbersOf = (...names: string[]): unknown[] => names.map((name) => PROTOCOL_NUMBERS.get(name));
const WITH_PORTS = numbersOf("tcp", "udp", "udplite", "sctp", "dccp");
const ICMP = numbersOf("icmp", "ipv6-icmp");
const IPV6_ONLY = numbersOf("ipv6-encap", "ipv6-frag", "ipv6-icmp", "ipv6-nonxt", "ipv6-opts", "ipv6-route");

const protocol: Schema<string | null> = (value) => {
  const name = str(value).toLowerCase();
  if (value === null || name === "any") return null;
  if (PROTOCOL_NUMBERS.has(name) || (/^\d+$/.test(name) && Number(name) <= 255)) return name;
  const names = [null, "any", ...PROTOCOL_NUMBERS.keys()].map(repr).join(", ");
  throw badRequest(
    `Security group rule protocol ${str(value)} not supported. ` +
      `Only protocol values (${names}) and integer representations [0 to 255] are supported.`,
    "SecurityGroupRuleInvalidProtocol",
  );
};

const port: Schema<number | null> = (value) => {
  if (value === null) return null;
  if (/^\d+$/.test(str(value)) && Number(value) <= 65_535) return Number(value);
  throw badRequest(`Invalid value for port ${str(value)}`, "SecurityGroupInvalidPortValue");
};

/** A bare address becomes a CIDR. Host bits are kept. */
const prefix: Schema<string | null> = (value) => {
  if (value === null || value === "") return null;
  const text = str(value);
  if (!isAddress(text) && !isCidr(text)) throw badRequest(`Invalid CIDR ${text} given as IP prefix.`, "InvalidCIDR");
  const [host = "", length] = text.split("/");
  const address = parseAddress(host);
  return `${formatAddress(address.version, address.value)}/${length ?? ADDRESS_BITS[address.version]}`;
};

const ethertype: Schema<string> = (value, name) =>
  check.oneOf("IPv4", "IPv6")(str(value).replace(/^ipv/i, "IPv"), name);

export const securityGroupRules: Resource = defineKind({
  singular: "security_group_rule",
  plural: "security_group_rules",
  extension: "security-group",
  attributes: {
    security_group_id: required(check.text),
    direction: required(check.oneOf("ingress", "egress")),
    ethertype: fixed(ethertype),
    protocol: fixed(protocol),
    port_range_min: fixed(port),
    port_range_max: fixed(port),
    remote_ip_prefix: fixed(prefix),
    remote_group_id: fixed(check.nullable(check.text)),
    remote_address_group_id: fixed(check.nullable(check.uuid), { extension: "security-groups-remote-address-group" }),
    description: fixed(check.text, { extension: "standard-attr-description" }),
    normalized_cidr: computed({ extension: "security-groups-normalized-cidr" }),
  },
  collection: (neutron) => neutron.rules,
  create({ neutron, caller }, input, standard) {
    const group = neutron.securityGroups.find(input.security_group_id, caller);
    const belongs_to_default_sg = group.name === "default";
    const draft = { ...standard, ...OPEN_RULE, ethertype: "IPv4", ...input, belongs_to_default_sg };
    checkPorts(draft);
    checkRemote(draft);
    if (draft.remote_group_id) neutron.securityGroups.find(draft.remote_group_id, caller);
    if (draft.remote_address_group_id) neutron.addressGroups.find(draft.remote_address_group_id, caller);

    const rule = normalize(draft);
    const wanted = meaning(rule);
    const twin = neutron.rules.where("security_group_id", group.id).find((other) => meaning(other) === wanted);
    if (twin) throw conflict(`Security group rule already exists. Rule id is ${twin.id}.`, "SecurityGroupRuleExists");
    neutron.securityGroups.revise(group);
    return neutron.rules.add(rule);
  },
  remove: ({ neutron }, rule) =>
    void neutron.securityGroups.revise(neutron.securityGroups.referenced(rule.security_group_id)),
  view: (_, rule) => ruleView(rule),
});

export function ruleView({ remote_ip_prefix }: SecurityGroupRule): JsonObject {
  return { normalized_cidr: remote_ip_prefix && formatCidr(parseCidr(remote_ip_prefix)) };
}

function protocolNumber({ protocol }: SecurityGroupRule): number | null {
  return protocol === null ? null : (PROTOCOL_NUMBERS.get(protocol) ?? Number(protocol));
}

function checkPorts(rule: SecurityGroupRule): void {
  const { port_range_min: min, port_range_max: max } = rule;
  if (min === null && max === null) return;
  const number = protocolNumber(rule);
  if (number === null)
    throw badRequest("Must also specify protocol if port range is given.", "SecurityGroupProtocolRequiredWithPorts");
  if (WITH_PORTS.includes(number)) {
    if (min === 0 || max === 0) throw badRequest("Invalid value for port 0", "SecurityGroupInvalidPortValue");
    if (min !== null && max !== null && min <= max) return;
    throw badRequest(
      "For TCP/UDP protocols, port_range_min must be <= port_range_max",
      "SecurityGroupInvalidPortRange",
    );
  }
  if (!ICMP.includes(number)) {
    throw badRequest(
      `Port range is not valid for protocol ${rule.protocol}. Port values are valid only for TCP, UDP, UDPLITE, SCTP and DCCP.`,
      "SecurityGroupInvalidProtocolForPort",
    );
  }
  for (const [field, value] of [
    ["type (port_range_min)", min],
    ["code (port_range_max)", max],
  ] as const) {
    if (value !== null && value > 255) {
      throw badRequest(
        `Invalid value for ICMP ${field} ${value}. It must be 0 to 255.`,
        "SecurityGroupInvalidIcmpValue",
      );
    }
  }
  if (min === null) {
    throw badRequest(
      `ICMP code (port-range-max) ${max} is provided but ICMP type (port-range-min) is missing.`,
      "SecurityGroupMissingIcmpType",
    );
  }
}

function checkRemote(rule: SecurityGroupRule): void {
  const { ethertype, remote_ip_prefix } = rule;
  if ([remote_ip_prefix, rule.remote_group_id, rule.remote_address_group_id].filter(Boolean).length > 1) {
    throw badRequest(
      "Only one of remote_ip_prefix or remote_group_id or remote_address_group_id may be provided.",
      "SecurityGroupMultipleRemoteEntites",
    );
  }
  if (remote_ip_prefix && ethertype !== `IPv${parseCidr(remote_ip_prefix).version}`) {
    throw badRequest(
      `Conflicting value ethertype ${ethertype} for CIDR ${remote_ip_prefix}`,
      "SecurityGroupRuleParameterConflict",
    );
  }
  if (ethertype === "IPv4" && IPV6_ONLY.includes(protocolNumber(rule))) {
    throw badRequest(
      `Invalid ethertype IPv4 for protocol ${rule.protocol}.`,
      "SecurityGroupEthertypeConflictWithProtocol",
    );
  }
}

function normalize(rule: SecurityGroupRule): SecurityGroupRule {
  const isIcmpV6 = rule.ethertype === "IPv6" && ICMP.includes(protocolNumber(rule));
  return {
    ...rule,
    ...(isIcmpV6 && { protocol: PROTOCOL_NUMBERS.has(rule.protocol ?? "") ? "ipv6-icmp" : "58" }),
    ...(rule.port_range_min === 1 && rule.port_range_max === 65_535 && { port_range_min: null, port_range_max: null }),
  };
}

/** Equal for rules that Neutron counts as duplicates. */
function meaning(rule: SecurityGroupRule): string {
  const isEveryone = rule.remote_ip_prefix === "0.0.0.0/0" || rule.remote_ip_prefix === "::/0";
  const remote = isEveryone ? null : (rule.remote_ip_prefix ?? rule.remote_group_id ?? rule.remote_address_group_id);
  return [
    rule.direction,
    rule.ethertype,
    protocolNumber(rule),
    rule.port_range_min,
    rule.port_range_max,
    remote,
  ].join();
}
