import { computedOnly, fromWire, string } from "../../../../sdk/index.ts";
import { isNotEmpty } from "../../checks.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { quotaSetsOf } from "../../quotas/limits.ts";
import { limits } from "../quota-set.ts";

const schema = {
  id: string("`PROJECT_ID/REGION`.").computed(),
  project_id: string("The project's id. Only an administrator can name another's.").required().check(isNotEmpty),
  ...computedOnly(limits),
};

export const quotaSetData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_quotaset_v2",
  description: "Reads a project's compute quotas.",
  schema,
  async read(cloud, { config: { project_id } }) {
    const quotas = await cloud.get(quotaSetsOf("compute"), project_id);
    return { ...fromWire(limits, quotas), id: `${project_id}/${cloud.region}` };
  },
});
