import { normalCidr } from "../addresses.ts";
import type { SecurityGroupRule } from "./api.ts";

/** The names that Neutron takes for IP protocols, with their IANA numbers. */
const PROTOCOLS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    hopopt: 0,
    icmp: 1,
    igmp: 2,
    ipip: 4,
    tcp: 6,
    egp: 8,
    udp: 17,
    dccp: 33,
    "ipv6-encap": 41,
    "ipv6-route": 43,
    "ipv6-frag": 44,
    rsvp: 46,
    gre: 47,
    esp: 50,
    ah: 51,
    icmpv6: 58,
    "ipv6-icmp": 58,
    "ipv6-nonxt": 59,
    "ipv6-opts": 60,
    ospf: 89,
    pgm: 113,
    vrrp: 112,
    sctp: 132,
    udplite: 136,
  }),
);
const ICMP = 1;
const IPV6_ICMP = 58;

export type Match = Pick<
  SecurityGroupRule,
  "ethertype" | "protocol" | "port_range_min" | "port_range_max" | "remote_ip_prefix"
>;

export type Rule = Match &
  Pick<SecurityGroupRule, "security_group_id" | "direction" | "remote_group_id" | "remote_address_group_id">;

export function isProtocol(text: string): string | undefined {
  const isKnown =
    /^(any|ip)$/i.test(text) || PROTOCOLS.has(text.toLowerCase()) || (/^\d+$/.test(text) && Number(text) < 256);
  return isKnown ? undefined : 'must be a protocol name such as "tcp", "udp" or "icmp", or a number below 256';
}

/** The protocol's number, or `undefined` for any protocol. */
export function protocolNumber({ protocol, ethertype }: Match): number | undefined {
  if (!protocol) return undefined;
  const number = /^\d+$/.test(protocol) ? Number(protocol) : PROTOCOLS.get(protocol.toLowerCase());
  return number === ICMP && ethertype === "IPv6" ? IPV6_ICMP : number;
}

export function isIcmp(rule: Match): boolean {
  return [ICMP, IPV6_ICMP].includes(protocolNumber(rule) ?? 0);
}

/** Whether two rules match the same protocol, ports and remote addresses, however each is written. */
export function isSameMatch(a: Match, b: Match): boolean {
  return meaning(a) === meaning(b);
}

/** Whether Neutron would take one rule for a duplicate of the other. */
export function isSameRule(a: Rule, b: Rule): boolean {
  const others = ["security_group_id", "direction", "remote_group_id", "remote_address_group_id"] as const;
  return others.every((field) => (a[field] || null) === (b[field] || null)) && isSameMatch(a, b);
}

function meaning(rule: Match): string {
  const [min, max] = [rule.port_range_min || 0, rule.port_range_max || 0];
  const ports = min === 1 && max === 65535 ? [0, 0] : [min, max];
  const remote = normalCidr(rule.remote_ip_prefix ?? "");
  return JSON.stringify([rule.ethertype, protocolNumber(rule), ports, remote.endsWith("/0") ? "" : remote]);
}
