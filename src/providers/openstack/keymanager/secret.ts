import { fromWire, type Report, type State, toWire, type Values } from "../../../sdk/index.ts";
import type { Cloud, Fields } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { readAcl, writeAcl } from "./acl.ts";
import { idOf, importById, like, listAll, type Secret, secrets } from "./api.ts";
import { expirationOf, timesOf } from "./fields.ts";
import { knownEntries, readMetadata, writeMetadata } from "./metadata.ts";
import { bytesOf, holds, normalContentType, type Payload, PKCS8, readPayload, shown, storePayload } from "./payload.ts";
import { payloadOf, planSecret } from "./secret-plan.ts";
import { type SecretSchema, schema } from "./secret-schema.ts";

export const secret: OpenStackResource = openstackResource({
  type: "openstack_keymanager_secret_v1",
  description: "A password, key or certificate in Barbican. A deleted secret cannot be recovered.",
  schema,
  timeouts: { create: "30m", update: "30m", delete: "30m" },
  conflicts: [["payload", "payload_wo"]],
  derived: { all_metadata: ["metadata"], updated_at: ["acl", "metadata"] },
  plan: planSecret,

  async create(cloud, { values, config, save }) {
    const payload = payloadOf(values, config);
    const isInline = payload && normalContentType(payload.type) === PKCS8;
    const fields = {
      ...toWire(schema, values),
      expiration: expirationOf(values) || undefined,
      ...(isInline && {
        payload: bytesOf(payload).toString("base64"),
        payload_content_type: PKCS8,
        payload_content_encoding: "base64",
      }),
    };
    const { secret_ref } = await cloud.create(secrets, fields, {
      proof: { by: "nothing", candidates },
      importIdOf: idOf,
    });
    const id = idOf(secret_ref);
    save({ id });
    // The ACL goes first, so that the project never gets to read a private payload.
    await writeAcl(cloud, secrets, id, values.acl);
    if (payload && !isInline) await storePayload(cloud, id, payload);
    if (Object.keys(values.metadata ?? {}).length > 0) {
      await writeMetadata(cloud, id, { actual: null, before: null, after: values.metadata });
    }
  },

  async read(cloud, { state, imported }) {
    const { id } = state;
    const found = await cloud.find(secrets, id);
    if (!found) return null;
    const type = found.content_types?.default;
    const [acl, all_metadata, payload] = await Promise.all([
      readAcl(cloud, secrets, id),
      readMetadata(cloud, id),
      // A payload that state does not hold, such as a write-only one, stays in Barbican.
      type && (imported || state.payload) ? reportPayload(cloud, state, type) : {},
    ]);
    return {
      ...fromWire(schema, found),
      ...timesOf(found),
      ...(type ? { payload_content_type: type, ...payload } : { payload: null }),
      // Barbican once showed the id in place of a missing name.
      name: found.name === id ? undefined : found.name,
      expiration: expirationOf(found),
      content_types: found.content_types ?? {},
      metadata: imported ? all_metadata : knownEntries(all_metadata, state.metadata),
      all_metadata,
      acl,
    };
  },

  async update(cloud, { prior, values, config, changed, save }) {
    const { id } = prior;
    if (changed.has("acl")) await writeAcl(cloud, secrets, id, values.acl);
    const payload = payloadOf(values, config);
    if (payload && [...changed].some((name) => name.startsWith("payload"))) {
      await ensurePayload(cloud, id, payload);
      save({ payload: values.payload, payload_content_encoding: values.payload_content_encoding });
    }
    if (changed.has("metadata")) {
      const actual = await readMetadata(cloud, id);
      await writeMetadata(cloud, id, { actual, before: prior.metadata, after: values.metadata });
    }
  },

  delete: (cloud, { state }) => cloud.remove(secrets, state.id),

  import: importById,
});

/** The secrets that a lost request may have made. One that has a payload, if none was sent, is not among them. */
async function candidates(cloud: Cloud, { name = "", payload }: Fields): Promise<Secret[]> {
  const named = await listAll(cloud, secrets, { name: like(String(name)), sort: "created" });
  return named.filter(
    (found) => (found.name ?? "") === String(name).trim() && Boolean(found.content_types) === Boolean(payload),
  );
}

async function reportPayload(
  cloud: Cloud,
  state: State<SecretSchema>,
  type: string,
): Promise<Report<Values<SecretSchema>>> {
  const stored = await readPayload(cloud, state.id, type);
  const known = payloadOf(state);
  return known && stored.equals(bytesOf(known)) ? {} : shown(stored, type);
}

/** Stores the payload in an empty secret, or makes sure that it is the one that the secret has. */
async function ensurePayload(cloud: Cloud, id: string, payload: Payload): Promise<void> {
  const type = (await cloud.get(secrets, id)).content_types?.default;
  if (!type) return storePayload(cloud, id, payload);
  if (holds(await readPayload(cloud, id, type), payload)) return;
  throw new Error(
    "The secret has another payload than the configured one, and Barbican cannot change it. Correct the " +
      "configuration or, to discard the stored payload for good, apply with -replace.",
  );
}
