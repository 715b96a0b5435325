import { ArgumentError, string } from "../../../sdk/index.ts";
import { address, isSameAddress } from "../addresses.ts";
import type { Cloud, Proof } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { ports } from "../networking/api.ts";
import { type InterfaceAttachment, interfaceAttachments, keyOnId, splitId } from "./api.ts";
import { isServerBusy } from "./server-state.ts";

export const interfaceAttach: OpenStackResource = openstackResource({
  type: "openstack_compute_interface_attach_v2",
  description: "Gives a server one more network interface. Its id is `SERVER_ID/PORT_ID`.",
  schema: {
    instance_id: string("The server.").required().replaces(),
    port_id: string("An existing port, which survives the detachment.").optional().computed().replaces(),
    network_id: string("A network on which Nova makes a port, and deletes it again.").optional().computed().replaces(),
    fixed_ip: address("The address of that port.").optional().computed().replaces(),
  },
  conflicts: [
    ["port_id", "network_id"],
    ["port_id", "fixed_ip"],
  ],

  validate({ fixed_ip, network_id, port_id }) {
    if (fixed_ip && !network_id && !port_id) throw new ArgumentError("fixed_ip", "fixed_ip needs network_id.");
  },

  async create(cloud, { values: { instance_id, port_id, network_id, fixed_ip }, save }) {
    try {
      save({ id: `${instance_id}/${await attachInterface(cloud, instance_id, { port_id, network_id, fixed_ip })}` });
    } catch (error) {
      const exists = port_id && isRefusal(error, 409) && (await cloud.find(ports, port_id))?.device_id === instance_id;
      throw exists ? collision("This attachment", `${instance_id}/${port_id}`) : error;
    }
  },

  async read(cloud, { state }) {
    const [instance_id, port_id] = splitId(state.id, "PORT_ID");
    const attachment = await cloud.find(interfaceAttachments(instance_id), port_id);
    if (!attachment) return null;
    const addresses = attachment.fixed_ips?.map((ip) => ip.ip_address);
    const fixed_ip = addresses?.find((ip) => isSameAddress(ip, state.fixed_ip)) ?? addresses?.[0] ?? null;
    return { instance_id, port_id, network_id: attachment.net_id, fixed_ip };
  },

  delete: (cloud, { state }) => detachInterface(cloud, ...splitId(state.id, "PORT_ID")),
});

interface Wanted {
  readonly port_id?: string | null;
  readonly network_id?: string | null;
  readonly fixed_ip?: string | null;
}

/** Resolves to the port's id. Nova answers once the interface is plugged in. */
export async function attachInterface(cloud: Cloud, serverId: string, wanted: Wanted): Promise<string> {
  const { port_id, network_id, fixed_ip } = wanted;
  const body = port_id
    ? { port_id }
    : { ...(network_id && { net_id: network_id }), ...(fixed_ip && { fixed_ips: [{ ip_address: fixed_ip }] }) };
  const options = { proof: await proofOf(cloud, serverId, wanted), importIdOf: (id: string) => `${serverId}/${id}` };
  const attach = (): Promise<InterfaceAttachment> => cloud.create(interfaceAttachments(serverId), body, options);
  return (await cloud.whileBusy(attach, isServerBusy)).port_id;
}

/** A port or an address can be attached only once. A network can be any number of times, so it proves nothing. */
async function proofOf(cloud: Cloud, serverId: string, wanted: Wanted): Promise<Proof<InterfaceAttachment>> {
  const { port_id, network_id, fixed_ip } = wanted;
  const attachments = interfaceAttachments(serverId);
  if (port_id) return keyOnId(attachments, port_id);

  const onNetwork = async (looking: Cloud): Promise<InterfaceAttachment[]> =>
    (await looking.list(attachments)).filter(({ net_id }) => !network_id || net_id === network_id);
  if (fixed_ip) {
    const holds = ({ fixed_ips }: InterfaceAttachment): boolean =>
      fixed_ips?.some(({ ip_address }) => isSameAddress(ip_address, fixed_ip)) ?? false;
    return { by: "key", around: onNetwork, holds };
  }
  const older = new Set((await onNetwork(cloud)).map((attachment) => attachment.port_id));
  return {
    by: "nothing",
    candidates: async (looking) => (await onNetwork(looking)).filter((attachment) => !older.has(attachment.port_id)),
  };
}

/** Nova answers at once, so this waits until the port has left the server. */
export async function detachInterface(cloud: Cloud, serverId: string, portId: string): Promise<void> {
  const isAttached = async (): Promise<boolean> => (await cloud.find(ports, portId))?.device_id === serverId;
  if (!(await isAttached())) return;
  await cloud.whileBusy(() => cloud.remove(interfaceAttachments(serverId), portId), isServerBusy);
  await cloud.waitFor(`port ${portId} to be detached`, async () => ((await isAttached()) ? undefined : true));
}
