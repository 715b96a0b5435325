import { under } from "./under.ts";

/** An entry in a list of its parent's, under `key`. */
function grant(path: (attributes) => string, key: string, remove: (api, attributes) => Promise<unknown>) {
  return {
    path,
    remove,
    exists: async (api, attributes) =>
      (await api.exists(path(attributes))) &&
      (await api.get(path(attributes))).some((entry) => entry[key] === attributes.id.split("/")[1]),
  };
}

const member = { path: ({ image_id, member_id }) => `image/images/${image_id}/members/${member_id}` };

/** What the core's servers, volumes and images, and load balancers, refer to. */
export const administration = {
  openstack_compute_flavor_access_v2: grant(
    ({ flavor_id }) => `compute/flavors/${flavor_id}/os-flavor-access`,
    "tenant_id",
    (api, { flavor_id, tenant_id: tenant }) =>
      api.post(`compute/flavors/${flavor_id}/action`, { removeTenantAccess: { tenant } }),
  ),
  openstack_compute_flavor_v2: under("compute/flavors"),
  openstack_compute_aggregate_v2: {
    ...under("compute/os-aggregates"),
    async remove(api, { id, hosts }) {
      for (const host of hosts ?? []) await api.post(`compute/os-aggregates/${id}/action`, { remove_host: { host } });
      await api.remove(`compute/os-aggregates/${id}`);
    },
  },
  openstack_compute_quotaset_v2: { path: ({ project_id }) => `compute/os-quota-sets/${project_id}` },

  openstack_blockstorage_qos_association_v3: grant(
    ({ qos_id }) => `volume/qos-specs/${qos_id}/associations`,
    "id",
    (api, { qos_id, volume_type_id }) =>
      api.get(`volume/qos-specs/${qos_id}/disassociate?vol_type_id=${volume_type_id}`),
  ),
  openstack_blockstorage_qos_v3: under("volume/qos-specs"),
  openstack_blockstorage_volume_type_access_v3: grant(
    ({ volume_type_id }) => `volume/types/${volume_type_id}/os-volume-type-access`,
    "project_id",
    (api, { volume_type_id, project_id: project }) =>
      api.post(`volume/types/${volume_type_id}/action`, { removeProjectAccess: { project } }),
  ),
  openstack_blockstorage_volume_type_v3: under("volume/types"),

  openstack_images_image_access_accept_v2: member,
  openstack_images_image_access_v2: member,

  openstack_lb_flavor_v2: under("lbaas/flavors"),
  openstack_lb_flavorprofile_v2: under("lbaas/flavorprofiles"),
  openstack_lb_quota_v2: { path: ({ project_id }) => `lbaas/quotas/${project_id}` },
};
