// IP addresses and networks: their checks, and the blocks in which v4 nests them.
import { BlockList, isIP, SocketAddress } from "node:net";
import { type Check, type Field, int, string } from "../../../sdk/index.ts";
import { count, many, one } from "../wire.ts";

export type Family = 4 | 6;

const BITS = { 4: 32, 6: 128 } as const;

/** An empty text stands for no address, as it does with the incumbent. */
export function isAddress(family: Family): Check<string> {
  return (text) => (text === "" || isIP(text) === family ? undefined : `must be an IPv${family} address`);
}

export function isPrefixLength(family: Family): Check<number> {
  return (length) => (length >= 0 && length <= BITS[family] ? undefined : `must be from 0 to ${BITS[family]}`);
}

export function canonical(address: string): string {
  return isIP(address) === 6 ? new SocketAddress({ address, family: "ipv6" }).address : address;
}

/** False only if all three are known and well formed, and the network does not hold the address. */
export function mayHold(network: unknown, length: unknown, address: unknown): boolean {
  if (typeof network !== "string" || typeof address !== "string" || typeof length !== "number") return true;
  const family = isIP(network) as Family | 0;
  if (family === 0 || isIP(address) !== family || isPrefixLength(family)(length)) return true;
  const range = new BlockList();
  range.addSubnet(network, length, `ipv${family}`);
  return range.check(address, `ipv${family}`);
}

export type Ip = { value: string; prefix_length: number | null };
export type Address = { ipv4: Ip[]; ipv6: Ip[] };
export type Network = { ip: Ip[]; prefix_length: number };

export function ipValue(family: Family): Field<string> {
  return string("The address.").required().check(isAddress(family)).comparedAs(canonical);
}

export function prefixLength(family: Family): Field<number> {
  return int("The length of the network's prefix.").required().check(isPrefixLength(family));
}

export function ip(family: Family, description: string): Field<Ip[]> {
  return one(description, {
    value: ipValue(family),
    prefix_length: count("The length of its prefix.")
      .check(isPrefixLength(family))
      // The full length is the default, which Prism may leave out.
      .comparedAs((length) => (length === BITS[family] ? 0 : length)),
  });
}

export function network(family: Family, description: string): Field<Network[]> {
  return one(description, { ip: ip(family, "The network's first address."), prefix_length: prefixLength(family) });
}

export const families: Record<keyof Address, Field<Ip[]>> = {
  ipv4: ip(4, "An IPv4 address."),
  ipv6: ip(6, "An IPv6 address."),
};

export function address(description: string): Field<Address[]> {
  return one(description, families);
}

export function addresses(description: string): Field<Address[]> {
  return many(description, families);
}

/** For `comparedAs`, where Prism need not keep the order that it was given. */
export function sortedBy<T>(key: (element: T) => unknown): (list: T[]) => T[] {
  return (list) => list.toSorted((a, b) => String(key(a)).localeCompare(String(key(b))));
}
