import { fromWire, string } from "../../../sdk/index.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { type Ec2Credential, ec2CredentialsOf } from "./api.ts";

const schema = {
  user_id: string("The owner. Only an administrator can name another user.").optional().computed().replaces(),
  project_id: string("The project. The login's, unless set.").optional().computed().replaces().wire("tenant_id"),
  access: string("The access key.").computed(),
  secret: string("The secret key. It is stored in state, unencrypted.").computed().sensitive(),
  trust_id: string("The trust under which it was made, if any.").computed(),
};

export const ec2Credential: OpenStackResource = openstackResource({
  type: "openstack_identity_ec2_credential_v3",
  description: "A pair of keys for S3 and other APIs in Amazon's style. Its id is its access key.",
  global: true,
  schema,

  async create(cloud, { values, save }) {
    const kind = await kindFor(cloud, values);
    const tenant_id = values.project_id || (await cloud.identity()).project?.id;
    if (!tenant_id) throw new Error("Set project_id, since the login is not scoped to a project.");

    // The request holds nothing to know the keys by. Those that were there before are at least not its work.
    const older = new Set((await cloud.list(kind)).map(({ access }) => access));
    const candidates = async (looking: Cloud): Promise<Ec2Credential[]> =>
      (await looking.list(kind)).filter((keys) => keys.tenant_id === tenant_id && !older.has(keys.access));
    const send = async (body: object): Promise<Ec2Credential> =>
      (await cloud.call<{ credential: Ec2Credential }>("identity", { method: "POST", path: kind.path, body }))
        .credential;
    const { access } = await cloud.create(kind, { tenant_id }, { send, proof: { by: "nothing", candidates } });
    save({ id: access });
  },

  async read(cloud, { state }) {
    const found = await cloud.find(await kindFor(cloud, state), state.id);
    return found ? fromWire(schema, found) : null;
  },

  delete: async (cloud, { state }) => cloud.remove(await kindFor(cloud, state), state.id),
});

/** An import knows no owner, but Keystone finds a key under any user whom it lets see it. */
async function kindFor(cloud: Cloud, { user_id }: { user_id: string | null }): Promise<Kind<Ec2Credential>> {
  return ec2CredentialsOf(user_id || (await cloud.identity()).user.id);
}
