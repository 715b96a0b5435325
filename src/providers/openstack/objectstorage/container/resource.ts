import { ArgumentError, type Name, type Values } from "../../../../sdk/index.ts";
import type { Cloud, Headers } from "../../client/index.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { collision, isRefusal } from "../../errors.ts";
import { containerAt, escaped, find, post, send, unescaped } from "../api.ts";
import { isContainerName } from "../checks.ts";
import { createOnce } from "../create.ts";
import { managedMetadata, metadataChanges, validateMetadata } from "../metadata.ts";
import { deleteContainer } from "./delete.ts";
import { type ContainerSchema, schema } from "./schema.ts";
import { changeWithSecrets, validateSecrets, withSecrets } from "./secrets.ts";

type Container = Values<ContainerSchema>;

/** Arguments that are one header each, by what follows `x-` in its name. */
const SETTINGS = [
  ["container_read", "container-read"],
  ["container_write", "container-write"],
  ["container_sync_to", "container-sync-to"],
  ["container_sync_key", "container-sync-key"],
] as const;

export const container: OpenStackResource = openstackResource({
  type: "openstack_objectstorage_container_v1",
  description: "A Swift container, which holds objects. Its id is its name.",
  schema,
  conflicts: [
    ["versioning", "versioning_legacy"],
    ["container_sync_key", "container_sync_key_wo"],
  ],
  upgrades: [({ versioning, ...rest }) => ({ ...rest, versioning: false, versioning_legacy: versioning })],

  validate(config) {
    validateMetadata(config);
    validateSecrets(config);
  },

  plan({ prior, isReplaced, warn }) {
    if (prior?.force_destroy && isReplaced()) {
      warn("Every object in the container will be deleted", "This change replaces it, and force_destroy is set.");
    }
  },

  async create(cloud, { values: planned, config, save }) {
    const values = withSecrets(planned, config);
    await claim(cloud, values);
    save({ id: values.name });
    await configure(cloud, null, values, (name) => isSet(values[name]));
  },

  async read(cloud, { state, imported }) {
    const headers = await find(cloud, containerAt(state.id));
    if (!headers) return null;
    return {
      name: state.id,
      ...Object.fromEntries(SETTINGS.map(([name, header]) => [name, headers[`x-${header}`] ?? null])),
      // A key that state does not hold may be write-only, also after an import.
      ...(!state.container_sync_key && { container_sync_key: undefined }),
      ...versioningIn(headers),
      metadata: managedMetadata(headers, "container", state.metadata, imported),
      // A policy cannot change, and Swift answers an alias with the main name, which must not cause a replacement.
      storage_policy: state.storage_policy || (headers["x-storage-policy"] ?? ""),
      storage_class: headers["x-storage-class"] ?? state.storage_class ?? "",
    };
  },

  update(cloud, update) {
    const { prior, values, changed } = changeWithSecrets(update);
    return configure(cloud, prior, values, (name) => changed.has(name));
  },

  delete: (cloud, { state }) => deleteContainer(cloud, state.id, state.force_destroy),

  import(id) {
    if (isContainerName(id)) throw new Error(`The import id is the container's name, which ${isContainerName(id)}.`);
    return {};
  },
});

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** A PUT also succeeds on an existing container, so it carries nothing that would change one. */
async function claim(cloud: Cloud, { name, storage_policy, storage_class, content_type }: Container): Promise<void> {
  const taken = collision(`Container ${JSON.stringify(name)}`, name);
  const headers = {
    "x-storage-policy": storage_policy || undefined,
    "x-object-storage-class": storage_class || undefined,
    "content-type": content_type || undefined,
  };
  await createOnce(cloud, {
    noun: "container",
    id: name,
    taken,
    find: (looking) => find(looking, containerAt(name)),
    async put() {
      const call = { ...containerAt(name), method: "PUT", headers, repeatable: false } as const;
      const { status } = await send(cloud, call).catch((error: unknown) => {
        throw isRefusal(error, 409) ? taken : error;
      });
      if (status === 202) throw taken;
    },
    isAsSent: isUntouched,
  });
}

/** The PUT gives a container no objects, metadata or access, so one that has any is somebody else's. */
function isUntouched(headers: Headers): boolean {
  const isConfigured = Object.keys(headers).some((name) => /^x-container-(meta-|read$|write$)/.test(name));
  return !isConfigured && !Number(headers["x-container-object-count"]);
}

async function configure(
  cloud: Cloud,
  prior: Container | null,
  values: Container,
  changes: (name: Name<ContainerSchema>) => boolean,
): Promise<void> {
  const at = containerAt(values.name);
  const off: Record<string, string> = {};
  const on: Record<string, string> = {};
  for (const [name, header] of SETTINGS.filter(([name]) => changes(name))) {
    const value = values[name];
    if (value) on[`x-${header}`] = value;
    else off[`x-remove-${header}`] = "x";
  }
  if (changes("versioning")) (values.versioning ? on : off)["x-versions-enabled"] = String(values.versioning);
  if (changes("versioning_legacy")) {
    const [legacy] = values.versioning_legacy;
    if (legacy) on[`x-${legacy.type.toLowerCase()}-location`] = escaped(legacy.location);
    else off["x-remove-versions-location"] = "x";
  }
  if (prior && changes("content_type") && values.content_type) on["content-type"] = values.content_type;
  const present = (prior && changes("metadata") && (await find(cloud, at))) || {};
  const metadata =
    changes("metadata") && metadataChanges("container", prior?.metadata ?? null, values.metadata, present);

  // Swift refuses one kind of versioning while the other, or synchronisation, is still on.
  await post(cloud, at, off);
  await post(cloud, at, { ...on, ...metadata });
  await assertHonoured(cloud, values, changes);
}

/** A cloud that lacks a feature accepts its header and does nothing. */
async function assertHonoured(
  cloud: Cloud,
  values: Container,
  changes: (name: Name<ContainerSchema>) => boolean,
): Promise<void> {
  const features = ["versioning", "versioning_legacy", "storage_class"] as const;
  const asked = features.filter((name) => changes(name) && isSet(values[name]));
  const headers = asked.length > 0 && (await find(cloud, containerAt(values.name)));
  if (!headers) return;
  const actual = { ...versioningIn(headers), storage_class: headers["x-storage-class"] };
  const ignored = asked.find((name) => !isSet(actual[name]));
  if (ignored) throw new ArgumentError(ignored, `This cloud does not offer ${ignored}, and ignored it. Remove it.`);
}

function versioningIn(headers: Headers): Pick<Container, "versioning" | "versioning_legacy"> {
  return {
    versioning: headers["x-versions-enabled"]?.toLowerCase() === "true",
    versioning_legacy: ["versions", "history"].flatMap((type) => {
      const location = headers[`x-${type}-location`];
      return location ? [{ type, location: unescaped(location) }] : [];
    }),
  };
}
