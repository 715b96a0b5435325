// Where templates, environments and the files that they name are read from.
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { showUrl } from "../../../http/redact.ts";
import { readSmallFile } from "../../../http/text-file.ts";
import type { Cloud } from "../client/index.ts";

const LARGEST_DOWNLOAD = 1024 * 1024;

export function workingFolder(): URL {
  return pathToFileURL(`${process.cwd()}/`);
}

/** Resolves a path or a URL that stands in the document at `base`. */
export function locate(reference: string, base: URL): URL {
  if (base.protocol === "file:" && !/^(https?|file):/i.test(reference)) {
    return pathToFileURL(resolve(fileURLToPath(new URL(".", base)), reference));
  }
  if (!URL.canParse(reference, base.href)) throw new Error("A file is named by a URL that is not valid.");
  return new URL(reference, base);
}

export function describe(location: URL): string {
  return location.protocol === "file:" ? fileURLToPath(location) : showUrl(location, true);
}

/** The text exactly as it is: Heat may replace a server whose script differs by a line ending. */
export async function readText(cloud: Cloud, location: URL): Promise<string> {
  const refuse = (complaint: string): Error => new Error(`${describe(location)} ${complaint}.`);
  const bytes =
    location.protocol === "file:" ? readSmallFile(fileURLToPath(location), refuse) : await download(cloud, location);
  if (!bytes) throw refuse("does not exist");
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw refuse("is not UTF-8 text");
  }
}

async function download(cloud: Cloud, location: URL): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await cloud.download(location.href)).body) {
    size += chunk.length;
    if (size > LARGEST_DOWNLOAD) throw new Error(`${describe(location)} is larger than the limit of 1 MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
