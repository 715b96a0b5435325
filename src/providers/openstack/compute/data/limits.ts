import { fromWire, int, string } from "../../../../sdk/index.ts";
import { isNotEmpty } from "../../checks.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";

const figure = (wire: string, description: string) => int(description).computed().wire(wire);

const schema = {
  id: string("`PROJECT_ID/REGION`.").computed(),
  project_id: string("The project's id. Only an administrator can name another's.").required().check(isNotEmpty),
  max_total_instances: figure("maxTotalInstances", "The most servers."),
  max_total_cores: figure("maxTotalCores", "The most processors of all servers."),
  max_total_ram_size: figure("maxTotalRAMSize", "The most MiB of memory of all servers."),
  max_total_keypairs: figure("maxTotalKeypairs", "The most key pairs of each user."),
  max_server_groups: figure("maxServerGroups", "The most server groups."),
  max_server_group_members: figure("maxServerGroupMembers", "The most servers in one group."),
  max_server_meta: figure("maxServerMeta", "The most metadata keys of one server."),
  max_image_meta: figure("maxImageMeta", "The most metadata keys of one image that Nova makes."),
  max_personality: figure("maxPersonality", "The most `personality` files of one server."),
  max_personality_size: figure("maxPersonalitySize", "The most bytes in one such file."),
  max_total_floating_ips: figure("maxTotalFloatingIps", "Nova's limit on floating IPs, which Neutron ignores."),
  max_security_groups: figure("maxSecurityGroups", "Nova's limit on security groups, which Neutron ignores."),
  max_security_group_rules: figure("maxSecurityGroupRules", "Nova's limit on their rules, which Neutron ignores."),
  total_instances_used: figure("totalInstancesUsed", "The number of servers."),
  total_cores_used: figure("totalCoresUsed", "Their processors."),
  total_ram_used: figure("totalRAMUsed", "Their memory in MiB."),
  total_server_groups_used: figure("totalServerGroupsUsed", "The number of server groups."),
  total_floating_ips_used: figure("totalFloatingIpsUsed", "Nova's count of floating IPs, without Neutron's."),
  total_security_groups_used: figure("totalSecurityGroupsUsed", "Nova's count of security groups, without Neutron's."),
};

export const limitsData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_limits_v2",
  description: "Reads a project's compute limits, and how much of them it uses. -1 is no limit.",
  schema,
  async read(cloud, { config: { project_id } }) {
    // Only an administrator may name a project, even the login's own.
    const query = project_id === (await cloud.identity()).project?.id ? {} : { tenant_id: project_id };
    const request = { method: "GET", path: ["limits"], query } as const;
    const { limits } = await cloud.call<{ limits: { absolute: object } }>("compute", request);
    return { ...fromWire(schema, limits.absolute), id: `${project_id}/${cloud.region}` };
  },
});
