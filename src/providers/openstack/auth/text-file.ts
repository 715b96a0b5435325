import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { codeOf } from "../../../http/errors.ts";
import { SettingError } from "./settings.ts";

const largestFile = 1024 * 1024;

const causes: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EISDIR: "it is a folder",
};

/** A small file's bytes, or `undefined` if there is no such file. `name` stands for it in errors. */
export async function readSmallFile(path: string, name: string, argument?: string): Promise<Buffer | undefined> {
  let bytes: Buffer;
  try {
    bytes = await buffer(createReadStream(path, { end: largestFile }));
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new SettingError(`${name} cannot be read: ${causes[code] ?? code}.`, argument);
  }
  if (bytes.length > largestFile) throw new SettingError(`${name} is larger than the limit of 1 MiB.`, argument);
  return bytes;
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
