import { buildInventory } from "../../src/inventory/inventory.ts";
import { parseState } from "../../src/inventory/state.ts";

/** A resource in state. `address` is `[data.]TYPE.NAME`. */
export function resource(address: string, attributes: object, instance = {}) {
  const [name, type, data] = address.split(".").reverse();
  return { mode: data ?? "managed", type, name, instances: [{ attributes, ...instance }] };
}

export const stateOf = (...resources: object[]) => JSON.stringify({ version: 4, resources });

/** An OpenStack server with the id `id-N` and the address `10.0.0.N`. */
export function server(n: number, name: string, more = {}, label = "node") {
  const network = [{ fixed_ip_v4: `10.0.0.${n}`, port: `port-${n}` }];
  return resource(`openstack_compute_instance_v2.${label}`, { id: `id-${n}`, name, network, ...more });
}

export const floatingIp = (address: string, port_id: string) =>
  resource("openstack_networking_floatingip_v2.it", { address, port_id });

/** A bastion, `gate`, and `db` behind it. */
export const CLUSTER = [
  server(1, "gate", { all_metadata: { groups: "bastion", ssh_user: "jump" } }),
  floatingIp("203.0.113.1", "port-1"),
  server(2, "db", { all_metadata: { ssh_user: "debian" } }),
];

/** The hosts by name, and the notes. */
export function inventoryIn(text: string) {
  const { hosts, notes } = buildInventory(parseState(text, "The state"));
  return { hosts: Object.fromEntries(hosts.map((host) => [host.name, host])), notes };
}

export const inventoryOf = (...resources: object[]) => inventoryIn(stateOf(...resources));
