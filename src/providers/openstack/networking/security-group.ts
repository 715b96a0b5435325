import { bool, string, toWire } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { securityGroupRules, securityGroups } from "./api.ts";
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

export const securityGroup: OpenStackResource = neutronResource({
  type: "openstack_networking_secgroup_v2",
  description: "A set of firewall rules for ports. Each rule is an `openstack_networking_secgroup_rule_v2`.",
  kind: securityGroups,
  schema,

  async create(cloud, creation) {
    const { values } = creation;
    const group = await createObject(cloud, securityGroups, creation, toWire(schema, values)).catch(async (error) => {
      if (!isRefusal(error, 409) || error.type !== "SecurityGroupDefaultAlreadyExists") throw error;
      const existing = await findByNameOrId(cloud, securityGroups, "default");
      throw collision("The project's default security group", existing.id);
    });
    if (!values.delete_default_rules) return;
    const query = { security_group_id: group.id };
    const rules =
      group.security_group_rules ??
      (await cloud.list(securityGroupRules, { query })).filter((rule) => rule.security_group_id === group.id);
    for (const rule of rules) await cloud.remove(securityGroupRules, rule.id);
  },

  findHolders: (cloud, { id }) =>
    describePorts(cloud, { security_groups: id }, (port) => port.security_groups?.includes(id) ?? false),
});
