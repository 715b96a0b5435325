import { ApiError, type Cloud, type Query } from "../client/index.ts";
import { floatingIps, type Port, ports } from "./api.ts";

const MOST_HOLDERS_NAMED = 10;

/**
 * Repeats a removal while Neutron says that the object is in use, since what holds it may be on its way out.
 * If time runs out, the error names the holders, which Neutron's own does not.
 */
export async function whileInUse(
  cloud: Cloud,
  remove: () => Promise<unknown>,
  findHolders?: () => Promise<string[]> | undefined,
): Promise<void> {
  let holders: string[] = [];
  async function attempt(): Promise<void> {
    try {
      await remove();
    } catch (error) {
      // No request can be sent once time has run out, so each refusal is looked into at once.
      if (isInUse(error)) holders = (await findHolders?.()?.catch(() => undefined)) ?? holders;
      throw error;
    }
  }
  await cloud.whileBusy(attempt, isInUse).catch((error: Error) => {
    if (!isInUse(error) || holders.length === 0) throw error;
    const more = holders.length > MOST_HOLDERS_NAMED ? ` and ${holders.length - MOST_HOLDERS_NAMED} more` : "";
    throw new Error(`${error.message}\n\nIt is held by ${holders.slice(0, MOST_HOLDERS_NAMED).join(", ")}${more}.`);
  });
}

/** `IpAddressInUse` and `MacAddressInUse` are collisions, which no wait ends. */
function isInUse(error: unknown): boolean {
  return error instanceof ApiError && error.status === 409 && /(?<!Address)InUse/.test(error.type ?? "");
}

/** Describes the ports that keep a network, subnet or security group in use. Neutron removes DHCP's by itself. */
export async function describePorts(cloud: Cloud, query: Query, holds = (_: Port): boolean => true): Promise<string[]> {
  const found = await cloud.list(ports, { query });
  return found
    .filter((port) => holds(port) && !/^network:(dhcp|distributed)$/.test(port.device_owner ?? ""))
    .map(({ id, device_owner, device_id }) => `port ${id}${device_id ? ` (${device_owner} ${device_id})` : ""}`);
}

/** Describes the floating IPs that a router serves, which keep its gateway and interfaces in use. */
export async function describeFloatingIps(
  cloud: Cloud,
  router_id: string,
  holds = (_fixedIp: string): boolean => true,
): Promise<string[]> {
  const found = await cloud.list(floatingIps, { query: { router_id } });
  return found
    .filter(({ fixed_ip_address }) => holds(fixed_ip_address ?? ""))
    .map(({ id, floating_ip_address }) => `floating IP ${floating_ip_address} (${id})`);
}

/** The error for a delete that would cut off a holder that came after the plan. */
export function unseenHolder(holder: string): Error {
  return new Error(`It is now in use by ${holder}, which the plan did not show. Release it, or plan again.`);
}
