import { under } from "./under.ts";

/** An attachment to a host has no path of its own. */
const hostAttachment = {
  path: ({ volume_id }) => `volume/volumes/${volume_id}`,
  remove: (api, { id, volume_id }) =>
    api.post(`volume/volumes/${volume_id}/action`, { "os-detach": { attachment_id: id.split("/")[1] } }),
};

export const revived = {
  openstack_compute_floatingip_associate_v2: {
    path: ({ instance_id }) => `compute/servers/${instance_id}`,
    async remove(api, { floating_ip }) {
      const [{ id }] = await api.get(`network/floatingips?floating_ip_address=${floating_ip}`);
      await api.put(`network/floatingips/${id}`, { floatingip: { port_id: null } });
    },
  },
  openstack_compute_floatingip_v2: under("network/floatingips"),
  openstack_compute_secgroup_v2: under("network/security-groups"),
  openstack_blockstorage_volume_attach_v2: hostAttachment,
  openstack_blockstorage_volume_attach_v3: hostAttachment,
  openstack_blockstorage_volume_v1: under("volume/volumes"),
  openstack_blockstorage_volume_v2: under("volume/volumes"),
};
