import { ArgumentError, type Name, UNKNOWN, type Update, type Values } from "../../../../sdk/index.ts";
import type { Cloud, Headers } from "../../client/index.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { collision, isRefusal, unlessGone } from "../../errors.ts";
import { find, objectAt, send, splitPath, unescaped } from "../api.ts";
import { createOnce } from "../create.ts";
import { asStored, managedMetadata, metadataHeaders, metadataIn, validateMetadata } from "../metadata.ts";
import { type ObjectSchema, schema, secondsOf } from "./schema.ts";
import { checkedData, type Data, holdsData, namesData, upload } from "./upload.ts";

const DATA = ["content", "source", "copy_from", "object_manifest"] as const;
const UPLOADS = [...DATA, "etag", "detect_content_type"] as const;
const NO_DATA = "needs one of content, source, copy_from and object_manifest.";

/** Headers that Swift stores with an object, and that no argument sets. */
const UNMANAGED = ["cache-control", "content-language", "expires", "x-robots-tag"];

export const object: OpenStackResource = openstackResource({
  type: "openstack_objectstorage_object_v1",
  description: "An object in a Swift container: text, a file, a copy or a join of other objects.",
  schema,
  timeouts: { create: "60m", update: "60m" },
  conflicts: [DATA, ["delete_at", "delete_after"]],
  derived: {
    etag: UPLOADS,
    content_length: UPLOADS,
    content_type: UPLOADS,
    content_disposition: ["copy_from"],
    content_encoding: ["copy_from"],
    delete_at: [...UPLOADS, "delete_after"],
    last_modified: "always",
    date: "always",
    trans_id: "always",
  },
  validate: validateMetadata,

  plan({ config, prior, planned, memory, changes, isReplaced }) {
    if (!namesData(config)) {
      if (!prior || isReplaced()) throw new ArgumentError("content", `A new object ${NO_DATA}`);
      if (changes("etag"))
        throw new ArgumentError("etag", `The object has other data. To upload it again, it ${NO_DATA}`);
    } else if (prior?.object_manifest && !config.object_manifest && DATA.some(changes)) {
      planned.object_manifest = "";
    }
    // Otherwise Swift would still delete an object whose delete_at has been taken out.
    if (prior?.delete_at && memory.hasDeleteAt && !config.delete_at) planned.delete_at = "";
    // A manifest's segments may change in the same apply.
    if (prior?.object_manifest && (Object.keys(schema) as Name<ObjectSchema>[]).some(changes)) {
      planned.content_length = UNKNOWN;
      if (!config.etag) planned.etag = UNKNOWN;
    }
  },

  async create(cloud, { values, config, signal, memory, save }) {
    const id = `${values.container_name}/${values.name}`;
    const taken = collision(`Object ${JSON.stringify(id)}`, id);
    // A large file is not read until the name is known to be free.
    let data: Data | undefined;
    const headers = {
      ...headersOf(values, values.metadata),
      ...expiryOf(config),
      ...typeOf(config),
      "if-none-match": "*",
    };
    await createOnce(cloud, {
      noun: "object",
      id,
      taken,
      find: (looking) => findObject(looking, id),
      async put() {
        data ??= await checkedData(cloud, config, signal);
        await upload(cloud, config, data, { headers, repeatable: false }).catch(async (error: unknown) => {
          // Swift also says 412 when the container's archive of versions is missing.
          throw isRefusal(error, 412) && (await findObject(cloud, id)) ? taken : error;
        });
      },
      isAsSent: (stored) => data !== undefined && holdsData(stored, data),
    });
    save({ id });
    memory.hasDeleteAt = Boolean(config.delete_at);
  },

  async read(cloud, { state, imported }) {
    const headers = await findObject(cloud, state.id);
    if (!headers) return null;
    const [container_name, name] = splitPath(state.id);
    const manifest = headers["x-object-manifest"] ?? "";
    return {
      container_name,
      name,
      etag: headers.etag,
      content_length: Number(headers["content-length"] ?? 0),
      content_type: headers["content-type"] ?? "",
      content_disposition: headers["content-disposition"] ?? "",
      content_encoding: headers["content-encoding"] ?? "",
      // The incumbent sends the path as it is written.
      object_manifest: manifest === state.object_manifest ? manifest : unescaped(manifest),
      delete_at: timeOf(Number(headers["x-delete-at"]) * 1000),
      metadata: managedMetadata(headers, "object", state.metadata, imported),
      last_modified: timeOf(Date.parse(headers["last-modified"] ?? "")),
      // These differ in every reply, which is no change of the object.
      date: state.date || timeOf(Date.parse(headers.date ?? "")),
      trans_id: state.trans_id || (headers["x-trans-id"] ?? ""),
    };
  },

  async update(cloud, update) {
    await rewrite(cloud, update);
    update.memory.hasDeleteAt = Boolean(update.config.delete_at);
  },

  async delete(cloud, { state }) {
    // Where a container archives versions, each DELETE brings back the one before, which a repeat would destroy.
    const before = await findObject(cloud, state.id);
    async function tookEffect(looking: Cloud): Promise<boolean> {
      const now = await findObject(looking, state.id);
      return !now || now["x-timestamp"] !== before?.["x-timestamp"] || now.etag !== before?.etag;
    }
    const at = objectAt(...splitPath(state.id));
    await cloud.call("object-store", { ...at, method: "DELETE", repeatable: false, tookEffect }).catch(unlessGone);
  },

  import(id) {
    if (!splitPath(id).every(Boolean)) throw new Error("The import id must have the form container/name.");
    return {};
  },
});

