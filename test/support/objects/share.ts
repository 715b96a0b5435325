import { under } from "./under.ts";

export const share = {
  openstack_sharedfilesystem_share_access_v2: {
    ...under("share/share-access-rules"),
    importId: ({ share_id, id }) => `${share_id}/${id}`,
    async remove(api, { share_id, id }) {
      await api.post(`share/shares/${share_id}/action`, { deny_access: { access_id: id } });
      await api.until(`rule ${id} to go`, async () => !(await api.exists(`share/share-access-rules/${id}`)));
    },
  },
  openstack_sharedfilesystem_share_v2: under("share/shares"),
  openstack_sharedfilesystem_sharenetwork_v2: under("share/share-networks"),
  openstack_sharedfilesystem_securityservice_v2: under("share/security-services"),
};
