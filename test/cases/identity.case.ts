import { expect } from "vitest";
import type { Case } from "../support/case.ts";

/** Each step's configuration is this one, with other parts. */
const configuration = ({ team, user, group, role, service, endpoint, spare, limit, credential, more }) => `
resource "openstack_identity_project_v3" "domain" {
  name      = var.name
  is_domain = true
}
locals {
  domain = openstack_identity_project_v3.domain.id
}
resource "openstack_identity_project_v3" "department" {
  name      = "department"
  domain_id = local.domain
}
resource "openstack_identity_project_v3" "team" {
  domain_id = local.domain
  parent_id = openstack_identity_project_v3.department.id
  ${team}
}
resource "openstack_identity_user_v3" "ada" {
  domain_id = local.domain
  ${user}
}
resource "openstack_identity_group_v3" "staff" {
  domain_id = local.domain
  ${group}
}
resource "openstack_identity_role_v3" "global" {
  name = var.name
}
resource "openstack_identity_role_v3" "local" {
  domain_id = local.domain
  ${role}
}
resource "openstack_identity_user_membership_v3" "ada" {
  user_id  = openstack_identity_user_v3.ada.id
  group_id = openstack_identity_group_v3.staff.id
}
resource "openstack_identity_role_assignment_v3" "user" {
  user_id    = openstack_identity_user_v3.ada.id
  project_id = openstack_identity_project_v3.department.id
  role_id    = openstack_identity_role_v3.global.id
}
resource "openstack_identity_role_assignment_v3" "group" {
  group_id  = openstack_identity_group_v3.staff.id
  domain_id = local.domain
  role_id   = openstack_identity_role_v3.global.id
}
resource "openstack_identity_inherit_role_assignment_v3" "user" {
  user_id    = openstack_identity_user_v3.ada.id
  project_id = openstack_identity_project_v3.department.id
  role_id    = openstack_identity_role_v3.global.id
}
resource "openstack_identity_inherit_role_assignment_v3" "group" {
  group_id  = openstack_identity_group_v3.staff.id
  domain_id = local.domain
  role_id   = openstack_identity_role_v3.global.id
}
resource "openstack_identity_ec2_credential_v3" "ada" {
  user_id    = openstack_identity_user_v3.ada.id
  project_id = openstack_identity_project_v3.department.id
}
resource "openstack_identity_application_credential_v3" "robot" {
  name = var.name
  ${credential}
}

resource "openstack_identity_service_v3" "widgets" {
  ${service}
}
resource "openstack_identity_endpoint_v3" "widgets" {
  service_id      = openstack_identity_service_v3.widgets.id
  endpoint_region = "RegionOne"
  ${endpoint}
}
resource "openstack_identity_registered_limit_v3" "widgets" {
  service_id    = openstack_identity_service_v3.widgets.id
  resource_name = "widgets"
  default_limit = 10
}
resource "openstack_identity_registered_limit_v3" "spare" {
  service_id = openstack_identity_service_v3.widgets.id
  ${spare}
}
resource "openstack_identity_limit_v3" "project" {
  service_id    = openstack_identity_service_v3.widgets.id
  resource_name = openstack_identity_registered_limit_v3.widgets.resource_name
  project_id    = openstack_identity_project_v3.department.id
  ${limit}
}
resource "openstack_identity_limit_v3" "domain" {
  service_id     = openstack_identity_service_v3.widgets.id
  resource_name  = openstack_identity_registered_limit_v3.widgets.resource_name
  domain_id      = local.domain
  resource_limit = -1
}
${more}
`;

