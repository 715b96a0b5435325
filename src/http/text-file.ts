// Reads the files that say how to connect: credentials, certificates and keys.
import { closeSync, openSync, readSync } from "node:fs";
import { codeOf } from "./errors.ts";

const largestFile = 1024 * 1024;

const causes: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EISDIR: "it is a folder",
};

/** A small file's bytes, or `undefined` if there is no such file. `refuse` gets the end of a sentence about it. */
export function readSmallFile(path: string, refuse: (complaint: string) => Error): Buffer | undefined {
  let bytes: Buffer;
  try {
    bytes = readStart(path, largestFile + 1);
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw refuse(`cannot be read: ${causes[code] ?? code}`);
  }
  if (bytes.length > largestFile) throw refuse("is larger than the limit of 1 MiB");
  return bytes;
}

/** A pipe or a device has no size to check beforehand. */
function readStart(path: string, most: number): Buffer {
  const bytes = Buffer.alloc(most);
  const file = openSync(path, "r");
  try {
    for (let length = 0; ; ) {
      const read = readSync(file, bytes, length, most - length, null);
      if (read === 0) return bytes.subarray(0, length);
      length += read;
    }
  } finally {
    closeSync(file);
  }
}

/** Decodes UTF-8, or the UTF-16 that Windows tools write, into lines that end in LF. Anything else is `undefined`. */
export function decodeText(bytes: Buffer): string | undefined {
  const mark = bytes.subarray(0, 2).toString("hex");
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text.replace(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}
