import {
  ArgumentError,
  blockSet,
  bool,
  type Draft,
  type Field,
  int,
  string,
  UNKNOWN,
  type Values,
} from "../../../sdk/index.ts";
import { isAddressOrCidr, normalCidr } from "../addresses.ts";
import { between } from "../checks.ts";
import type { SecurityGroupRule } from "../networking/api.ts";
import { isIcmp, isProtocol, protocolNumber } from "../networking/rule-meaning.ts";

// Nova's way of writing an ingress rule, to and from Neutron's.

const fields = {
  id: string("The rule's id in Neutron.").computed(),
  ip_protocol: string("`tcp`, `udp`, `icmp`, or another protocol's name or number.")
    .required()
    .check((text) => (text === "" ? undefined : isProtocol(text)))
    .comparedAs((text) => text.toLowerCase()),
  from_port: int("The lowest port, or the ICMP type. -1 is any type.").required().check(between(-1, 65535)),
  to_port: int("The highest port, or the ICMP code. -1 is any code.").required().check(between(-1, 65535)),
  cidr: string("The network that the traffic comes from.").optional().check(isAddressOrCidr).comparedAs(normalCidr),
  from_group_id: string("The group that IPv4 traffic comes from.").optional(),
  self: bool("Whether IPv4 traffic comes from this group.").default(false),
};
export type InlineRule = Values<typeof fields>;

export const rule: Field<InlineRule[]> = blockSet(
  "All of the group's ingress rules. With no block, they are left as they are.",
  fields,
)
  .computed()
  .local();

const TCP_AND_UDP = [6, 17];

function hasPorts(protocol: string | null | undefined): boolean {
  return TCP_AND_UDP.includes(protocolNumber({ protocol }) ?? 0);
}

export function validateRule(draft: Draft<InlineRule>): void {
  const { ip_protocol: protocol, from_port: from, to_port: to } = draft;
  const sources = [draft.cidr, draft.from_group_id, draft.self];
  const given = sources.filter((source) => source && source !== UNKNOWN);
  if (given.length > 1 || (given.length === 0 && !sources.includes(UNKNOWN))) {
    throw new ArgumentError("rule", "Each rule needs exactly one of cidr, from_group_id and self = true.");
  }
  if (protocol === UNKNOWN || from === UNKNOWN || to === UNKNOWN) return;
  const complaint = portComplaint(protocol, from, to);
  if (complaint) throw new ArgumentError("rule", `The ${protocol} rule from ${from} to ${to} ${complaint}.`);
}

function portComplaint(protocol: string, from: number, to: number): string | undefined {
  if (isIcmp({ protocol })) {
    if (from > 255 || to > 255) return "needs an ICMP type and code of at most 255";
    return from === -1 && to !== -1 ? "has an ICMP code without a type" : undefined;
  }
  if (from <= 0 && to <= 0 && !hasPorts(protocol)) return undefined;
  if (protocolNumber({ protocol }) === undefined) return "has ports without a protocol";
  return from >= 1 && from <= to ? undefined : "needs ports from 1 to 65535, the lower one first";
}

export function encodeRule(groupId: string, inline: InlineRule): Omit<SecurityGroupRule, "id"> {
  const protocol = inline.ip_protocol.toLowerCase();
  // ICMP type 0 is the echo reply, but there is no port 0.
  const bound = (port: number): number | null => (port < (isIcmp({ protocol }) ? 0 : 1) ? null : port);
  return {
    security_group_id: groupId,
    direction: "ingress",
    ethertype: inline.cidr?.includes(":") ? "IPv6" : "IPv4",
    protocol: protocolNumber({ protocol }) === undefined ? null : protocol,
    port_range_min: bound(inline.from_port),
    port_range_max: bound(inline.to_port),
    remote_ip_prefix: inline.cidr || null,
    remote_group_id: inline.self ? groupId : inline.from_group_id || null,
  };
}

export function decodeRule(groupId: string, found: SecurityGroupRule): InlineRule {
  const { id, protocol, remote_group_id, remote_ip_prefix } = found;
  const anyPort = protocol ? -1 : 0;
  const [lowest, highest] = hasPorts(protocol) ? [1, 65535] : [anyPort, anyPort];
  const anywhere = found.ethertype === "IPv6" ? "::/0" : "0.0.0.0/0";
  const self = remote_group_id === groupId;
  return {
    id,
    ip_protocol: protocol ?? "",
    from_port: found.port_range_min ?? lowest,
    to_port: found.port_range_max ?? highest,
    cidr: remote_group_id ? "" : remote_ip_prefix || anywhere,
    from_group_id: self ? "" : (remote_group_id ?? ""),
    self,
  };
}

/** Whether a block can describe the rule. */
export function isExpressible({
  direction,
  ethertype,
  remote_group_id,
  remote_address_group_id,
}: SecurityGroupRule): boolean {
  return direction === "ingress" && !remote_address_group_id && !(remote_group_id && ethertype === "IPv6");
}

/** A text that is equal for blocks that allow the same traffic. */
export function meaningOf(groupId: string, inline: InlineRule): string {
  const encoded = encodeRule(groupId, inline);
  const { port_range_min: min, port_range_max: max, remote_group_id, remote_ip_prefix } = encoded;
  const ports = min === 1 && max === 65535 ? [null, null] : [min, max];
  return JSON.stringify([protocolNumber(encoded), ports, remote_group_id, normalCidr(remote_ip_prefix ?? "")]);
}
