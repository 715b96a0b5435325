import { bool, list, object, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";

const endpoint = object({
  id: string("The endpoint's id.").computed(),
  interface: string("`public`, `internal` or `admin`.").computed(),
  region: string("The region.").computed(),
  region_id: string("The region's id.").computed(),
  url: string("The URL.").computed(),
});

export const authScope: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_auth_scope_v3",
  description: "Tells who the provider is logged in as, and what it can reach.",
  schema: {
    id: string("The same as `name`.").computed(),
    name: string("Any label. It is not sent.").required(),
    set_token_id: bool("Whether to fill in `token_id`, which puts the token in state.").optional(),
    token_id: string("The provider's token.").computed().sensitive(),
    user_id: string("The user's id.").computed(),
    user_name: string("The user's name.").computed(),
    user_domain_id: string("The id of the user's domain.").computed(),
    user_domain_name: string("The name of the user's domain.").computed(),
    project_id: string("The project's id, for a project scope.").computed(),
    project_name: string("The project's name.").computed(),
    project_domain_id: string("The id of the project's domain.").computed(),
    project_domain_name: string("The name of the project's domain.").computed(),
    domain_id: string("The domain's id, for a domain scope.").computed(),
    domain_name: string("The domain's name.").computed(),
    roles: list(
      object({ role_id: string("The role's id.").computed(), role_name: string("The role's name.").computed() }),
      "The user's roles in this scope.",
    ).computed(),
    service_catalog: list(
      object({
        id: string("The service's id.").computed(),
        name: string("The service's name.").computed(),
        type: string("Such as `compute`.").computed(),
        endpoints: list(endpoint, "Where it is served.").computed(),
      }),
      "The cloud's services.",
    ).computed(),
  },

  async read(cloud, { config }) {
    const { token, user, project, domain, roles, catalog } = await cloud.identity();
    return {
      id: config.name,
      token_id: config.set_token_id ? token : null,
      user_id: user.id,
      user_name: user.name,
      user_domain_id: user.domain?.id,
      user_domain_name: user.domain?.name,
      project_id: project?.id,
      project_name: project?.name,
      project_domain_id: project?.domain?.id,
      project_domain_name: project?.domain?.name,
      domain_id: domain?.id,
      domain_name: domain?.name,
      roles: roles.map(({ id, name }) => ({ role_id: id, role_name: name })),
      service_catalog: catalog,
    };
  },
});
