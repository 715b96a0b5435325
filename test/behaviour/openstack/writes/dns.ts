const ZONE = { name: "example.test.", email: "dns@example.test" };

async function offer({ make, idOf }) {
  const zone_id = await idOf("dns_zone_v2", ZONE);
  const { id, key } = (await make("dns_transfer_request_v2", { zone_id })).state;
  return { zone_transfer_request_id: id, key };
}

export const entries = [
  { type: "dns_zone_v2", setUp: () => ({ config: ZONE, edits: [{ ttl: 60 }], objects: "dns/zones" }) },
  {
    type: "dns_recordset_v2",
    async setUp({ idOf }) {
      const zone_id = await idOf("dns_zone_v2", ZONE);
      return {
        config: { zone_id, name: "www.example.test.", type: "A", records: ["192.0.2.1"] },
        edits: [{ records: ["192.0.2.2"] }],
        objects: `dns/zones/${zone_id}/recordsets`,
      };
    },
  },
  {
    type: "dns_zone_share_v2",
    async setUp({ idOf }) {
      const zone_id = await idOf("dns_zone_v2", ZONE);
      return { config: { zone_id, target_project_id: "partner" }, objects: `dns/zones/${zone_id}/shares` };
    },
  },
  {
    type: "dns_transfer_request_v2",
    setUp: async ({ idOf }) => ({
      config: { zone_id: await idOf("dns_zone_v2", ZONE) },
      edits: [{ description: "Yours" }],
      objects: "dns/zones/tasks/transfer_requests",
    }),
  },
  { type: "dns_transfer_accept_v2", asAdmin: true, setUp: async (cloud) => ({ config: await offer(cloud) }) },
  {
    type: "dns_quota_v2",
    asAdmin: true,
    setUp: ({ api }) => ({ config: { project_id: api.projectId, zones: 4 }, edits: [{ zones: 5 }] }),
  },
];
