/** What a client may write to an image, on creation and by JSON patch. */
import { isObject, omit } from "../../core/json.ts";
import type { Caller } from "../api/call.ts";
import { badRequest, conflict, forbidden } from "../api/errors.ts";
import {
  array,
  nullable,
  oneOf,
  type Schema,
  SchemaError,
  strictBoolean,
  strictInteger,
  string,
} from "../api/schema.ts";
import { str } from "../api/values.ts";
import { type Image, notAuthorized } from "./state.ts";

export const VISIBILITIES: readonly string[] = ["community", "public", "private", "shared"];

const FIELDS = new Map<string, Schema<unknown>>(
  Object.entries({
    name: nullable(string()),
    owner: nullable(string()),
    visibility: oneOf(...VISIBILITIES),
    protected: strictBoolean,
    os_hidden: strictBoolean,
    disk_format: oneOf(null, "ami", "ari", "aki", "vhd", "vhdx", "vmdk", "raw", "qcow2", "vdi", "iso", "ploop"),
    container_format: oneOf(null, "ami", "ari", "aki", "bare", "ovf", "ova", "docker", "compressed"),
    min_disk: strictInteger(),
    min_ram: strictInteger(),
    tags: (value: unknown, field: string) => [...new Set(array(string())(value, field))],
  }),
);
const READ_ONLY = [
  "id",
  "status",
  "size",
  "virtual_size",
  "checksum",
  "os_hash_algo",
  "os_hash_value",
  "created_at",
  "updated_at",
  "self",
  "file",
  "schema",
  "direct_url",
  "stores",
];
const RESERVED = ["locations", "location", "deleted", "deleted_at"];

export function checked<T>(schema: Schema<T>, value: unknown, field: string): T {
  try {
    return schema(value, field);
  } catch (error) {
    throw error instanceof SchemaError
      ? badRequest(`Provided object does not match schema 'image': ${error.reason}`)
      : error;
  }
}

function checkWritable(name: string): void {
  if (READ_ONLY.includes(name)) throw forbidden(`Attribute '${name}' is read-only.`);
  if (RESERVED.includes(name) || name.startsWith("os_glance")) throw forbidden(`Attribute '${name}' is reserved.`);
}

/** A copy of the image with one field or property set. */
export function withValue(image: Image, name: string, value: unknown, caller: Caller): Image {
  checkWritable(name);
  const schema = FIELDS.get(name);
  if (!schema) {
    checked(string({ min: 1 }), name, name);
    return { ...image, properties: { ...image.properties, [name]: checked(string({ max: 65_535 }), value, name) } };
  }
  const next = { ...image, [name]: checked(schema, value, name) };
  if (name.endsWith("_format") && image.status !== "queued") {
    throw forbidden(`Attribute ${name} can be only replaced for a queued image.`);
  }
  if (!caller.isAdmin && name === "visibility" && value === "public") throw notAuthorized("publicize_image");
  if (!caller.isAdmin && next.owner !== image.owner)
    throw forbidden(`You are not permitted to create images owned by '${next.owner}'`);
  return next;
}

/** A copy of the image with every operation of the patch applied. */
export function patched(image: Image, patch: unknown, caller: Caller): Image {
  if (!Array.isArray(patch) || !patch.every(isObject))
    throw badRequest("Request body must be a JSON array of operation objects.");
  return patch.reduce<Image>((next, operation) => applyOperation(next, operation, caller), image);
}

function applyOperation(image: Image, { op, path, value }: Record<string, unknown>, caller: Caller): Image {
  if (op !== "add" && op !== "replace" && op !== "remove") {
    throw badRequest(`Invalid operation: \`${str(op)}\`. It must be one of the following: add, remove, replace.`);
  }
  if (typeof path !== "string" || !/^\/[^/]+$/.test(path))
    throw badRequest(`Invalid JSON pointer for this resource: '${str(path)}'`);
  const name = path.slice(1).replaceAll("~1", "/").replaceAll("~0", "~");
  checkWritable(name);
  if (op !== "add" && !FIELDS.has(name) && !Object.hasOwn(image.properties, name))
    throw conflict(`Property ${name} does not exist.`);
  if (op === "remove") {
    if (FIELDS.has(name)) throw forbidden(`Property ${name} may not be removed.`);
    return { ...image, properties: omit(image.properties, name) };
  }
  if (value === undefined) throw badRequest(`Operation "${op}" requires a member named "value".`);
  if (name === "owner" && !caller.isAdmin) throw forbidden("Owner can't be updated by non admin.");
  return withValue(image, name, value, caller);
}
