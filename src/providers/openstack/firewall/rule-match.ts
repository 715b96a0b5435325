// The packets that a rule applies to.
import { ArgumentError, type Draft, type Field, int, string, toWire, type Values } from "../../../sdk/index.ts";
import { isAddressOrCidr } from "../addresses.ts";
import { blanksAsNull } from "./fields.ts";

type Text = Field<string | null>;

export type MatchSchema = {
  protocol: Text;
  ip_version: Field<number>;
  source_ip_address: Text;
  destination_ip_address: Text;
  source_port: Text;
  destination_port: Text;
};

const ADDRESSES = ["source_ip_address", "destination_ip_address"] as const;
const PORTS = ["source_port", "destination_port"] as const;

/** One of some words, in upper or lower case. */
function word(description: string, ...words: string[]): Text {
  const choices = words.map((choice) => `"${choice}"`).join(", ");
  return string(`${description}: ${words.map((choice) => `\`${choice}\``).join(", ")}.`)
    .check((text) => (words.includes(text.toLowerCase()) ? undefined : `must be one of ${choices}`))
    .comparedAs((text) => text.toLowerCase());
}

export const protocol: Text = word("The protocol", "any", "tcp", "udp", "icmp").local();
export const action: Text = word("What to do with a packet that matches", "allow", "deny", "reject");

function isPortRange(text: string): string | undefined {
  const [, first = "0", last = first] = /^(\d+)(?::(\d+))?$/.exec(text) ?? [];
  const isValid = Number(first) >= 1 && Number(first) <= Number(last) && Number(last) <= 65535;
  return isValid ? undefined : 'must be a port from 1 to 65535, or a rising range such as "8000:8080"';
}

/** Neutron returns "80:80" as "80". */
export function normalPortRange(text: string): string {
  return [...new Set(text.split(":").map(Number))].join(":");
}

function address(end: string): Text {
  return string(`The ${end} address or network. Any, unless set.`).optional().check(isAddressOrCidr);
}

function port(end: string): Text {
  return string(`The ${end} port, or a range such as \`8000:8080\`. Only for TCP and UDP.`)
    .optional()
    .check(isPortRange)
    .comparedAs(normalPortRange);
}

export const match: MatchSchema = {
  protocol: protocol.default("any"),
  ip_version: int("The address family.").default(4).oneOf(4, 6),
  source_ip_address: address("source"),
  destination_ip_address: address("destination"),
  source_port: port("source"),
  destination_port: port("destination"),
};

export function validateMatch(config: Draft<Values<MatchSchema>>): void {
  const protocol = config.protocol || "any";
  const version = config.ip_version || 4;
  for (const name of PORTS) {
    if (
      typeof config[name] === "string" &&
      config[name] &&
      typeof protocol === "string" &&
      !/^(tcp|udp)$/i.test(protocol)
    ) {
      throw new ArgumentError(name, `${name} needs the protocol "tcp" or "udp", not "${protocol}".`);
    }
  }
  for (const name of ADDRESSES) {
    const text = config[name];
    if (typeof text === "string" && text && typeof version === "number" && text.includes(":") !== (version === 6)) {
      throw new ArgumentError(name, `${name} is not an IPv${version} address. Set ip_version to match.`);
    }
  }
}

/** Always the whole match: v1 checks the fields of an update against each other, not against the stored rule. */
export function encodeMatch(values: Values<MatchSchema>): Record<string, unknown> {
  const protocol = values.protocol?.toLowerCase();
  const body = toWire(match, values, new Set(Object.keys(match)));
  return { ...blanksAsNull(body, [...ADDRESSES, ...PORTS]), protocol: protocol === "any" ? null : protocol };
}

export function decodeProtocol(protocol: string | null | undefined): string | undefined {
  return protocol === null ? "any" : protocol;
}
