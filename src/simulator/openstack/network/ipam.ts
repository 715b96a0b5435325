import { type Cidr, formatAddress, parseAddress, type Range } from "../../core/ip.ts";
import type { AllocationPool, FixedIp, Subnet } from "./model.ts";

export function poolRange({ start, end }: AllocationPool): Range {
  return { first: parseAddress(start).value, last: parseAddress(end).value };
}

/** The addresses of a block that a host may have. */
export function hostRange({ version, first, last }: Cidr): Range {
  if (last - first < 2n) return { first, last };
  return { first: first + 1n, last: version === 4 ? last - 1n : last };
}

/** Whether hosts make up their own addresses from their MAC addresses. */
export function isAutoAddressed(subnet: Pick<Subnet, "ipv6_address_mode" | "ipv6_ra_mode">): boolean {
  return [subnet.ipv6_address_mode, subnet.ipv6_ra_mode].some(
    (mode) => mode === "slaac" || mode === "dhcpv6-stateless",
  );
}

/** Which port holds each address. */
export class Ipam {
  readonly #holders = new Map<string, string>();
  readonly #lastGiven = new WeakMap<Subnet, bigint>();

  holderOf(ip: FixedIp): string | undefined {
    return this.#holders.get(keyOf(ip));
  }

  /** Gives the port its new addresses in place of the old ones. */
  assign(portId: string, before: readonly FixedIp[], after: readonly FixedIp[]): void {
    for (const ip of before) this.#holders.delete(keyOf(ip));
    for (const ip of after) this.#holders.set(keyOf(ip), portId);
  }

  /**
   * An address of the subnet's pools that is neither held nor among `claimed`. The search goes on from the last
   * one, so that, as on a real cloud, nobody can count on getting a released address back.
   */
  findFree(subnet: Subnet, claimed: readonly FixedIp[]): FixedIp | undefined {
    const pools = subnet.allocation_pools.map(poolRange);
    const resume = (this.#lastGiven.get(subnet) ?? -1n) + 1n;
    const ahead = pools.map(({ first, last }) => ({ first: first > resume ? first : resume, last }));
    for (const { first, last } of [...ahead, ...pools]) {
      for (let value = first; value <= last; value++) {
        const ip = { subnet_id: subnet.id, ip_address: formatAddress(subnet.ip_version, value) };
        if (this.holderOf(ip) || claimed.some((other) => keyOf(other) === keyOf(ip))) continue;
        this.#lastGiven.set(subnet, value);
        return ip;
      }
    }
    return undefined;
  }
}

function keyOf(ip: FixedIp): string {
  return `${ip.subnet_id} ${ip.ip_address}`;
}
