import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { ArgumentError } from "../../../../sdk/index.ts";

export const BLOCK_SIZE: number = 512;

/** The most that the rack takes in one request. */
const CHUNK_SIZE = 512 * 1024;
const ZEROS = Buffer.alloc(CHUNK_SIZE);

/** How files begin that the rack would store as they are, and never boot. */
const SIGNATURES = { qcow2: "514649fb", VMDK: "4b444d56", gzip: "1f8b08", xz: "fd377a585a00", zstd: "28b52ffd" };

export interface Chunk {
  readonly offset: number;
  readonly data: Buffer;
}

/** The size of a raw disk image. Any other file is refused. */
export async function measure(path: string): Promise<number> {
  const refuse = (fault: string): never => {
    throw new ArgumentError("source_file", `source_file ${JSON.stringify(path)} ${fault}.`);
  };
  const stats = await stat(path).catch((error: Error) => refuse(`cannot be read: ${error.message}`));
  if (!stats.isFile()) refuse("is not a file");
  if (stats.size === 0) refuse("is empty");

  const file = await open(path).catch((error: Error) => refuse(`cannot be read: ${error.message}`));
  const { buffer } = await file.read(Buffer.alloc(8), 0, 8, 0).finally(() => file.close());
  const [format] = Object.entries(SIGNATURES).find(([, start]) => buffer.toString("hex").startsWith(start)) ?? [];
  if (format)
    refuse(`is in ${format} format, and must be a raw disk image: unpack it, or use \`qemu-img convert -O raw\``);
  return stats.size;
}

/** The file in whole blocks, without the chunks that are all zeros, as a new disk is. Throws at the end if it is not as expected. */
export async function* chunksOf(path: string, size: number, sha256: string | null): AsyncGenerator<Chunk> {
  const hash = createHash("sha256");
  let offset = 0;
  for await (const data of createReadStream(path, { highWaterMark: CHUNK_SIZE }) as AsyncIterable<Buffer>) {
    hash.update(data);
    const padded = Math.ceil(data.length / BLOCK_SIZE) * BLOCK_SIZE;
    if (!data.equals(ZEROS.subarray(0, data.length))) yield { offset, data: Buffer.concat([data], padded) };
    offset += data.length;
  }
  if (offset !== size) throw new ArgumentError("source_file", "source_file changed while it was being uploaded.");
  const actual = hash.digest("hex");
  if (sha256 && actual !== sha256.toLowerCase()) {
    throw new ArgumentError("source_sha256", `The file's SHA-256 is ${actual}, not ${sha256}.`);
  }
}
