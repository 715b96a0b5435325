import { blockSet, type Field, fromWire, list, object, string, toWire } from "../../../sdk/index.ts";
import type { Cloud, Fields } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { acl, planAclChange, readAcl, writeAcl } from "./acl.ts";
import { type Container, containers, type Entry, idOf, importById, like, listAll, trimmed } from "./api.ts";
import { standard, timesOf } from "./fields.ts";

export const consumers: Field<{ name: string | null; url: string | null }[] | null> = list(
  object({
    name: string("The service's name.").computed(),
    url: string("The object that uses the container.").computed().wire("URL"),
  }),
  "The services that have registered as its users.",
).computed();

const schema = {
  name: string("A name, which need not be unique.").optional().replaces().comparedAs(trimmed),
  type: string("Which secrets it may hold.").required().replaces().oneOf("generic", "rsa", "certificate"),
  secret_refs: blockSet("One of its secrets. A change replaces the container, unless it is `generic`.", {
    name: string("The secret's role, such as `certificate` or `private_key`.").optional().comparedAs(trimmed),
    secret_ref: string("The secret's URL.").required().comparedAs(idOf),
  }),
  acl,
  container_ref: string("The container's URL, by which other services refer to it.").computed(),
  consumers,
  ...standard,
};

export const container: OpenStackResource = openstackResource({
  type: "openstack_keymanager_container_v1",
  description: "A group of secrets, such as a certificate and its key. Deleting it leaves the secrets.",
  schema,
  timeouts: { create: "30m", update: "30m", delete: "30m" },
  derived: { updated_at: ["acl", "secret_refs"] },

  plan({ prior, planned, changes, replace }) {
    if (changes("acl")) planAclChange(planned);
    if (prior?.type !== "generic") replace("secret_refs");
  },

  async create(cloud, { values, save }) {
    const options = { proof: { by: "nothing", candidates }, importIdOf: idOf } as const;
    const id = idOf((await cloud.create(containers, toWire(schema, values), options)).container_ref);
    save({ id });
    await writeAcl(cloud, containers, id, values.acl);
  },

  async read(cloud, { state }) {
    const found = await cloud.find(containers, state.id);
    if (!found) return null;
    return {
      ...fromWire(schema, found),
      ...timesOf(found),
      // Barbican once showed the id in place of a missing name.
      name: found.name === state.id ? undefined : found.name,
      acl: await readAcl(cloud, containers, state.id),
    };
  },

  async update(cloud, { prior, values, changed }) {
    if (changed.has("acl")) await writeAcl(cloud, containers, prior.id, values.acl);
    if (changed.has("secret_refs")) await changeEntries(cloud, prior.id, prior.secret_refs, values.secret_refs);
  },

  delete: (cloud, { state }) => cloud.remove(containers, state.id),

  import: importById,
});

function has(entries: readonly Entry[] | undefined, { name, secret_ref }: Entry): boolean {
  const isSame = (other: Entry): boolean =>
    trimmed(other.name ?? "") === trimmed(name ?? "") && idOf(other.secret_ref) === idOf(secret_ref);
  return entries?.some(isSame) ?? false;
}

async function candidates(cloud: Cloud, { name = "", type, secret_refs = [] }: Fields): Promise<Container[]> {
  const named = await listAll(cloud, containers, { name: like(String(name)) });
  return named.filter(
    (found) =>
      (found.name ?? "") === trimmed(String(name)) &&
      found.type === type &&
      (secret_refs as Entry[]).every((entry) => has(found.secret_refs, entry)),
  );
}

/** A deleted secret leaves its containers, so what is there now may be less than `before`. */
async function changeEntries(
  cloud: Cloud,
  id: string,
  before: readonly Entry[],
  after: readonly Entry[],
): Promise<void> {
  const path = [...containers.path, id, "secrets"];
  const { secret_refs: actual = [] } = await cloud.get(containers, id);
  for (const entry of after.filter((wanted) => !has(actual, wanted))) {
    await cloud.call(containers.service, {
      method: "POST",
      path,
      body: { name: entry.name || undefined, secret_ref: entry.secret_ref.replace(/\/$/, "") },
      tookEffect: async (looking) => has((await looking.get(containers, id)).secret_refs, entry),
    });
  }
  for (const { name, secret_ref } of actual.filter((entry) => has(before, entry) && !has(after, entry))) {
    // Barbican tells a missing name from an empty one, so it gets the one that it showed.
    const body = { name: name ?? undefined, secret_ref };
    await cloud.call(containers.service, { method: "DELETE", path, body }).catch(unlessGone);
  }
}
