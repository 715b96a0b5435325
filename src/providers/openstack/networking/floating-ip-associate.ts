import { type Memory, string } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { onlyMatch, unlessGone } from "../errors.ts";
import { type FloatingIp, floatingIps } from "./api.ts";
import { encodeAssociation, onceRouted } from "./floating-ip.ts";
import { findServerAssociation, isServerAssociationId, withAddress } from "./floating-ip-server.ts";

export const floatingIpAssociate: OpenStackResource = openstackResource({
  type: "openstack_networking_floatingip_associate_v2",
  description: "Leads an existing floating IP to a port. Its id is that of the floating IP.",
  schema: {
    floating_ip: address("The public address.").required().replaces(),
    port_id: string("The port.").required(),
    fixed_ip: address("Which of the port's addresses it leads to.").optional().computed(),
  },
  derived: { fixed_ip: ["port_id"] },
  // A move cannot ask the cloud, so the retired type's id stands until the next read.
  movedFrom: { openstack_compute_floatingip_associate_v2: (state) => state },

  async create(cloud, { values, save, warn }) {
    save({ id: await leadToPort(cloud, values, warn) });
  },

  async read(cloud, { state, memory }) {
    const ip = await findAssociated(cloud, state.id, memory);
    if (!ip || ip.port_id === null) return null;
    return { id: ip.id, floating_ip: ip.floating_ip_address, port_id: ip.port_id, fixed_ip: ip.fixed_ip_address };
  },

  async update(cloud, { prior, values, save, warn }) {
    if (isServerAssociationId(prior.id)) save({ id: await leadToPort(cloud, values, warn) });
    else await associate(cloud, prior.id, values);
  },

  async delete(cloud, { state, memory }) {
    // If it leads elsewhere by now, this association is gone, and the new one is somebody else's.
    const ip = await findAssociated(cloud, state.id, memory);
    if (ip && (isServerAssociationId(state.id) || ip.port_id === state.port_id)) await dissociate(cloud, ip);
  },
});

function findAssociated(cloud: Cloud, id: string, memory: Memory): Promise<FloatingIp | undefined> {
  return isServerAssociationId(id) ? findServerAssociation(cloud, id, memory) : cloud.find(floatingIps, id);
}

/** Associates the floating IP that has this address, and resolves to its id. */
export async function leadToPort(
  cloud: Cloud,
  wanted: { floating_ip: string; port_id: string; fixed_ip: string | null },
  warn: (summary: string, detail: string) => void,
): Promise<string> {
  const found = await withAddress(cloud, wanted.floating_ip);
  const { id, port_id } = onlyMatch(found, floatingIps.noun, `the address ${wanted.floating_ip}`);
  await associate(cloud, id, wanted);
  if (port_id && port_id !== wanted.port_id) {
    warn("Floating IP moved", `${wanted.floating_ip} led to port ${port_id}, and now leads to ${wanted.port_id}.`);
  }
  return id;
}

export function dissociate(cloud: Cloud, { id }: FloatingIp): Promise<void> {
  return cloud.update(floatingIps, id, { port_id: null }).catch(unlessGone);
}

function associate(cloud: Cloud, id: string, to: { port_id: string; fixed_ip: string | null }): Promise<void> {
  return onceRouted(cloud, () => cloud.update(floatingIps, id, encodeAssociation(to)));
}
