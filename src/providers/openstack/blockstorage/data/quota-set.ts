import { fromWire, map, string } from "../../../../sdk/index.ts";
import { isNotEmpty } from "../../checks.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { limitFields, quotaSets, typeLimitsOf } from "../quota-set.ts";

const schema = {
  id: string("`PROJECT_ID/REGION`.").computed().local(),
  project_id: string("The project's id. Only an administrator can name another's.").required().check(isNotEmpty),
  ...limitFields((field) => field.computed()),
  volume_type_quota: map(string(), "The limits of each volume type, under keys such as `gigabytes_ssd`.").computed(),
};

export const quotaSetData: OpenStackDataSource = openstackDataSource({
  type: "openstack_blockstorage_quotaset_v3",
  description: "Reads a project's block storage quotas.",
  schema,
  async read(cloud, { config: { project_id } }) {
    const quotas = await cloud.get(quotaSets, project_id);
    return {
      ...fromWire(schema, quotas),
      id: `${project_id}/${cloud.region}`,
      volume_type_quota: typeLimitsOf(quotas),
    };
  },
});