const LOOKUPS = `
data "openstack_identity_project_v3" "team" {
  name      = openstack_identity_project_v3.team.name
  domain_id = local.domain
  parent_id = openstack_identity_project_v3.team.parent_id
  enabled   = true
  is_domain = false
}
data "openstack_identity_project_v3" "domain" {
  project_id = local.domain
}
data "openstack_identity_project_ids_v3" "tagged" {
  name_regex = "^t"
  domain_id  = local.domain
  parent_id  = openstack_identity_project_v3.team.parent_id
  tags       = ["blue"]
  enabled    = true
}
data "openstack_identity_project_ids_v3" "domains" {
  name      = openstack_identity_project_v3.domain.name
  is_domain = true
}
data "openstack_identity_user_v3" "ada" {
  name      = openstack_identity_user_v3.ada.name
  domain_id = local.domain
  enabled   = true
}
data "openstack_identity_group_v3" "staff" {
  name      = openstack_identity_group_v3.staff.name
  domain_id = local.domain
}
data "openstack_identity_role_v3" "local" {
  name      = openstack_identity_role_v3.local.name
  domain_id = local.domain
}
data "openstack_identity_service_v3" "widgets" {
  name    = openstack_identity_service_v3.widgets.name
  type    = openstack_identity_service_v3.widgets.type
  enabled = true
}
data "openstack_identity_endpoint_v3" "widgets" {
  name            = openstack_identity_endpoint_v3.widgets.name
  interface       = "internal"
  endpoint_region = "RegionOne"
  service_id      = openstack_identity_service_v3.widgets.id
  service_name    = var.name
  service_type    = var.name
}`;

const first = {
  team: `name = "team"
  description = "Blue team"
  tags = ["blue", "old"]`,
  user: `name = "ada"
  description = "Ada"
  password = "first-password"
  default_project_id = openstack_identity_project_v3.team.id
  extra = { email = "ada@example.test", desk = "12" }
  ignore_change_password_upon_first_use = true
  ignore_password_expiry = true
  ignore_lockout_failure_attempts = true
  multi_factor_auth_enabled = true
  multi_factor_auth_rule {
    rule = ["password", "totp"]
  }
  multi_factor_auth_rule {
    rule = ["password"]
  }`,
  group: `name = "staff"
  description = "Everyone"`,
  role: `name = "auditor"`,
  service: `name = var.name
  type = var.name
  description = "Widgets"`,
  endpoint: `name = "inside"
  interface = "internal"
  url = "http://widgets.test/v1"`,
  spare: `resource_name = "gadgets"
  default_limit = 5
  description = "Gadgets"`,
  limit: `resource_limit = 20
  description = "More widgets"`,
  credential: `description = "A robot"
  secret = "robot-secret"
  roles = ["member", "reader"]
  expires_at = "2099-01-01T00:00:00Z"
  unrestricted = true
  access_rules {
    service = "compute"
    method  = "GET"
    path    = "/v2.1/\${var.name}"
  }`,
  more: LOOKUPS,
};

const second = {
  team: `name = "squad"
  enabled = false
  tags = ["blue", "new"]`,
  user: `name = "lovelace"
  enabled = false
  password_wo = "second-password"
  password_wo_version = 1
  default_project_id = openstack_identity_project_v3.department.id
  extra = { email = "lovelace@example.test" }`,
  group: `name = "crew"`,
  role: `name = "inspector"`,
  service: `name = "\${var.name}-2"
  type = "\${var.name}-2"
  enabled = false`,
  endpoint: `url = "http://widgets.test/v2/%(project_id)s"`,
  spare: `resource_name = "gizmos"
  default_limit = 0`,
  limit: `resource_limit = 30
  description = "Still more"`,
  credential: `secret_wo = "hidden-secret"
  secret_wo_version = 1
  roles = ["member"]
  expires_at = "2099-01-01T02:00:00+02:00"`,
  more: `
resource "openstack_identity_role_assignment_v3" "system" {
  group_id     = openstack_identity_group_v3.staff.id
  system_scope = true
  role_id      = openstack_identity_role_v3.global.id
}
ephemeral "openstack_identity_token_v3" "own" {
  lifecycle {
    postcondition {
      condition     = length(self.token) > 20 && self.project_id == openstack_identity_application_credential_v3.robot.project_id
      error_message = "This is not the provider's token."
    }
  }
}`,
};

async function logsIn(api, method: string, claim: object) {
  const identity = { methods: [method], [method]: claim };
  return (await api.send("POST", "identity/auth/tokens", { auth: { identity } })).status === 201;
}

