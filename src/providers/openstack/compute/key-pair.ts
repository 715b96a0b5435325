import { fromWire, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { CallOptions, Cloud, Fields, Need } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { type KeyPair, keyOnId, keyPairs } from "./api.ts";

const MOST_GENERATIONS = 5;

const schema = {
  name: string("A name that is unique for the user.").required().replaces().check(isNotEmpty),
  public_key: string("An OpenSSH public key. Nova generates a pair if it is left out.")
    .optional()
    .computed()
    .replaces()
    .comparedAs((key) => key.trim()),
  user_id: string("The owner. Only an administrator can name another user.").optional().computed().replaces(),
  private_key: string("The generated private key. It is stored in state, unencrypted.").computed().sensitive(),
  fingerprint: string("The public key's fingerprint.").computed(),
  value_specs,
};

export const keyPair: OpenStackResource = openstackResource({
  type: "openstack_compute_keypair_v2",
  description:
    "An SSH key that new servers can be given. Its id is its name. Import another user's as `<user_id>/<name>`.",
  schema,

  import(id) {
    // Nova allows no slash in a name.
    const slash = id.lastIndexOf("/");
    return slash < 0 ? { id } : { user_id: id.slice(0, slash), id: id.slice(slash + 1) };
  },

  async create(cloud, { values, save }) {
    const { user_id, ...fields } = toWire(schema, values);
    const owner = await ownerOf(cloud, values.user_id);
    const needs = [...(owner.needs ?? []), ...nameNeeds(values.name, values.public_key)];
    const body = { ...fields, ...(owner.needs && { user_id }), ...expandValueSpecs(values.value_specs) };
    const publicKey = (body as Fields).public_key;
    const proof = { ...keyOnId(keyPairs, values.name, owner), isAsSent: (pair: KeyPair) => hasKey(pair, publicKey) };
    const importId = owner.needs ? `${values.user_id}/${values.name}` : values.name;

    for (let tries = 1; ; tries++) {
      const pair = await cloud
        .create(keyPairs, body, { needs, proof, importIdOf: () => importId })
        .catch((error: unknown) => {
          throw isRefusal(error, 409) ? collision(`Key pair ${JSON.stringify(values.name)}`, importId) : error;
        });
      save({ id: pair.name, private_key: pair.private_key, fingerprint: pair.fingerprint });
      if (publicKey || pair.private_key) return;
      // Nova shows a private key only in its reply, so a pair whose reply was lost is of no use to anyone.
      if (tries === MOST_GENERATIONS) throw new Error(`Nova generated ${tries} pairs, but no private key arrived.`);
      await cloud.remove(keyPairs, pair.name, owner);
    }
  },

  async read(cloud, { state, imported }) {
    const pair = await findOurs(cloud, state);
    if (!pair) return null;
    // With an owner in state, everybody else who shares that state would be refused.
    return { ...fromWire(schema, pair), ...(!imported && { user_id: undefined }) };
  },

  async delete(cloud, { state }) {
    if (await findOurs(cloud, state)) await cloud.remove(keyPairs, state.id, await ownerOf(cloud, state.user_id));
  },
});

/** Whether the pair has the key that was sent or, if none was, one that Nova has signed as its own work. */
function hasKey({ public_key = "" }: KeyPair, sent: unknown): boolean {
  return sent ? public_key.trim() === String(sent).trim() : /Generated.by.Nova\s*$/.test(public_key);
}

/** The version that allows these names no longer generates keys. */
function nameNeeds(name: string, publicKey: string | null): Need[] {
  return publicKey && /[@.]/.test(name) ? [{ microversion: "2.92", feature: 'a name with "@" or "."' }] : [];
}

/** A key pair has no id but its name, so one with another fingerprint is somebody else's. */
async function findOurs(
  cloud: Cloud,
  { id, user_id, fingerprint }: { id: string; user_id: string | null; fingerprint: string | null },
): Promise<KeyPair | undefined> {
  const pair = await cloud.find(keyPairs, id, await ownerOf(cloud, user_id));
  return fingerprint && pair?.fingerprint && pair.fingerprint !== fingerprint ? undefined : pair;
}

/** What a request needs to reach the key pairs of a user other than the one logged in. */
export async function ownerOf(cloud: Cloud, userId: string | null): Promise<CallOptions> {
  if (!userId || userId === (await cloud.identity()).user.id) return {};
  return { query: { user_id: userId }, needs: [{ microversion: "2.10", feature: "user_id" }] };
}
