import { bool, type Field, fromWire, int, map, object, set, string } from "../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { filter, id } from "../search.ts";
import { isTime } from "../times.ts";
import { readAcl, shownAcl } from "./acl.ts";
import { containers, secrets } from "./api.ts";
import { consumers } from "./container.ts";
import { expirationOf, standard, timesOf } from "./fields.ts";
import { readMetadata } from "./metadata.ts";
import { readPayload, shown } from "./payload.ts";
import { findContainer, findSecret } from "./search.ts";

/** A list shows objects of which the user may not see every part. Use it as `.catch(unlessForbidden)`. */
function unlessForbidden(error: unknown): null {
  if (isRefusal(error, 403)) return null;
  throw error;
}

function timeFilter(what: string): Field<string | null> {
  return string(`Bounds on ${what}: RFC 3339 times after \`gt:\`, \`gte:\`, \`lt:\` or \`lte:\`, joined by commas.`)
    .optional()
    .local()
    .check((bounds) =>
      bounds.split(",").some((bound) => isTime(bound.replace(/^[gl]te?:/, "")))
        ? 'must be bounds such as "gte:2030-01-01T00:00:00Z,lt:2031-01-01T00:00:00Z"'
        : undefined,
    );
}

const secretSchema = {
  id,
  name: filter(string("The name, in any case.")),
  secret_type: filter(string("What it holds, such as `passphrase`.")),
  algorithm: filter(string("The key's algorithm.")),
  bit_length: filter(int("The key's length.")),
  mode: filter(string("The cipher's mode.")),
  acl_only: bool("Whether to look among the secrets, of any project, whose ACL names the user.").optional().local(),
  expiration_filter: timeFilter("when it expires"),
  created_at_filter: timeFilter("when it was made"),
  updated_at_filter: timeFilter("when it last changed"),

  payload: string("The secret itself: text as it is, and anything else in base64.").computed().sensitive(),
  payload_content_type: string("The payload's type.").computed(),
  payload_content_encoding: string("`base64` if `payload` is encoded.").computed(),
  content_types: map(string(), "The payload's type, under the key `default`.").computed(),
  secret_ref: string("The secret's URL.").computed(),
  expiration: string("When the secret disappears.").computed(),
  metadata: map(string(), "Its metadata.").computed(),
  acl: shownAcl,
  ...standard,
};

export const secretData: OpenStackDataSource = openstackDataSource({
  type: "openstack_keymanager_secret_v1",
  description: "Finds exactly one secret, and puts its payload in state. The ephemeral resource does not.",
  schema: secretSchema,
  async read(cloud, { config, warn }) {
    const found = await findSecret(cloud, config, {
      acl_only: config.acl_only || undefined,
      expiration: config.expiration_filter || undefined,
      created: config.created_at_filter || undefined,
      updated: config.updated_at_filter || undefined,
    });
    const type = found.content_types?.default;
    const [acl, metadata, stored] = await Promise.all([
      readAcl(cloud, secrets, found.id).catch(unlessForbidden),
      readMetadata(cloud, found.id).catch(unlessForbidden),
      type ? readPayload(cloud, found.id, type).catch(unlessForbidden) : null,
    ]);
    if (type && !stored) warn("The payload is left empty", `This user may not read the payload of secret ${found.id}.`);
    return {
      ...fromWire(secretSchema, found),
      ...timesOf(found),
      ...(type && stored && shown(stored, type)),
      payload_content_type: type,
      expiration: expirationOf(found),
      metadata,
      acl,
    };
  },
});

const containerSchema = {
  id,
  name: filter(string("The name, in any case.")),
  type: string("`generic`, `rsa` or `certificate`.").computed(),
  secret_refs: set(
    object({ name: string("The secret's role.").computed(), secret_ref: string("The secret's URL.").computed() }),
    "Its secrets.",
  ).computed(),
  container_ref: string("The container's URL.").computed(),
  consumers,
  acl: shownAcl,
  ...standard,
};

export const containerData: OpenStackDataSource = openstackDataSource({
  type: "openstack_keymanager_container_v1",
  description: "Finds exactly one container of secrets.",
  schema: containerSchema,
  async read(cloud, { config }) {
    const found = await findContainer(cloud, config.name);
    const acl = await readAcl(cloud, containers, found.id).catch(unlessForbidden);
    return { ...fromWire(containerSchema, found), ...timesOf(found), acl };
  },
});
