import { under } from "./under.ts";

const GROUPS = "volumes/config/volume-groups";

/** Attachments have no path of their own, and go with their group. */
export const nutanixStorage = {
  nutanix_associate_category_to_volume_group_v2: {
    path: ({ ext_id }) => `${GROUPS}/${ext_id}/category-associations`,
    importId: ({ ext_id, categories }) => `${ext_id}/${categories.map((category) => category.ext_id)}`,
    remove: (api, { ext_id, categories }) =>
      api.post(`${GROUPS}/${ext_id}/$actions/disassociate-category`, {
        categories: categories.map((category) => ({ extId: category.ext_id })),
      }),
  },
  nutanix_volume_group_vm_v2: {
    path: ({ volume_group_ext_id }) => `${GROUPS}/${volume_group_ext_id}/vm-attachments`,
    importId: ({ volume_group_ext_id, vm_ext_id }) => `${volume_group_ext_id}/${vm_ext_id}`,
    async remove(api, { volume_group_ext_id, vm_ext_id: extId }) {
      if (!(await api.exists(`vmm/ahv/config/vms/${extId}`))) return;
      await api.post(`${GROUPS}/${volume_group_ext_id}/$actions/detach-vm`, { extId });
    },
  },
  nutanix_volume_group_iscsi_client_v2: {
    ...under("volumes/config/iscsi-clients"),
    importId: ({ vg_ext_id, id }) => `${vg_ext_id}/${id}`,
    remove: (api, { vg_ext_id, id }) => api.post(`${GROUPS}/${vg_ext_id}/$actions/detach-iscsi-client`, { extId: id }),
  },
  nutanix_volume_group_disk_v2: {
    path: ({ volume_group_ext_id, id }) => `${GROUPS}/${volume_group_ext_id}/disks/${id}`,
    importId: ({ volume_group_ext_id, id }) => `${volume_group_ext_id}/${id}`,
  },
  nutanix_volume_group_v2: under(GROUPS),
  nutanix_image: under("v3/images"),
  nutanix_images_v2: under("vmm/content/images"),
};
