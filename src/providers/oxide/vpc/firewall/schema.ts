import { type Field, int, map, object, set, string } from "../../../../sdk/index.ts";
import { description, isBetween, isName, output } from "../../fields.ts";
import { normalIp } from "../../networks.ts";
import { isEndpoint } from "../fields.ts";

const MOST_RULES = 1024;
const MOST_ENTRIES = 256;

type Host = { type: string; value: string };

export type ProtocolFilter = { type: string; icmp_type: number | null; icmp_code: string | null };

export type Rule = {
  name: string | null;
  description: string;
  action: string;
  direction: string;
  priority: number;
  status: string;
  targets: Host[];
  filters: { hosts: Host[] | null; ports: string[] | null; protocols: ProtocolFilter[] | null };
};

const host = object({
  type: string("What `value` is.").required().oneOf("instance", "ip", "ip_net", "subnet", "vpc"),
  value: string("An address, a network, or the name of an instance, subnet or VPC.").required().comparedAs(normalIp),
}).check(isEndpoint);

const protocol = object({
  type: string("The protocol.").required().oneOf("tcp", "udp", "icmp", "icmp6"),
  icmp_type: int("Only ICMP messages of this type.").optional().check(isBetween(0, 255)),
  icmp_code: span(0, 255, "Only this code of that type, or a range such as `1-3`.").optional(),
}).check(({ type, icmp_type, icmp_code }) => {
  if (icmp_type === null) return icmp_code === null ? undefined : "cannot have an icmp_code without an icmp_type";
  return type.startsWith("icmp") ? undefined : `cannot have an icmp_type with the type "${type}"`;
});

const rule = object({
  name: output("The rule's key."),
  description,
  action: string("What happens to matching traffic.").required().oneOf("allow", "deny"),
  direction: string("Which way the traffic goes, seen from the targets.").required().oneOf("inbound", "outbound"),
  priority: int("Rules with lower numbers come first.").required().check(isBetween(0, 65535)),
  status: string("Whether the rule is in force.").required().oneOf("enabled", "disabled"),
  targets: set(host, "The instances that it applies to.").required().atMost(MOST_ENTRIES),
  filters: object(
    {
      hosts: filter(host, "The other end of the traffic."),
      ports: filter(span(1, 65535), "Destination ports, or ranges such as `8000-8080`."),
      protocols: filter(protocol, "The protocols."),
    },
    "Traffic must match each filter that is set. `{}` matches all.",
  ).required(),
});

export const rules: Field<Record<string, Rule>> = map(rule, "All of the VPC's rules, by name.").required();

export function areRuleNames(names: readonly string[]): string | undefined {
  if (names.length > MOST_RULES) return `rules can hold at most ${MOST_RULES}, not ${names.length}.`;
  const bad = names.find(isName);
  return bad === undefined ? undefined : `The rule name ${JSON.stringify(bad)} ${isName(bad)}.`;
}

const hostOutput = object({ type: output("What `value` is."), value: output("An address, a network or a name.") });

export const rulesOutput: Field<Record<string, object> | null> = map(
  object({
    name: output("The rule's key."),
    description: output("Its description."),
    action: output("`allow` or `deny`."),
    direction: output("`inbound` or `outbound`."),
    priority: int("Rules with lower numbers come first.").computed(),
    status: output("`enabled` or `disabled`."),
    targets: set(hostOutput, "The instances that it applies to.").computed(),
    filters: object(
      {
        hosts: set(hostOutput, "The other end of the traffic.").computed(),
        ports: set(string(), "Destination ports and ranges.").computed(),
        protocols: set(
          object({
            type: output("The protocol."),
            icmp_type: int("The type of ICMP message.").computed(),
            icmp_code: output("The ICMP code or range."),
          }),
          "The protocols.",
        ).computed(),
      },
      "What traffic must match. A filter that is null matches all.",
    ).computed(),
  }),
  "The rules, by name.",
).computed();

function filter<T>(element: Field<T>, text: string): Field<NonNullable<T>[] | null> {
  return set(element, text)
    .optional()
    .atMost(MOST_ENTRIES)
    .check((entries) => (entries.length > 0 ? undefined : "cannot be empty: leave it out to match all traffic"));
}

/** A number or a range of them, as text. */
function span(least: number, most: number, text = ""): Field<string | null> {
  const endsOf = (value: string): [number, number] => {
    const [, first, last = first] = /^(\d{1,5})(?:-(\d{1,5}))?$/.exec(value) ?? [];
    return [Number(first), Number(last)];
  };
  return string(text)
    .check((value) => {
      const [first, last] = endsOf(value);
      const isValid = least <= first && first <= last && last <= most;
      return isValid ? undefined : `must be a number from ${least} to ${most}, or a rising range such as "1-3"`;
    })
    .comparedAs((value) => endsOf(value).join("-"));
}
