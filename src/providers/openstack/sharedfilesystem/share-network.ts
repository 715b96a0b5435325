import { fromWire, int, set, string, toWire } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { securityServicesOf, shareNetworks, shares } from "./api.ts";
import { changeServices } from "./network-services.ts";

const schema = {
  name: string("A name, which need not be unique.").optional(),
  description: string("Free text.").optional(),
  neutron_net_id: string("The network. It can change until there is a share server.").required(),
  neutron_subnet_id: string("The subnet in which share servers get their addresses. The same holds.").required(),
  security_service_ids: set(string(), "Its security services, at most one of each type.").optional().local(),
  project_id: string("The project that owns it.").computed(),
  cidr: string("The subnet's range, once there is a share server.").computed(),
  ip_version: int("The subnet's address family, once there is a share server.").computed(),
  network_type: string("The network's type, such as `vlan`, once there is a share server.").computed(),
  segmentation_id: int("The network's VLAN or tunnel id, once there is a share server.").computed(),
};

export const shareNetwork: OpenStackResource = openstackResource({
  type: "openstack_sharedfilesystem_sharenetwork_v2",
  description: "The subnet on which Manila starts share servers for a project's shares.",
  schema,

  async create(cloud, { values, save }) {
    const { id } = await cloud.create(shareNetworks, toWire(schema, values));
    save({ id });
    if (values.security_service_ids?.length) await changeServices(cloud, id, [], values.security_service_ids);
  },

  async read(cloud, { state }) {
    const found = await cloud.find(shareNetworks, state.id);
    if (!found) return null;
    const services = await securityServicesOf(cloud, state.id);
    return { ...fromWire(schema, found), security_service_ids: services.map(({ id }) => id) };
  },

  async update(cloud, { prior, values, changed }) {
    await cloud.update(shareNetworks, prior.id, toWire(schema, values, changed));
    if (!changed.has("security_service_ids")) return;
    await changeServices(cloud, prior.id, prior.security_service_ids, values.security_service_ids);
  },

  async delete(cloud, { state }) {
    const remove = (): Promise<void> =>
      cloud.remove(shareNetworks, state.id).catch(async (error: unknown) => {
        if (isRefusal(error, 409)) await assertNoShares(cloud, state.id);
        throw error;
      });
    // A share whose deletion is deferred is hidden from its owner, but holds the network until it is gone.
    await cloud.whileBusy(remove, ({ status, reason }) => status === 409 && reason.includes("share(s)"));
  },
});

async function assertNoShares(cloud: Cloud, share_network_id: string): Promise<void> {
  const found = await cloud.list(shares, { query: { share_network_id } });
  const ids = found
    .filter((share) => share.share_network_id === share_network_id)
    .filter(({ status }) => status !== "deleting" && status !== "deferred_deleting")
    .map(({ id }) => id);
  if (ids.length > 0) throw new Error(`The share network has shares, which must be deleted first: ${ids.join(", ")}.`);
}
