// Sets of addresses, written as lists of prefixes.
import ipaddr from "ipaddr.js";
import { isCidr, isInCidr, normalCidr } from "../addresses.ts";

const EVERYTHING = ["0.0.0.0/0", "::/0"];

/** The fewest prefixes that hold the same addresses, in order: what Neutron stores. Other text is returned as it is. */
export function compact(prefixes: readonly string[]): string[] {
  return prefixes.some(isCidr) ? [...prefixes] : subtract(EVERYTHING, subtract(EVERYTHING, prefixes));
}

export function subtract(prefixes: readonly string[], removed: readonly string[]): string[] {
  return prefixes.map(normalCidr).flatMap((prefix) => {
    if (removed.some((hole) => covers(hole, prefix))) return [];
    const holes = removed.filter((hole) => covers(prefix, hole));
    return holes.length === 0 ? [prefix] : subtract(halvesOf(prefix), holes);
  });
}

function covers(outer: string, inner: string): boolean {
  const [address = "", length] = inner.split("/");
  return Number(outer.split("/")[1]) <= Number(length) && isInCidr(address, outer);
}

function halvesOf(prefix: string): string[] {
  const [first, length] = ipaddr.parseCIDR(prefix);
  const last = (first.kind() === "ipv6" ? ipaddr.IPv6 : ipaddr.IPv4).broadcastAddressFromCIDR(prefix);
  return [first, last].map((address) => `${address}/${length + 1}`);
}
