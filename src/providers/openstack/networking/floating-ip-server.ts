import { isIP } from "node:net";
import { isSameAddress } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { type FloatingIp, floatingIps, ports } from "./api.ts";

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

export async function withAddress(cloud: Cloud, address: string): Promise<FloatingIp[]> {
  const found = await cloud.list(floatingIps, { query: { floating_ip_address: address } });
  return found.filter((ip) => isSameAddress(ip.floating_ip_address, address));
}

/** The server, or other device, that a floating IP leads to. "" for none. */
export async function deviceOf(cloud: Cloud, { port_id }: FloatingIp): Promise<string> {
  return (port_id && (await cloud.find(ports, port_id))?.device_id) || "";
}

/** The floating IP, if it still leads where the id says. Only a list can find an address. */
export async function findServerAssociation(cloud: Cloud, id: string): Promise<FloatingIp | undefined> {
  const { floating_ip, instance_id, fixed_ip } = parseServerAssociation(id);
  for (const ip of await withAddress(cloud, floating_ip)) {
    if (fixed_ip && !isSameAddress(ip.fixed_ip_address, fixed_ip)) continue;
    if ((await deviceOf(cloud, ip)) === instance_id) return ip;
  }
  return undefined;
}
