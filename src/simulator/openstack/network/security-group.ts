import { conflict } from "../api/errors.ts";
import { fixedUuid } from "../api/values.ts";
import { computed, editable } from "./attributes.ts";
import * as check from "./checks.ts";
import { standardFields } from "./collection.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { SecurityGroup } from "./model.ts";
import { OPEN_RULE, ruleView } from "./security-group-rule.ts";
import type { Neutron } from "./state.ts";

const DEFAULT = "default";

export const securityGroups: Resource = defineKind({
  singular: "security_group",
  plural: "security_groups",
  extension: "security-group",
  attributes: {
    name: editable(check.text),
    stateful: editable(check.boolean, { extension: "stateful-security-group" }),
    shared: computed(),
    security_group_rules: computed(),
  },
  collection: (neutron) => neutron.securityGroups,
  beforeList: ({ neutron, caller }) => void defaultSecurityGroup(neutron, caller.projectId),
  create({ neutron }, { name = "", stateful = true }, standard) {
    checkName(name);
    const { project_id } = standard;
    defaultSecurityGroup(neutron, project_id);
    neutron.checkQuota(project_id, "security_group_rule", neutron.rules.count("project_id", project_id), 2);
    return addGroup(neutron, { ...standard, name, stateful });
  },
  update({ neutron }, group, input) {
    if (group.name === DEFAULT && input.name !== undefined) {
      throw conflict("Updating default security group not allowed.", "SecurityGroupCannotUpdateDefault");
    }
    checkName(input.name);
    if ((input.stateful ?? group.stateful) !== group.stateful) checkUnused(neutron, group);
    return input;
  },
  remove({ neutron, caller }, group) {
    checkUnused(neutron, group);
    if (group.name === DEFAULT && !caller.isAdmin) {
      throw conflict("Insufficient rights for removing default security group.", "SecurityGroupCannotRemoveDefault");
    }
    for (const field of ["security_group_id", "remote_group_id"] as const) {
      for (const rule of neutron.rules.where(field, group.id)) neutron.rules.delete(rule);
    }
  },
  view: ({ neutron, caller }, group) => ({
    shared: neutron.rbac.allows(group, caller.projectId),
    security_group_rules: neutron.rules
      .where("security_group_id", group.id)
      .map((rule) => ({ ...rule, tenant_id: rule.project_id, ...ruleView(rule) })),
  }),
});

/** The project's `default` group, which is made when it is first needed. */
export function defaultSecurityGroup(neutron: Neutron, projectId: string): SecurityGroup {
  const id = fixedUuid(neutron.region.name, "default security group", projectId);
  return (
    neutron.securityGroups.get(id) ??
    addGroup(neutron, {
      ...standardFields(projectId, id),
      name: DEFAULT,
      description: "Default security group",
      stateful: true,
    })
  );
}

/** Every group lets everything out, and the default one also lets its own members in. */
function addGroup(neutron: Neutron, group: SecurityGroup): SecurityGroup {
  const isDefault = group.name === DEFAULT;
  for (const direction of isDefault ? ["egress", "ingress"] : ["egress"]) {
    for (const ethertype of ["IPv4", "IPv6"]) {
      neutron.rules.add({
        ...standardFields(group.project_id),
        ...OPEN_RULE,
        description: null,
        security_group_id: group.id,
        direction,
        ethertype,
        remote_group_id: direction === "ingress" ? group.id : null,
        belongs_to_default_sg: isDefault,
      });
    }
  }
  return neutron.securityGroups.add(group);
}

function checkName(name: string | undefined): void {
  if (name?.toLowerCase() === DEFAULT)
    throw conflict("Default security group already exists.", "SecurityGroupDefaultAlreadyExists");
}

function checkUnused(neutron: Neutron, { id }: SecurityGroup): void {
  if (neutron.ports.all().some((port) => port.security_groups.includes(id))) {
    throw conflict(`Security Group ${id} in use.`, "SecurityGroupInUse");
  }
}
