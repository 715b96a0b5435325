import type { Values } from "../../../../sdk/index.ts";
import { isSameAddress, normalMac } from "../../addresses.ts";
import type { Cloud } from "../../client/index.ts";
import { collision, isRefusal } from "../../errors.ts";
import { ports } from "../api.ts";
import type { PortSchema } from "./schema.ts";

const TAKEN = ["IpAddressAlreadyAllocated", "IpAddressInUse", "MacAddressInUse"];

/** Turns the refusal of an address into an error that names the port that has it, if we can see that port. */
export async function nameCollision(cloud: Cloud, values: Values<PortSchema>, error: unknown): Promise<unknown> {
  if (!isRefusal(error, 409) || !TAKEN.includes(error.type ?? "")) return error;
  const { network_id, mac_address, fixed_ip } = values;
  for (const port of await cloud.list(ports, { query: { network_id } })) {
    const ip = port.fixed_ips?.find(({ ip_address }) =>
      fixed_ip.some((own) => isSameAddress(own.ip_address, ip_address)),
    );
    const taken = ip?.ip_address ?? (mac_address && normalMac(mac_address) === port.mac_address && mac_address);
    const user = port.device_id ? `, used by ${port.device_owner} ${port.device_id},` : "";
    if (taken) return collision(`A port with the address ${taken}${user}`, port.id);
  }
  return error;
}
