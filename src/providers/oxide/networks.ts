import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { type Check, type Draft, type Field, object, string } from "../../sdk/index.ts";

export type IpVersion = "v4" | "v6";

const EXAMPLES = { v4: '"10.0.0.0/24"', v6: '"fd00:1::/64"' };

/** Of an address or a network. */
export function versionOf(text: string): IpVersion {
  return text.includes(":") ? "v6" : "v4";
}

export function prefixLengthOf(network: string): number {
  return Number(network.split("/")[1]);
}

export function isIp(text: string): string | undefined {
  return isIP(text) && !text.includes("%") ? undefined : "must be an IP address";
}

export function isNetwork(version?: IpVersion): Check<string> {
  return (text) => {
    const [, host = "", length] = /^(.+)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
    const found = versionOf(host);
    const isValid = !isIp(host) && found === (version ?? found) && Number(length) <= (found === "v4" ? 32 : 128);
    return isValid ? undefined : `must be an IP${version ?? ""} network, such as ${EXAMPLES[version ?? "v4"]}`;
  };
}

/** One spelling for each address or network. Other text is returned as it is. */
export function normalIp(text: string): string {
  return text.replace(/^[^/]+/, (host) => (isIP(host) === 6 ? ipaddr.IPv6.parse(host).toRFC5952String() : host));
}

/** Whether the rack's address or network is the one that was asked for, if one was. */
export function isAsAsked(asked: string | null, actual: string): boolean {
  return asked === null || normalIp(asked) === normalIp(actual);
}

export function ipAddress(description: string): Field<string | null> {
  return string(description).check(isIp).comparedAs(normalIp);
}

export function network(description: string, version?: IpVersion): Field<string | null> {
  return string(description).check(isNetwork(version)).comparedAs(normalIp);
}

export function ipVersion(description: string): Field<string | null> {
  return string(description).oneOf("v4", "v6");
}

/** How the API is told which pool to take from. */
export function poolSelector(pool: string | null, version: string | null): object {
  return pool ? { type: "explicit", pool } : { type: "auto", ip_version: version || undefined };
}

/** Whether a planned argument, which only chose how to allocate, is at odds with what was allocated. */
export function contradicts<T>(planned: Draft<{ value: T }>["value"] | null, actual: T): boolean {
  return planned !== null && planned !== "" && planned !== actual;
}

export type Range = { first_address: string; last_address: string };

export const rangeEnds: { first_address: Field<string>; last_address: Field<string> } = {
  first_address: ipAddress("The first address.").required(),
  last_address: ipAddress("The last address, which is included.").required(),
};

export const range: Field<Range | null> = object(rangeEnds);

/** A text that is equal for equal ranges. */
export function rangeKey({ first_address, last_address }: Range): string {
  return `${normalIp(first_address)} to ${normalIp(last_address)}`;
}

export function areRanges(ranges: readonly Range[]): string | undefined {
  if (ranges.some(({ first_address, last_address }) => isIp(first_address) || isIp(last_address))) return undefined;
  // Equal in length within a version, so they sort as the addresses do.
  const place = (ip: string): string => versionOf(ip) + Buffer.from(ipaddr.parse(ip).toByteArray()).toString("hex");
  const spans = ranges
    .map((each) => ({ ...each, from: place(each.first_address), to: place(each.last_address) }))
    .sort((a, b) => (a.from < b.from ? -1 : 1));
  for (const [index, span] of spans.entries()) {
    const before = spans[index - 1];
    if (span.from.length !== span.to.length) return `cannot hold ${rangeKey(span)}, which mixes IP versions`;
    if (span.from > span.to) return `cannot hold ${rangeKey(span)}, which ends before it begins`;
    if (before && before.to >= span.from)
      return `cannot hold both ${rangeKey(before)} and ${rangeKey(span)}, which overlap`;
  }
  return undefined;
}
