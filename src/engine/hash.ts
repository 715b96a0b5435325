import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The `h1:` hash that a lock file holds for the package in `folder`. It covers names and contents, but not modes. */
export function packageHash(folder: string): string {
  const names = filesIn(folder).sort((first, second) => Buffer.compare(Buffer.from(first), Buffer.from(second)));
  const listing = names.map((name) => `${sha256(readFileSync(join(folder, name)))}  ${name}\n`).join("");
  return `h1:${createHash("sha256").update(listing).digest("base64")}`;
}

/** The paths of all files beneath `folder`, relative to it and with forward slashes. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder).flatMap((name) =>
    statSync(join(folder, name)).isDirectory() ? filesIn(join(folder, name)).map((file) => `${name}/${file}`) : name,
  );
}
