import { string } from "../../../sdk/index.ts";
import { isSameAddress } from "../addresses.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { floatingIps, networks } from "../networking/api.ts";
import { findByNameOrId } from "../networking/find.ts";
import { planPool, pool, readPool } from "../networking/floating-ip-pool.ts";
import { deviceOf } from "../networking/floating-ip-server.ts";
import { unseenHolder } from "../networking/in-use.ts";
import { createObject } from "../networking/neutron.ts";
import { retired } from "./retired.ts";

export const floatingIp: OpenStackResource = openstackResource({
  ...retired("openstack_compute_floatingip_v2", "openstack_networking_floatingip_v2"),
  description: "A public address from an external network.",
  schema: {
    pool,
    address: string("The public address.").computed(),
    fixed_ip: string("The address that it leads to.").computed(),
    instance_id: string("The server that it leads to.").computed(),
  },

  plan: planPool,

  async create(cloud, creation) {
    const floating_network_id = (await findByNameOrId(cloud, networks, creation.values.pool)).id;
    await createObject(cloud, floatingIps, creation, { floating_network_id });
  },

  async read(cloud, reading) {
    const ip = await cloud.find(floatingIps, reading.state.id);
    if (!ip) return null;
    const [pool, instance_id] = await Promise.all([readPool(cloud, ip, reading), deviceOf(cloud, ip)]);
    return { pool, instance_id, address: ip.floating_ip_address, fixed_ip: ip.fixed_ip_address };
  },

  async delete(cloud, { state }) {
    const ip = await cloud.find(floatingIps, state.id);
    if (!ip) return;
    if (ip.port_id) {
      // The server may have gone in the same apply, and left its port behind.
      const device = await deviceOf(cloud, ip);
      const wasSeen = isSameAddress(ip.fixed_ip_address, state.fixed_ip) && (!device || device === state.instance_id);
      if (!wasSeen) throw unseenHolder(`port ${ip.port_id}`);
    }
    await cloud.remove(floatingIps, state.id);
  },
});
