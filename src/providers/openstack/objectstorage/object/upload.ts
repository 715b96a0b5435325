import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { ArgumentError, type Values } from "../../../../sdk/index.ts";
import type { Call, Cloud, Headers } from "../../client/index.ts";
import { isRefusal } from "../../errors.ts";
import { escaped, find, objectAt, send } from "../api.ts";
import { bareEtag, type ObjectSchema, sourceOf } from "./schema.ts";

type Config = Values<ObjectSchema>;

export interface Data {
  readonly upload?: Call["upload"];
  readonly headers: Headers;
  /** The MD5 that the stored object must have, where it can be known. */
  readonly md5?: string;
}

/** Whether the configuration says where the data comes from. An imported object need not. */
export function namesData({ content, source, copy_from, object_manifest }: Record<keyof Config, unknown>): boolean {
  return content !== null || Boolean(source || copy_from || object_manifest);
}

/** Opens and measures the data that the configuration names. */
export async function checkedData(cloud: Cloud, config: Config, signal: AbortSignal): Promise<Data> {
  const data = await dataOf(cloud, config, signal);
  if (config.etag && data.md5 && bareEtag(config.etag) !== data.md5) {
    throw new ArgumentError("etag", `etag is ${config.etag}, but the data's MD5 is ${data.md5}. Nothing was written.`);
  }
  return data;
}

/** Writes the object whole. Swift checks the data against its MD5, and keeps what it had if they differ. */
export async function upload(
  cloud: Cloud,
  config: Config,
  data: Data,
  { headers, repeatable }: Pick<Call, "headers" | "repeatable">,
): Promise<void> {
  await send(cloud, {
    ...objectAt(config.container_name, config.name),
    method: "PUT",
    headers: { "content-type": undefined, ...headers, ...data.headers },
    upload: data.upload,
    repeatable,
  }).catch((error: unknown) => {
    if (isRefusal(error, 422)) {
      throw new Error(`The data changed while it was read or sent, so Swift did not store it.\n${error.message}`);
    }
    if (isRefusal(error, 404) && error.isNotFound) {
      throw new ArgumentError("container_name", `There is no container ${JSON.stringify(config.container_name)}.`);
    }
    throw error;
  });
}

/** Whether a stored object has this data, as far as its headers can show. */
export function holdsData(stored: Headers, { md5, headers }: Data): boolean {
  if (md5) return bareEtag(stored.etag ?? "") === md5;
  return stored["x-object-manifest"] === headers["x-object-manifest"];
}

async function dataOf(cloud: Cloud, config: Config, signal: AbortSignal): Promise<Data> {
  if (config.copy_from) return copyOf(cloud, config.copy_from);
  if (config.object_manifest) return { headers: { "x-object-manifest": escaped(config.object_manifest) } };
  if (config.source) {
    return fileAt(config.source, signal).catch((error: Error) => {
      throw new ArgumentError("source", `source: ${error.message}`);
    });
  }
  const bytes = Buffer.from(config.content ?? "");
  const md5 = createHash("md5").update(bytes).digest("hex");
  return { md5, headers: { etag: md5 }, upload: { open: () => Readable.from([bytes]), length: bytes.length } };
}

/** The file is read twice, since its MD5 goes in a header. */
async function fileAt(path: string, signal: AbortSignal): Promise<Data> {
  if (!(await stat(path)).isFile()) throw new Error(`${path} is not a file.`);
  const hash = createHash("md5");
  const buffer = Buffer.alloc(1 << 20);
  const file = await open(path);
  let length = 0;
  try {
    for (;;) {
      signal.throwIfAborted();
      const { bytesRead } = await file.read(buffer);
      if (bytesRead === 0) break;
      hash.update(buffer.subarray(0, bytesRead));
      length += bytesRead;
    }
  } finally {
    await file.close();
  }
  const md5 = hash.digest("hex");
  return { md5, headers: { etag: md5 }, upload: { open: () => createReadStream(path), length } };
}

async function copyOf(cloud: Cloud, path: string): Promise<Data> {
  const [container, name] = sourceOf(path);
  const original = await find(cloud, objectAt(container, name));
  if (!original) throw new ArgumentError("copy_from", `There is no object ${JSON.stringify(path)} to copy.`);
  const isJoined = original["x-object-manifest"] || original["x-static-large-object"];
  return {
    md5: isJoined ? undefined : bareEtag(original.etag ?? ""),
    // Swift would apply a condition to the original, and copy nothing.
    headers: { "x-copy-from": escaped(`/${container}/${name}`), "if-none-match": undefined },
  };
}
