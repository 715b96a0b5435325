import { isIPv4 } from "node:net";
import { ArgumentError, bool, string } from "../../../sdk/index.ts";
import { address, isSameAddress } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { servers } from "../compute/api.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { ports } from "../networking/api.ts";
import { dissociate, leadToPort } from "../networking/floating-ip-associate.ts";
import {
  addressesIn,
  findServerAssociation,
  parseServerAssociation,
  type ServerAssociation,
  serverAssociationId,
} from "../networking/floating-ip-server.ts";
import { retired } from "./retired.ts";

export const floatingIpAssociate: OpenStackResource = openstackResource({
  ...retired(
    "openstack_compute_floatingip_associate_v2",
    "openstack_networking_floatingip_associate_v2",
    "That takes the server's port_id in place of instance_id.",
  ),
  description: "Leads an existing floating IP to a server. Its id is `FLOATING_IP/SERVER_ID/FIXED_IP`.",
  schema: {
    floating_ip: address("The public address.").required().replaces(),
    instance_id: string("The server.").required().replaces(),
    fixed_ip: string("Which of the server's addresses it leads to. Its first IPv4 address unless set.")
      .optional()
      .replaces(),
    wait_until_associated: bool("Whether to wait until Nova lists it among the server's addresses.")
      .optional()
      .unreadable(),
  },

  async create(cloud, { values, memory, save, warn }) {
    const wanted = { ...values, fixed_ip: values.fixed_ip ?? "" };
    const target = await chooseAddress(cloud, wanted);
    memory.floatingIpId = await leadToPort(cloud, { floating_ip: wanted.floating_ip, ...target }, warn);
    save({ id: serverAssociationId(wanted) });
    if (!values.wait_until_associated) return;
    await cloud.waitFor(`Nova to list ${wanted.floating_ip} for the server`, async () => {
      const listed = await addressesOf(cloud, wanted.instance_id);
      return listed.find((text) => isSameAddress(text, wanted.floating_ip));
    });
  },

  read: async (cloud, { state, memory }) =>
    (await findServerAssociation(cloud, state.id, memory)) ? parseServerAssociation(state.id) : null,

  async delete(cloud, { state, memory }) {
    const ip = await findServerAssociation(cloud, state.id, memory);
    if (ip) await dissociate(cloud, ip);
  },

  import: (id) => ({ id: serverAssociationId(parseServerAssociation(id)) }),
});

/** Neutron lists ports in no useful order, so "first" is by Nova's. */
async function chooseAddress(
  cloud: Cloud,
  { instance_id, fixed_ip }: ServerAssociation,
): Promise<{ port_id: string; fixed_ip: string }> {
  const [listed, attached] = await Promise.all([
    addressesOf(cloud, instance_id),
    cloud.list(ports, { query: { device_id: instance_id } }),
  ]);
  const candidates = attached
    .filter((port) => port.device_id === instance_id)
    .flatMap((port) => (port.fixed_ips ?? []).map(({ ip_address }) => ({ port_id: port.id, fixed_ip: ip_address })))
    .filter((candidate) => isIPv4(candidate.fixed_ip));
  const order = fixed_ip ? [fixed_ip] : [...listed, ...candidates.map((candidate) => candidate.fixed_ip)];
  const [chosen] = order.flatMap((text) => candidates.filter((candidate) => candidate.fixed_ip === text));
  if (chosen) return chosen;
  if (candidates.length === 0) throw new ArgumentError("instance_id", `Server ${instance_id} has no IPv4 address.`);
  const offered = candidates.map((candidate) => candidate.fixed_ip).join(", ");
  throw new ArgumentError(
    "fixed_ip",
    `${fixed_ip} is not among the IPv4 addresses of server ${instance_id}: ${offered}.`,
  );
}

async function addressesOf(cloud: Cloud, serverId: string): Promise<string[]> {
  return addressesIn(await cloud.get(servers, serverId));
}
