import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, mkdtemp, open, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { ArgumentError, type Values } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import type { ImageSchema } from "./schema.ts";

export interface SourceFile {
  readonly path: string;
  readonly size: number;
}

const MAGIC = { gzip: "1f8b", bzip2: "425a68", xz: "fd377a585a00", zstd: "28b52ffd" };

/** Runs `use` with the image's data in a file, which is downloaded and unpacked in `folder` if need be. */
export async function withSource(
  cloud: Cloud,
  values: Values<ImageSchema>,
  { folder, signal }: { folder: string; signal: AbortSignal },
  use: (file: SourceFile) => Promise<void>,
): Promise<void> {
  const { local_file_path, image_source_url, decompress } = values;
  if (local_file_path) await blame("local_file_path", assertReadable(local_file_path));
  if (local_file_path && !decompress) return use(await measured(local_file_path));

  const scratch = await blame("image_cache_path", makeScratch(folder));
  try {
    let path = local_file_path || join(scratch, "download");
    if (!local_file_path)
      await blame("image_source_url", download(cloud, image_source_url ?? "", values, path, signal));
    if (decompress) path = await blame("decompress", unpack(path, join(scratch, "unpacked"), signal));
    await use(await measured(path));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function blame<T>(argument: string, work: Promise<T>): Promise<T> {
  return work.catch((error: Error) => {
    throw new ArgumentError(argument, `${argument}: ${error.message}`);
  });
}

async function assertReadable(path: string): Promise<void> {
  if (!(await stat(path)).isFile()) throw new Error(`${path} is not a file.`);
  await (await open(path)).close();
}

async function measured(path: string): Promise<SourceFile> {
  return { path, size: (await stat(path)).size };
}

async function makeScratch(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  return mkdtemp(join(folder, "image-"));
}

async function download(cloud: Cloud, url: string, values: Values<ImageSchema>, path: string, signal: AbortSignal) {
  const { image_source_username: username, image_source_password: password } = values;
  const { body } = await cloud.download(url, username ? { username, password: password ?? "" } : undefined);
  await pipeline(body, createWriteStream(path), { signal });
}

/** The format is told by the data, as servers often mislabel it. Data that is not compressed stays where it is. */
async function unpack(path: string, target: string, signal: AbortSignal): Promise<string> {
  const head = Buffer.concat(await createReadStream(path, { end: 7 }).toArray()).toString("hex");
  const [format] = Object.entries(MAGIC).find(([, magic]) => head.startsWith(magic)) ?? [];
  if (!format) return path;
  if (format === "gzip") {
    await pipeline(createReadStream(path), createGunzip(), createWriteStream(target), { signal });
    return target;
  }

  const [input, output] = [await open(path), await open(target, "w")];
  try {
    const program = spawn(format, ["-dc"], { stdio: [input.fd, output.fd, "ignore"], signal });
    const [status] = await once(program, "close").catch((error: NodeJS.ErrnoException) => {
      throw error.code === "ENOENT" ? new Error(`The data needs the program ${format}, which is not on PATH.`) : error;
    });
    if (status !== 0) throw new Error(`${format} could not unpack the data.`);
    return target;
  } finally {
    await Promise.all([input.close(), output.close()]);
  }
}
