// Only v3 takes an image's bytes, so both generations' resources upload through it.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { ArgumentError } from "../../../../sdk/index.ts";
import type { Prism } from "../../client/index.ts";
import { type Checksum, V3_ALGORITHMS, v3Images } from "./api.ts";

export interface ImageFile {
  readonly path: string;
  readonly length: number;
  readonly checksum: Checksum;
}

/** Reads the file through once, so that a wrong one is refused before an image is made for it. */
export async function inspect(path: string, expected: Checksum | undefined, signal: AbortSignal): Promise<ImageFile> {
  const refuse = (fault: string): never => {
    throw new ArgumentError("source_path", `source_path ${JSON.stringify(path)} ${fault}.`);
  };
  const unreadable = (error: Error): never => {
    signal.throwIfAborted();
    return refuse(`cannot be read: ${error.message}`);
  };
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) refuse("is not a file");
  if (stats.size === 0) refuse("is empty");

  const algorithm = expected?.algorithm ?? "sha256";
  const digest = await digestOf(path, algorithm, signal).catch(unreadable);
  if (expected && digest !== expected.digest.toLowerCase()) {
    throw new ArgumentError("checksum", `The ${algorithm} checksum of ${path} is ${digest}, not ${expected.digest}.`);
  }
  return { path, length: stats.size, checksum: { algorithm, digest } };
}

async function digestOf(path: string, algorithm: string, signal: AbortSignal): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1024 * 1024 })) hash.update(chunk);
  return hash.digest("hex");
}

/** Streams the file into an empty image. Prism is given the checksum, so it notices a file that changed meanwhile. */
export async function upload(prism: Prism, id: string, { path, length, checksum }: ImageFile): Promise<void> {
  const call = {
    method: "PUT",
    path: [v3Images.path, id, "file"],
    headers: {
      "content-type": "application/octet-stream",
      "x-nutanix-checksum-type": V3_ALGORITHMS[checksum.algorithm],
      "x-nutanix-checksum-bytes": checksum.digest,
    },
    upload: { length, open: () => createReadStream(path, { end: length - 1 }) },
  } as const;
  // An image takes its contents only once.
  await prism.v3.once(call, async (v3) => (await v3.settled(v3Images, id)).status?.resources?.size_bytes || undefined);
  await prism.v3.settled(v3Images, id);
}