const FEDERATED = "Only a login through an identity provider makes a federated user.";

export const identity: Case = {
  name: "identity",
  asAdmin: true,
  recordsOnImport: ["identity_user_v3.ada", "identity_application_credential_v3.robot"],
  leavesOut: {
    "data.identity_user_v3.idp_id": FEDERATED,
    "data.identity_user_v3.protocol_id": FEDERATED,
    "data.identity_user_v3.unique_id": FEDERATED,
  },
  steps: [
    {
      name: "creates a domain with projects, people, roles, a service and limits",
      hcl: configuration(first),
      async check({ api, cloud, state, vars }) {
        const idOf = (address: string) => state(address).id;
        const domain_id = idOf("identity_project_v3.domain");
        const department = idOf("identity_project_v3.department");
        const team = await cloud("identity_project_v3.team");
        expect(await cloud("identity_project_v3.domain")).toMatchObject({ name: vars.name, is_domain: true });
        expect(team).toMatchObject({ domain_id, parent_id: department, description: "Blue team", enabled: true });
        expect(team.tags.sort()).toEqual(["blue", "old"]);

        const ada = await cloud("identity_user_v3.ada");
        expect(ada).toMatchObject({ domain_id, description: "Ada", default_project_id: team.id, desk: "12" });
        expect(ada.options).toEqual({
          ignore_change_password_upon_first_use: true,
          ignore_password_expiry: true,
          ignore_lockout_failure_attempts: true,
          multi_factor_auth_enabled: true,
          multi_factor_auth_rules: [["password", "totp"], ["password"]],
        });
        expect(await logsIn(api, "password", { user: { id: ada.id, password: "first-password" } })).toBe(true);
        expect(await cloud("identity_group_v3.staff")).toMatchObject({ domain_id, description: "Everyone" });
        expect(await cloud("identity_role_v3.local")).toMatchObject({ domain_id, name: "auditor" });
        expect(await api.get(`identity/users/${ada.id}/groups`)).toMatchObject([{ name: "staff" }]);
        const assignments = await api.get(`identity/role_assignments?role.id=${idOf("identity_role_v3.global")}`);
        const inherited = { "OS-INHERIT:inherited_to": "projects" };
        const onProject = { project: { id: department } };
        const onDomain = { domain: { id: domain_id } };
        expect(assignments).toHaveLength(4);
        expect(assignments.map(({ user, scope }) => [user ? "user" : "group", scope])).toEqual(
          expect.arrayContaining([
            ["user", onProject],
            ["user", { ...onProject, ...inherited }],
            ["group", onDomain],
            ["group", { ...onDomain, ...inherited }],
          ]),
        );

        const { access, secret } = state("identity_ec2_credential_v3.ada");
        const keys = await cloud("identity_ec2_credential_v3.ada");
        expect(keys).toMatchObject({ access, secret, user_id: ada.id, tenant_id: department });
        const robot = await cloud("identity_application_credential_v3.robot");
        expect(robot).toMatchObject({
          description: "A robot",
          unrestricted: true,
          expires_at: "2099-01-01T00:00:00.000000",
          access_rules: [{ service: "compute", method: "GET", path: `/v2.1/${vars.name}` }],
        });
        expect(robot.roles.map(({ name }) => name).sort()).toEqual(["member", "reader"]);
        expect(await logsIn(api, "application_credential", { id: robot.id, secret: "robot-secret" })).toBe(true);

        const service = await cloud("identity_service_v3.widgets");
        expect(service).toMatchObject({ name: vars.name, type: vars.name, description: "Widgets", enabled: true });
        const endpoint = await cloud("identity_endpoint_v3.widgets");
        expect(endpoint).toMatchObject({ name: "inside", interface: "internal", region_id: "RegionOne" });
        expect(await cloud("identity_registered_limit_v3.spare")).toMatchObject({
          region_id: "RegionOne",
          default_limit: 5,
          description: "Gadgets",
        });
        expect(await cloud("identity_limit_v3.project")).toMatchObject({ project_id: department, resource_limit: 20 });
        expect(await cloud("identity_limit_v3.domain")).toMatchObject({ domain_id, resource_limit: -1 });

        expect(state("data.identity_project_v3.team")).toMatchObject({ id: team.id, tags: ["blue", "old"] });
        expect(state("data.identity_project_v3.domain")).toMatchObject({ name: vars.name, is_domain: true });
        expect(state("data.identity_project_ids_v3.tagged").ids).toEqual([team.id]);
        expect(state("data.identity_project_ids_v3.domains").ids).toEqual([domain_id]);
        expect(state("data.identity_user_v3.ada")).toMatchObject({
          id: ada.id,
          default_project_id: team.id,
          password_expires_at: "0001-01-01T00:00:00Z",
        });
        expect(state("data.identity_group_v3.staff").description).toBe("Everyone");
        expect(state("data.identity_role_v3.local").id).toBe(idOf("identity_role_v3.local"));
        expect(state("data.identity_service_v3.widgets")).toMatchObject({ id: service.id, description: "Widgets" });
        expect(state("data.identity_endpoint_v3.widgets")).toMatchObject({ id: endpoint.id, url: endpoint.url });
      },
    },
    {
      name: "changes and clears all that can change in place, and moves the secrets out of state",
      hcl: configuration(second),
      plans: {
        "identity_project_v3.team": "updated",
        "identity_user_v3.ada": "updated",
        "identity_group_v3.staff": "updated",
        "identity_role_v3.local": "updated",
        "identity_service_v3.widgets": "updated",
        "identity_endpoint_v3.widgets": "updated",
        "identity_registered_limit_v3.spare": "updated",
        "identity_limit_v3.project": "updated",
        "identity_application_credential_v3.robot": "replaced",
        "identity_role_assignment_v3.system": "created",
      },
      async check({ api, cloud, state, was, vars }) {
        const team = await cloud("identity_project_v3.team");
        expect(team).toMatchObject({ name: "squad", description: "", enabled: false });
        expect(team.tags.sort()).toEqual(["blue", "new"]);
        const ada = await cloud("identity_user_v3.ada");
        expect(ada).toMatchObject({ name: "lovelace", enabled: false, email: "lovelace@example.test", desk: null });
        expect(ada.default_project_id).toBe(team.parent_id);
        expect(ada.options).toEqual({});
        expect(await cloud("identity_group_v3.staff")).toMatchObject({ name: "crew", description: "" });
        expect((await cloud("identity_role_v3.local")).name).toBe("inspector");
        const system = await api.get(`identity/system/groups/${state("identity_group_v3.staff").id}/roles`);
        expect(system).toMatchObject([{ name: vars.name }]);

        const renamed = `${vars.name}-2`;
        expect(await cloud("identity_service_v3.widgets")).toMatchObject({ type: renamed, enabled: false });
        expect(await cloud("identity_endpoint_v3.widgets")).toMatchObject({
          interface: "public",
          url: "http://widgets.test/v2/%(project_id)s",
        });
        expect(state("identity_endpoint_v3.widgets")).toMatchObject({ service_name: renamed, service_type: renamed });
        const spare = await cloud("identity_registered_limit_v3.spare");
        expect(spare).toMatchObject({ resource_name: "gizmos", default_limit: 0, description: "" });
        expect(await cloud("identity_limit_v3.project")).toMatchObject({
          resource_limit: 30,
          description: "Still more",
        });

        const robot = await cloud("identity_application_credential_v3.robot");
        expect(robot).toMatchObject({ expires_at: "2099-01-01T00:00:00.000000", unrestricted: false });
        expect(await logsIn(api, "application_credential", { id: robot.id, secret: "hidden-secret" })).toBe(true);
        const [rule] = was("identity_application_credential_v3.robot").access_rules;
        expect(await api.exists(`identity/users/${api.userId}/access_rules/${rule.id}`)).toBe(false);
        const stored = [state("identity_application_credential_v3.robot"), state("identity_user_v3.ada")];
        expect(JSON.stringify(stored)).not.toMatch(/-password|-secret/);
      },
    },
  ],
};