async function findObject(cloud: Cloud, id: string): Promise<Headers | undefined> {
  const at = objectAt(...splitPath(id));
  const findItself = () => find(cloud, at, { "multipart-manifest": "get", symlink: "get" });
  const headers = await find(cloud, at);
  // A manifest or a symlink answers 404 when what it points to is missing.
  if (!headers) return findItself();
  // A versioned object is a symlink to its newest version, and only the link has the expiry.
  if (headers["content-location"]) return { ...headers, "x-delete-at": (await findItself())?.["x-delete-at"] };
  return headers;
}

/** Both a PUT and a POST drop whatever they do not repeat, so the object's other headers are sent again. */
async function rewrite(cloud: Cloud, update: Update<ObjectSchema>): Promise<void> {
  const { prior, values, config, changed, memory, signal } = update;
  const present = await findObject(cloud, prior.id);
  if (!present) throw new Error("The object is gone. Plan again to have it made anew.");

  const redetects = changed.has("detect_content_type") && values.detect_content_type && !config.content_type;
  const isUpload = namesData(config) && (redetects || changed.has("etag") || DATA.some((name) => changed.has(name)));
  const managed = asStored(prior.metadata);
  const others = Object.entries(metadataIn(present, "object")).filter(([key]) => !Object.hasOwn(managed, key));
  const setsExpiry =
    config.delete_at || memory.hasDeleteAt || changed.has("delete_after") || (isUpload && config.delete_after);
  const headers = {
    ...headersOf(values, { ...Object.fromEntries(others), ...asStored(values.metadata) }),
    ...Object.fromEntries(UNMANAGED.map((name) => [name, present[name]])),
    ...(setsExpiry ? expiryOf(config) : { "x-delete-at": present["x-delete-at"] }),
  };
  if (isUpload) {
    const keptType = config.copy_from ? undefined : present["content-type"];
    const data = await checkedData(cloud, config, signal);
    return upload(cloud, config, data, { headers: { ...headers, ...typeOf(config, keptType) } });
  }
  const rest = { "content-type": config.content_type || undefined, "x-object-manifest": present["x-object-manifest"] };
  await send(cloud, { ...objectAt(...splitPath(prior.id)), method: "POST", headers: { ...headers, ...rest } });
}

function headersOf(values: Values<ObjectSchema>, metadata: Values<ObjectSchema>["metadata"]): Headers {
  return {
    // Swift would store the provider's own "no-cache", and serve it with the object.
    "cache-control": undefined,
    "content-disposition": values.content_disposition || undefined,
    "content-encoding": values.content_encoding || undefined,
    ...metadataHeaders(metadata, "object"),
  };
}

function typeOf({ content_type, detect_content_type }: Values<ObjectSchema>, otherwise?: string): Headers {
  if (detect_content_type && !content_type) return { "x-detect-content-type": "true" };
  return { "content-type": content_type || otherwise };
}

function expiryOf({ delete_at, delete_after }: Values<ObjectSchema>): Headers {
  if (delete_at) return { "x-delete-at": String(secondsOf(delete_at)) };
  return delete_after ? { "x-delete-after": String(delete_after) } : {};
}

function timeOf(ms: number): string {
  return Number.isNaN(ms) ? "" : new Date(ms).toISOString().replace(/\.\d+Z$/, "Z");
}
