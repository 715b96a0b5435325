import { bool, string, toWire } from "../../../sdk/index.ts";
import type { Cloud, Kind } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { type SecurityGroup, type SecurityGroupRule, securityGroupRules, securityGroups } from "./api.ts";
import { description, tagged, tenant_id } from "./fields.ts";
import { findByNameOrId } from "./find.ts";
import { describePorts } from "./in-use.ts";
import { createObject, neutronResource } from "./neutron.ts";

const schema = {
  name: string("A name, which need not be unique.").required(),
  description: description.computed(),
  stateful: bool("Whether replies to allowed traffic are allowed too.").optional().computed(),
  delete_default_rules: bool("Whether to delete the rules that Neutron gives a new group, which allow all egress.")
    .optional()
    .replaces()
    .unreadable()
    .local(),
  tenant_id,
  ...tagged,
};

/** Neutron checks its policy for each rule that it shows, which makes a read of a large group many times slower. */
const withoutRules: Kind<SecurityGroup> = {
  ...securityGroups,
  fields: ["id", "name", "description", "stateful", "tenant_id", "project_id", "tags"],
};

export const securityGroup: OpenStackResource = neutronResource({
  type: "openstack_networking_secgroup_v2",
  description: "A set of firewall rules for ports. Each rule is an `openstack_networking_secgroup_rule_v2`.",
  kind: withoutRules,
  schema,
  // The retired type's inline rules stay in Neutron. They only leave state.
  movedFrom: { openstack_compute_secgroup_v2: (state) => state },

  async create(cloud, creation) {
    const { values } = creation;
    const group = await createGroup(cloud, creation, toWire(schema, values));
    if (!values.delete_default_rules) return;
    for (const rule of await rulesOf(cloud, group)) await cloud.remove(securityGroupRules, rule.id);
  },

  findHolders: describeMembers,
});

export function createGroup(
  cloud: Cloud,
  creation: Parameters<typeof createObject>[2],
  body: object,
): Promise<SecurityGroup> {
  return createObject(cloud, securityGroups, creation, body).catch(async (error: unknown) => {
    if (!isRefusal(error, 409) || error.type !== "SecurityGroupDefaultAlreadyExists") throw error;
    const existing = await findByNameOrId(cloud, securityGroups, "default");
    throw collision("The project's default security group", existing.id);
  });
}

export async function rulesOf(cloud: Cloud, group: SecurityGroup): Promise<readonly SecurityGroupRule[]> {
  if (group.security_group_rules) return group.security_group_rules;
  const found = await cloud.list(securityGroupRules, { query: { security_group_id: group.id } });
  return found.filter((rule) => rule.security_group_id === group.id);
}

export function describeMembers(cloud: Cloud, { id }: { readonly id: string }): Promise<string[]> {
  return describePorts(cloud, { security_groups: id }, (port) => port.security_groups?.includes(id) ?? false);
}
