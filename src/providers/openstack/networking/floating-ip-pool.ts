import { type Field, type Planning, type Reading, string } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type FloatingIp, networks } from "./api.ts";

// A floating IP's network, under its compute and its networking name alike.

export const pool: Field<string> = string("The name or id of the external network.").required().replaces().local();

type Pooled = { pool: Field<string>; address: Field<string | null> };

export function planPool({ config, prior, planned, memory, changes, warn }: Planning<Pooled>): void {
  // Another name for the same network, such as its new one, must not cost the address.
  if (prior && (memory.poolNames as unknown[] | undefined)?.includes(config.pool)) planned.pool = prior.pool;
  if (prior && changes("pool")) {
    warn(
      "The floating IP's address will be lost",
      `A change of pool gives up ${prior.address}. If the network is only being renamed, set pool to its id instead.`,
      "pool",
    );
  }
}

export async function readPool(cloud: Cloud, ip: FloatingIp, { state, memory }: Reading<Pooled>): Promise<string> {
  const name = (await cloud.find(networks, ip.floating_network_id))?.name;
  memory.poolNames = name ? [ip.floating_network_id, name] : [ip.floating_network_id];
  return state.pool || name || ip.floating_network_id;
}
