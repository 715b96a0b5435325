import { string } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { onlyMatch, unlessGone } from "../errors.ts";
import { floatingIps } from "./api.ts";
import { encodeAssociation, onceRouted } from "./floating-ip.ts";

export const floatingIpAssociate: OpenStackResource = openstackResource({
  type: "openstack_networking_floatingip_associate_v2",
  description: "Leads an existing floating IP to a port. Its id is that of the floating IP.",
  schema: {
    floating_ip: address("The public address.").required().replaces(),
    port_id: string("The port.").required(),
    fixed_ip: address("Which of the port's addresses it leads to.").optional().computed(),
  },
  derived: { fixed_ip: ["port_id"] },

  async create(cloud, { values, save, warn }) {
    const found = await cloud.list(floatingIps, { query: { floating_ip_address: values.floating_ip } });
    const { id, port_id } = onlyMatch(found, floatingIps.noun, `the address ${values.floating_ip}`);
    await associate(cloud, id, values);
    save({ id });
    if (port_id && port_id !== values.port_id) {
      warn("Floating IP moved", `${values.floating_ip} led to port ${port_id}, and now leads to ${values.port_id}.`);
    }
  },

  async read(cloud, { state }) {
    const ip = await cloud.find(floatingIps, state.id);
    if (!ip || ip.port_id === null) return null;
    return { floating_ip: ip.floating_ip_address, port_id: ip.port_id, fixed_ip: ip.fixed_ip_address };
  },

  update: (cloud, { prior, values }) => associate(cloud, prior.id, values),

  async delete(cloud, { state }) {
    // If it leads elsewhere by now, this association is gone, and the new one is somebody else's.
    const ip = await cloud.find(floatingIps, state.id);
    if (ip?.port_id === state.port_id) await cloud.update(floatingIps, state.id, { port_id: null }).catch(unlessGone);
  },
});

function associate(cloud: Cloud, id: string, to: { port_id: string; fixed_ip: string | null }): Promise<void> {
  return onceRouted(cloud, () => cloud.update(floatingIps, id, encodeAssociation(to)));
}
