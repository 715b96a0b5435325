import { contains, formatAddress, parseAddress, parseCidr } from "../../core/ip.ts";
import { conflict, invalid } from "../api/errors.ts";
import type { Subnet } from "./tables.ts";

/**
 * The wanted address if the holder may have it, or else the pools' first free one. Nothing changes until the caller
 * enters it in `leases`; `promised` are addresses that it has chosen and not yet entered.
 */
export function chooseAddress(
  subnet: Subnet,
  holder: string,
  wanted?: string,
  promised: readonly string[] = [],
): string {
  const { ipam, name, leases } = subnet;
  if (!ipam) throw invalid(`The subnet ${name} is unmanaged, so it assigns no addresses.`);
  const taken = [ipam.gateway, ipam.dhcpServer, ...ipam.reserved, ...promised];
  const isFree = (address: string) => !taken.includes(address) && (leases.get(address) ?? holder) === holder;
  if (wanted !== undefined) {
    const block = parseCidr(`${ipam.network}/${ipam.prefixLength}`);
    const address = parseAddress(wanted);
    if (!contains(block, address) || [block.first, block.last].includes(address.value)) {
      throw invalid(`The address ${wanted} is not in the subnet ${name}.`);
    }
    if (!isFree(wanted)) throw conflict(`The address ${wanted} is already in use in the subnet ${name}.`);
    return wanted;
  }
  for (const pool of ipam.pools) {
    const last = parseAddress(pool.last).value;
    for (let value = parseAddress(pool.first).value; value <= last; value++) {
      const address = formatAddress(4, value);
      if (isFree(address)) return address;
    }
  }
  throw conflict(`The subnet ${name} has no free address.`);
}

export function releaseAddresses({ leases }: Subnet, holder: string): void {
  for (const [address, owner] of leases) if (owner === holder) leases.delete(address);
}
