import { under } from "./under.ts";

export const core = {
  openstack_networking_floatingip_associate_v2: {
    ...under("network/floatingips"),
    remove: (api, { id }) => api.put(`network/floatingips/${id}`, { floatingip: { port_id: null } }),
  },
  openstack_networking_floatingip_v2: under("network/floatingips"),
  openstack_compute_volume_attach_v2: {
    path: ({ instance_id, volume_id }) => `compute/servers/${instance_id}/os-volume_attachments/${volume_id}`,
  },
  openstack_compute_interface_attach_v2: {
    path: ({ instance_id, port_id }) => `compute/servers/${instance_id}/os-interface/${port_id}`,
  },
  openstack_compute_instance_v2: under("compute/servers"),
  openstack_compute_servergroup_v2: under("compute/os-server-groups"),
  openstack_compute_keypair_v2: {
    path: ({ id, user_id }) => `compute/os-keypairs/${encodeURIComponent(id)}?user_id=${user_id}`,
    importId: ({ id, user_id }) => (user_id ? `${user_id}/${id}` : id),
  },
  openstack_blockstorage_volume_v3: under("volume/volumes"),
  openstack_compute_instance_snapshot_v2: under("image/images"),
  openstack_images_image_v2: under("image/images"),
  openstack_networking_router_interface_v2: {
    ...under("network/ports"),
    remove: (api, { router_id, subnet_id }) =>
      api.put(`network/routers/${router_id}/remove_router_interface`, { subnet_id }),
  },
  openstack_networking_router_v2: under("network/routers"),
  openstack_networking_port_v2: under("network/ports"),
  openstack_networking_secgroup_rule_v2: under("network/security-group-rules"),
  openstack_networking_secgroup_v2: under("network/security-groups"),
  openstack_networking_subnet_v2: under("network/subnets"),
  openstack_networking_network_v2: under("network/networks"),
};
