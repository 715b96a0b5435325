// The files of a release. Each function adds to what its folder has, so that earlier versions stay for their lock files.
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { sha256 } from "../../src/engine/hash.ts";
import { providerAddress } from "../../src/engine/providers.ts";

export interface Archive {
  name: string;
  version: string;
  platform: string;
  zip: Buffer;
}

const MANIFEST = { version: 1, metadata: { protocol_versions: ["6.0"] } };

/** Adds the command's archive, and gives its path. */
export function publishCommand(out: string, { name, version, platform, zip }: Archive): string {
  const stem = join(out, "cli", version, `${name}_${version}`);
  const file = `${stem}_${platform}.zip`;
  writeOnce(file, zip);
  addChecksum(`${stem}_SHA256SUMS`, file, zip);
  return file;
}

/** Adds a provider's archive to the registry's layout and to the network mirror, and gives its path in the first. */
export function publishProvider(out: string, { name, version, platform, zip }: Archive, h1: string): string {
  const stem = join(out, "registry", name, version, `terraform-provider-${name}_${version}`);
  const file = `${stem}_${platform}.zip`;
  const mirror = join(out, "mirror", providerAddress(name));
  const url = basename(file);
  writeOnce(file, zip);
  writeOnce(join(mirror, url), zip, file);
  writeOnce(`${stem}_manifest.json`, json(MANIFEST));
  addChecksum(`${stem}_SHA256SUMS`, file, zip);
  addChecksum(`${stem}_SHA256SUMS`, `${stem}_manifest.json`, json(MANIFEST));

  const listing = join(mirror, `${version}.json`);
  const { archives = {} } = JSON.parse(textOf(listing) || "{}");
  archives[platform] = { url, hashes: [h1, `zh:${sha256(zip)}`] };
  replace(listing, json({ archives: Object.fromEntries(Object.entries(archives).sort()) }));

  // The index comes last, so that a mirror that is being served never lists what it lacks.
  const versions = readdirSync(mirror).flatMap((each) => /^\d+\.\d+\.\d+(?=\.json$)/.exec(each) ?? []);
  replace(
    join(mirror, "index.json"),
    json({ versions: Object.fromEntries(versions.sort().map((each) => [each, {}])) }),
  );
  return file;
}

/** `twin` is a file with this content, whose space on the disk can be shared. */
function writeOnce(file: string, content: Buffer, twin?: string): void {
  if (existsSync(file)) {
    if (readFileSync(file).equals(content)) return;
    throw new Error(`${file} exists with other bytes. Lock files hold its hash, so it is not replaced.`);
  }
  mkdirSync(dirname(file), { recursive: true });
  try {
    if (twin) linkSync(twin, file);
  } catch {
    // Not every file system has links.
  }
  if (!existsSync(file)) replace(file, content);
}

function addChecksum(list: string, file: string, content: Buffer): void {
  const lines = new Set([...textOf(list).split("\n").filter(Boolean), `${sha256(content)}  ${basename(file)}`]);
  const nameIn = (line: string) => line.slice(line.indexOf(" "));
  const sorted = [...lines].sort((first, second) => (nameIn(first) < nameIn(second) ? -1 : 1));
  replace(list, Buffer.from(`${sorted.join("\n")}\n`));
}

function replace(file: string, content: Buffer): void {
  writeFileSync(`${file}.partial`, content);
  renameSync(`${file}.partial`, file);
}

function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

function json(value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
}
