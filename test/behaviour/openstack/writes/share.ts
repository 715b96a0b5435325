import { subnet } from "../lost-replies-scenes.ts";

const SHARE = { name: "data", share_proto: "NFS", size: 2 };

export const entries = [
  {
    type: "sharedfilesystem_share_v2",
    setUp: () => ({
      config: { ...SHARE, description: "Data", metadata: { a: "1" } },
      edits: [{ name: "b", size: 3, metadata: { b: "2" } }, { size: 1 }],
      objects: "share/shares/detail",
    }),
  },
  {
    type: "sharedfilesystem_share_access_v2",
    async setUp({ idOf }) {
      const share_id = await idOf("sharedfilesystem_share_v2", SHARE);
      return {
        config: { share_id, access_type: "ip", access_to: "10.0.0.0/24", access_level: "rw" },
        edits: [{ access_level: "ro" }],
        objects: `share/share-access-rules?share_id=${share_id}`,
      };
    },
  },
  {
    type: "sharedfilesystem_sharenetwork_v2",
    async setUp(cloud) {
      const { network_id, subnet_id } = await subnet(cloud);
      const service = async (type: string) => [await cloud.idOf("sharedfilesystem_securityservice_v2", { type })];
      return {
        config: { neutron_net_id: network_id, neutron_subnet_id: subnet_id },
        // The second is a swap, and the third a removal and an addition.
        edits: [
          { name: "b", security_service_ids: await service("ldap") },
          { security_service_ids: await service("ldap") },
          { security_service_ids: await service("kerberos") },
        ],
        objects: "share/share-networks/detail",
      };
    },
  },
  {
    type: "sharedfilesystem_securityservice_v2",
    setUp: () => ({
      config: { type: "ldap", password: "first-secret" },
      edits: [{ name: "b", password: "second-secret" }],
      objects: "share/security-services/detail",
    }),
  },
];
