import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

export type IpVersion = 4 | 6;

export interface Address {
  readonly version: IpVersion;
  readonly value: bigint;
}

export interface Range {
  readonly first: bigint;
  readonly last: bigint;
}

export interface Cidr extends Range {
  readonly version: IpVersion;
  readonly prefixLength: number;
}

export const ADDRESS_BITS: Readonly<Record<IpVersion, number>> = { 4: 32, 6: 128 };

export function isAddress(text: string): boolean {
  // ipaddr.js alone would also take octal, hexadecimal and shortened IPv4 forms, and zones.
  return isIP(text) !== 0 && !text.includes("%");
}

export function isCidr(text: string): boolean {
  const [, address = "", length] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  return isAddress(address) && Number(length) <= ADDRESS_BITS[parseAddress(address).version];
}

/** The text must satisfy `isAddress`. */
export function parseAddress(text: string): Address {
  const bytes = ipaddr.parse(text).toByteArray();
  return { version: bytes.length === 4 ? 4 : 6, value: BigInt(`0x${Buffer.from(bytes).toString("hex")}`) };
}

/** The text must satisfy `isCidr`. Host bits are dropped. */
export function parseCidr(text: string): Cidr {
  const [address = "", length] = text.split("/");
  return blockAround(parseAddress(address), Number(length));
}

export function blockAround({ version, value }: Address, prefixLength: number): Cidr {
  const size = 1n << BigInt(ADDRESS_BITS[version] - prefixLength);
  const first = value - (value % size);
  return { version, prefixLength, first, last: first + size - 1n };
}

export function formatAddress(version: IpVersion, value: bigint): string {
  const hex = value.toString(16).padStart(ADDRESS_BITS[version] / 4, "0");
  return ipaddr.fromByteArray([...Buffer.from(hex, "hex")]).toString();
}

export function formatCidr(cidr: Cidr): string {
  return `${formatAddress(cidr.version, cidr.first)}/${cidr.prefixLength}`;
}

export function contains(cidr: Cidr, address: Address): boolean {
  return cidr.version === address.version && cidr.first <= address.value && address.value <= cidr.last;
}

export function overlap(a: Range, b: Range): boolean {
  return a.first <= b.last && b.first <= a.last;
}

export function cidrsOverlap(a: Cidr, b: Cidr): boolean {
  return a.version === b.version && overlap(a, b);
}

/** The address that a host with this MAC address gives itself on a /64 (RFC 4291, appendix A). */
export function eui64(cidr: Cidr, macAddress: string): bigint {
  const mac = macAddress.replaceAll(":", "");
  return cidr.first + (BigInt(`0x${mac.slice(0, 6)}fffe${mac.slice(6)}`) ^ (1n << 57n));
}
