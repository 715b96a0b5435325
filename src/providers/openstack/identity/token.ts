import { ephemeralResource, string } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackEphemeral } from "../declare.ts";

const schema = {
  token: string("The token, for an `X-Auth-Token` header or another provider.").computed().sensitive(),
  user_id: string("Whose it is.").computed(),
  project_id: string("The project that it is scoped to, if any.").computed(),
};

export const token: OpenStackEphemeral = ephemeralResource<Cloud, typeof schema>({
  type: "openstack_identity_token_v3",
  description: "The provider's own token, kept out of plans and state. It stays valid until it expires.",
  schema,
  async open(cloud) {
    const { token, user, project } = await cloud.identity();
    return { values: { token, user_id: user.id, project_id: project?.id ?? null } };
  },
});
