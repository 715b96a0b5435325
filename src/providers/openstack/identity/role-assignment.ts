import { bool, string, type Values } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { requireOneOf } from "./fields.ts";
import { linkResource } from "./link.ts";

const part = (description: string) => string(description).optional().replaces();

const schema = {
  role_id: string("The role.").required().replaces().check(isNotEmpty),
  user_id: part("The user who gets it."),
  group_id: part("The group that gets it, in place of a user."),
  project_id: part("The project."),
  domain_id: part("The domain, in place of a project."),
};

type Assignment = Values<typeof schema>;

const ID_FORM = "The id must be DOMAIN_ID/PROJECT_ID/GROUP_ID/USER_ID/ROLE_ID, with the unused parts left empty.";

export const roleAssignment: OpenStackResource = linkResource({
  type: "openstack_identity_role_assignment_v3",
  description: "Gives a user or a group a role on a project, on a domain or on the whole system.",
  noun: "role assignment",
  schema: {
    ...schema,
    system_scope: bool("Whether it is on the whole system, in place of a project or a domain.").optional().replaces(),
  },
  validate(config) {
    requireOneOf(config, "user_id", "group_id");
    requireOneOf(config, "project_id", "domain_id", "system_scope");
  },
  pathOf: (values) => [...(values.system_scope ? ["system"] : targetOf(values)), ...grantOf(values)],
  idOf,
  import(id) {
    const parts = partsOf(id);
    return parts.project_id || parts.domain_id ? parts : { ...parts, system_scope: true };
  },
});

export const inheritedRoleAssignment: OpenStackResource = linkResource({
  type: "openstack_identity_inherit_role_assignment_v3",
  description: "Gives a user or a group a role on every project below a project or a domain, but not on that itself.",
  noun: "inherited role assignment",
  schema,
  validate(config) {
    requireOneOf(config, "user_id", "group_id");
    requireOneOf(config, "project_id", "domain_id");
  },
  pathOf: (values) => ["OS-INHERIT", ...targetOf(values), ...grantOf(values), "inherited_to_projects"],
  idOf,
  import(id) {
    const parts = partsOf(id);
    if (!parts.project_id && !parts.domain_id) throw new Error(ID_FORM);
    return parts;
  },
});

function targetOf({ project_id, domain_id }: Assignment): string[] {
  return project_id ? ["projects", project_id] : ["domains", domain_id ?? ""];
}

function grantOf({ user_id, group_id, role_id }: Assignment): string[] {
  return [...(user_id ? ["users", user_id] : ["groups", group_id ?? ""]), "roles", role_id];
}

function idOf({ domain_id, project_id, group_id, user_id, role_id }: Assignment): string {
  return [domain_id, project_id, group_id, user_id, role_id].join("/");
}

function partsOf(id: string): Assignment {
  const [domain_id = "", project_id = "", group_id = "", user_id = "", role_id, ...rest] = id.split("/");
  if (!role_id || rest.length > 0 || (domain_id && project_id) || !group_id === !user_id) throw new Error(ID_FORM);
  return { domain_id, project_id, group_id, user_id, role_id };
}
