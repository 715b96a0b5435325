import { under } from "./under.ts";

export const dns = {
  openstack_dns_transfer_accept_v2: {
    ...under("dns/zones/tasks/transfer_accepts"),
    remove: (api, { zone_transfer_request_id: id }) => api.remove(`dns/zones/tasks/transfer_requests/${id}`),
  },
  openstack_dns_transfer_request_v2: under("dns/zones/tasks/transfer_requests"),
  openstack_dns_recordset_v2: { path: ({ id }) => `dns/zones/${id.replace("/", "/recordsets/")}` },
  openstack_dns_zone_share_v2: {
    path: ({ zone_id, id }) => `dns/zones/${zone_id}/shares/${id}`,
    importId: ({ zone_id, id }) => `${zone_id}/${id}`,
  },
  openstack_dns_zone_v2: under("dns/zones"),
  openstack_dns_quota_v2: { path: ({ project_id }) => `dns/quotas/${project_id}` },
};
