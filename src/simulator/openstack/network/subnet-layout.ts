/** The rules that a subnet's own fields must obey. */
import { type Cidr, contains, formatAddress, overlap, parseAddress, parseCidr } from "../../core/ip.ts";
import { badRequest, conflict } from "../api/errors.ts";
import { invalidInput } from "./errors.ts";
import { hostRange, isAutoAddressed, poolRange } from "./ipam.ts";
import type { AllocationPool, Subnet } from "./model.ts";

const MAX_NAMESERVERS = 5;
const MAX_HOST_ROUTES = 20;

export function defaultGateway(cidr: Cidr): string {
  return formatAddress(cidr.version, cidr.version === 6 ? cidr.first : hostRange(cidr).first);
}

/** Every host address but the gateway's. */
export function defaultPools(cidr: Cidr, gatewayIp: string | null): AllocationPool[] {
  const hosts = hostRange(cidr);
  const gateway = gatewayIp === null ? undefined : parseAddress(gatewayIp);
  const ranges =
    gateway && contains({ ...cidr, ...hosts }, gateway)
      ? [
          { first: hosts.first, last: gateway.value - 1n },
          { first: gateway.value + 1n, last: hosts.last },
        ]
      : [hosts];
  return ranges
    .filter(({ first, last }) => first <= last)
    .map(({ first, last }) => ({ start: formatAddress(cidr.version, first), end: formatAddress(cidr.version, last) }));
}

export function checkSubnet(subnet: Subnet): void {
  const cidr = parseCidr(subnet.cidr);
  if (cidr.prefixLength === 0) throw invalidInput("0 is not allowed as CIDR prefix length");
  if (subnet.enable_dhcp && cidr.last - cidr.first < 3n) {
    throw invalidInput("Subnet has a prefix length that is incompatible with DHCP service enabled");
  }
  if (subnet.dns_nameservers.length > MAX_NAMESERVERS) {
    throw badRequest(
      `Unable to complete operation for ${subnet.id}. The number of DNS nameservers exceeds the limit ${MAX_NAMESERVERS}.`,
      "DNSNameServersExhausted",
    );
  }
  if (subnet.host_routes.length > MAX_HOST_ROUTES) {
    throw badRequest(
      `Unable to complete operation for ${subnet.id}. The number of host routes exceeds the limit ${MAX_HOST_ROUTES}.`,
      "HostRoutesExhausted",
    );
  }
  for (const { destination, nexthop } of subnet.host_routes) {
    checkVersion(cidr, "nexthop", nexthop);
    checkVersion(cidr, "destination", destination);
  }
  checkGateway(subnet, cidr);
  checkIpv6Modes(subnet, cidr);
  checkPools(subnet, cidr);
}

function checkVersion({ version }: Cidr, name: string, text: string): void {
  if (text.includes(":") !== (version === 6))
    throw invalidInput(`${name} '${text}' does not match the ip_version '${version}'`);
}

/** A gateway may lie outside the subnet, but not on its network or broadcast address. */
function checkGateway({ gateway_ip }: Subnet, cidr: Cidr): void {
  if (gateway_ip === null) return;
  checkVersion(cidr, "gateway_ip", gateway_ip);
  const gateway = parseAddress(gateway_ip);
  if (cidr.version === 4 && contains(cidr, gateway) && !contains({ ...cidr, ...hostRange(cidr) }, gateway)) {
    throw invalidInput("Gateway is not valid on subnet");
  }
}

function checkIpv6Modes(subnet: Subnet, cidr: Cidr): void {
  const { ipv6_ra_mode: advertised, ipv6_address_mode: addressed } = subnet;
  if (!advertised && !addressed) return;
  if (cidr.version === 4)
    throw invalidInput(`${advertised ? "ipv6_ra_mode" : "ipv6_address_mode"} is not valid when ip_version is 4`);
  if (!subnet.enable_dhcp)
    throw invalidInput("ipv6_ra_mode or ipv6_address_mode cannot be set when enable_dhcp is set to False");
  if (advertised && addressed && advertised !== addressed) {
    throw invalidInput(
      `ipv6_ra_mode set to '${advertised}' with ipv6_address_mode set to '${addressed}' is not valid. ` +
        "If both attributes are set, they must be the same value",
    );
  }
  if (isAutoAddressed(subnet) && cidr.prefixLength !== 64) {
    throw invalidInput(
      `Invalid CIDR ${subnet.cidr} for IPv6 address mode. ` +
        "OpenStack uses the EUI-64 address format, which requires the prefix to be /64",
    );
  }
}

function checkPools(subnet: Subnet, cidr: Cidr): void {
  const hosts = { ...cidr, ...hostRange(cidr) };
  const spell = ({ start, end }: AllocationPool): string => `${start}-${end}`;
  const pools = subnet.allocation_pools.map((pool) => ({ ...pool, ...poolRange(pool) }));
  for (const [position, pool] of pools.entries()) {
    const ends = [parseAddress(pool.start), parseAddress(pool.end)];
    if (pool.first > pool.last || ends.some((end) => end.version !== cidr.version)) {
      throw badRequest(`The allocation pool ${spell(pool)} is not valid.`, "InvalidAllocationPool");
    }
    if (!ends.every((end) => contains(hosts, end))) {
      throw badRequest(
        `The allocation pool ${spell(pool)} spans beyond the subnet cidr ${subnet.cidr}.`,
        "OutOfBoundsAllocationPool",
      );
    }
    const earlier = pools.slice(0, position).find((other) => overlap(other, pool));
    if (earlier) {
      throw conflict(
        `Found overlapping allocation pools: ${spell(earlier)} ${spell(pool)} for subnet ${subnet.cidr}.`,
        "OverlappingAllocationPools",
      );
    }
    if (subnet.gateway_ip && contains({ ...cidr, ...pool }, parseAddress(subnet.gateway_ip))) {
      throw conflict(
        `Gateway ip ${subnet.gateway_ip} conflicts with allocation pool ${spell(pool)}.`,
        "GatewayConflictWithAllocationPools",
      );
    }
  }
}
