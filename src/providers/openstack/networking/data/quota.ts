import { computedOnly, fromWire, string } from "../../../../sdk/index.ts";
import { isNotEmpty } from "../../checks.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { quotas } from "../api.ts";
import { limits } from "../quota.ts";

export const quotaData: OpenStackDataSource = openstackDataSource({
  type: "openstack_networking_quota_v2",
  description: "Reads a project's networking quotas.",
  schema: {
    id: string("The project's id and the region, with a slash between them.").computed(),
    project_id: string("The project's id. Only an administrator can name another project.")
      .required()
      .check(isNotEmpty),
    ...computedOnly(limits),
  },
  read: async (cloud, { config: { project_id } }) => ({
    ...fromWire(limits, await cloud.get(quotas, project_id)),
    id: `${project_id}/${cloud.region}`,
  }),
});
