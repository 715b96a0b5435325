import { fromWire, int, list, map, object, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, id } from "../../search.ts";
import { serverGroups } from "../api.ts";
import { decodePolicy } from "../server-group.ts";

const schema = {
  id,
  name: string("The name.").required(),
  policies: list(string(), "Its policy.").computed(),
  rules: list(object({ max_server_per_host: int("How many members may share a host.").computed() }), "Its rules.")
    .computed()
    .local(),
  members: list(string(), "The ids of its servers.").computed(),
  metadata: map(string(), "A field that Nova leaves empty.").computed(),
  project_id: string("The owning project.").computed(),
  user_id: string("The user who made it.").computed(),
};

export const serverGroupData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_servergroup_v2",
  description: "Finds one server group by its name.",
  schema,
  async read(cloud, { config }) {
    const named = (await cloud.list(serverGroups)).filter(({ name }) => name === config.name);
    const group = onlyMatch(named, serverGroups.noun, criteriaOf(config));
    return { ...fromWire(schema, group), ...decodePolicy(group) };
  },
});
