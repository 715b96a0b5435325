import { isIP } from "node:net";
import type { Memory } from "../../../sdk/index.ts";
import { isSameAddress } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { type Server, servers } from "../compute/api.ts";
import { type FloatingIp, floatingIps, ports } from "./api.ts";
import { withUnlisted } from "./find.ts";

// Nova knew an association by the address and the server, where Neutron has the floating IP's id and a port.

export interface ServerAssociation {
  readonly floating_ip: string;
  readonly instance_id: string;
  /** "" for any of the server's addresses. */
  readonly fixed_ip: string;
}

export function isServerAssociationId(id: string): boolean {
  return id.includes("/");
}

export function parseServerAssociation(id: string): ServerAssociation {
  const [floating_ip = "", instance_id, fixed_ip = "", ...rest] = id.split("/");
  if (!isIP(floating_ip) || !instance_id || (fixed_ip && !isIP(fixed_ip)) || rest.length > 0) {
    throw new Error(
      `The id must have the form FLOATING_IP/SERVER_ID/FIXED_IP, where FIXED_IP may be empty; it is ${JSON.stringify(id)}.`,
    );
  }
  return { floating_ip, instance_id, fixed_ip };
}

export function serverAssociationId({ floating_ip, instance_id, fixed_ip }: ServerAssociation): string {
  return `${floating_ip}/${instance_id}/${fixed_ip}`;
}

/** Only a list can find an address. `memory` keeps the id that it gave, so that a later list cannot hide the floating IP. */
export async function withAddress(cloud: Cloud, address: string, memory: Memory = {}): Promise<FloatingIp[]> {
  const listed = await cloud.list(floatingIps, { query: { floating_ip_address: address } });
  const known = typeof memory.floatingIpId === "string" ? [memory.floatingIpId] : [];
  const found = (await withUnlisted(cloud, floatingIps, listed, known)).filter((ip) =>
    isSameAddress(ip.floating_ip_address, address),
  );
  if (found[0]) memory.floatingIpId = found[0].id;
  return found;
}

/** The server, or other device, that a floating IP leads to. "" for none. */
export async function deviceOf(cloud: Cloud, { port_id }: FloatingIp): Promise<string> {
  return (port_id && (await cloud.find(ports, port_id))?.device_id) || "";
}

/** The floating IP, if it still leads where the id says. */
export async function findServerAssociation(cloud: Cloud, id: string, memory: Memory): Promise<FloatingIp | undefined> {
  const { floating_ip, instance_id, fixed_ip } = parseServerAssociation(id);
  const found = await withAddress(cloud, floating_ip, memory);
  // Inherited state has no id to read, so Nova is the only other witness.
  if (!memory.floatingIpId && addressesIn(await cloud.find(servers, instance_id)).includes(floating_ip)) {
    throw new Error(
      `Neutron does not list ${floating_ip}, but Nova still shows it on server ${instance_id}. Try again.`,
    );
  }
  for (const ip of found) {
    if (fixed_ip && !isSameAddress(ip.fixed_ip_address, fixed_ip)) continue;
    if ((await deviceOf(cloud, ip)) === instance_id) return ip;
  }
  return undefined;
}

/** The fixed and floating addresses that Nova shows, in its order. */
export function addressesIn(server: Server | undefined): string[] {
  return Object.values(server?.addresses ?? {}).flatMap((entries) => entries.map(({ addr }) => addr ?? ""));
}
