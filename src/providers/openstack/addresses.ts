import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { type Field, string } from "../../sdk/index.ts";

/** A field that holds an IP address, in any of its spellings. */
export function address(description = ""): Field<string | null> {
  return string(description).check(isAddress).comparedAs(normalAddress);
}

/** A field that holds a MAC address, in any of its spellings. */
export function macAddress(description = ""): Field<string | null> {
  return string(description).check(isMac).comparedAs(normalMac);
}

function isAddress(text: string): string | undefined {
  return isIP(text) ? undefined : "must be an IP address";
}

export function isCidr(text: string): string | undefined {
  const [address = "", length = "", ...rest] = text.split("/");
  const longest = isIP(address) === 4 ? 32 : 128;
  const isValid = isIP(address) && /^\d{1,3}$/.test(length) && Number(length) <= longest && rest.length === 0;
  return isValid ? undefined : 'must be a network in CIDR form, such as "10.0.0.0/24" or "fd00::/64"';
}

export function isAddressOrCidr(text: string): string | undefined {
  return isAddress(text) && isCidr(text) && 'must be an IP address, or a network such as "10.0.0.0/24"';
}

/** One spelling for each address. Other text is returned as it is. */
export function normalAddress(text: string): string {
  return isIP(text) === 6 ? ipaddr.IPv6.parse(text).toRFC5952String() : text;
}

/** One spelling for each network: host bits are cleared, and a bare address is a network of one. */
export function normalCidr(text: string): string {
  if (isIP(text)) return `${normalAddress(text)}/${isIP(text) === 4 ? 32 : 128}`;
  if (isCidr(text)) return text;
  const [, length] = ipaddr.parseCIDR(text);
  const family = text.includes(":") ? ipaddr.IPv6 : ipaddr.IPv4;
  return `${normalAddress(family.networkAddressFromCIDR(text).toString())}/${length}`;
}

export function isSameAddress(a: string | null | undefined, b: string | null | undefined): boolean {
  return normalAddress(a ?? "") === normalAddress(b ?? "");
}

export function isInCidr(address: string, cidr: string): boolean {
  if (!isIP(address) || isCidr(cidr) || address.includes(":") !== cidr.includes(":")) return false;
  return ipaddr.parse(address).match(ipaddr.parseCIDR(cidr));
}

/** The gateway that Neutron gives a new subnet. */
export function defaultGateway(cidr: string): string {
  const [network = ""] = normalCidr(cidr).split("/");
  return network.includes(":") ? network : network.replace(/\d+$/, (last) => String(Number(last) + 1));
}

/** The allocation pools that Neutron gives a new subnet: every host's address but the gateway's. */
export function defaultPools(cidr: string, gateway: string | null | undefined): { start: string; end: string }[] {
  if (isCidr(cidr)) return [];
  const isV6 = cidr.includes(":");
  const family = isV6 ? ipaddr.IPv6 : ipaddr.IPv4;
  const toNumber = (ip: ipaddr.IPv4 | ipaddr.IPv6): bigint =>
    BigInt(`0x${Buffer.from(ip.toByteArray()).toString("hex")}`);
  const toText = (number: bigint): string =>
    ipaddr.fromByteArray([...Buffer.from(number.toString(16).padStart(isV6 ? 32 : 8, "0"), "hex")]).toString();

  const first = toNumber(family.networkAddressFromCIDR(cidr)) + 1n;
  const last = toNumber(family.broadcastAddressFromCIDR(cidr)) - (isV6 ? 0n : 1n);
  const gap = gateway && isInCidr(gateway, cidr) ? toNumber(ipaddr.parse(gateway)) : first - 1n;
  const ranges = [
    [first, gap - 1n],
    [gap + 1n, last],
  ] as const;
  return ranges
    .filter(([start, end]) => start <= end)
    .map(([start, end]) => ({ start: toText(start), end: toText(end) }));
}

function isMac(text: string): string | undefined {
  return /^[\da-f]{2}([:-][\da-f]{2}){5}$/i.test(text)
    ? undefined
    : 'must be a MAC address, such as "fa:16:3e:00:00:01"';
}

export function normalMac(text: string): string {
  return text.toLowerCase().replaceAll("-", ":");
}
