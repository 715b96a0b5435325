import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageHash } from "./hash.ts";
import { platform } from "./platform.ts";
import type { BuiltProvider } from "./providers.ts";

export interface Installation {
  folder: string;
  /** The version in the mirror that an engine picks when nothing pins one. */
  highestVersion: string;
}

/** Copies a provider into a filesystem mirror. An installed version never changes: lock files hold its checksum. */
export function installProvider(provider: BuiltProvider, mirror: string): Installation {
  const versions = join(mirror, provider.address);
  const folder = join(versions, provider.version, platform());

  if (!existsSync(folder)) copyWhole(provider.folder, folder, mirror);
  if (packageHash(provider.folder) !== packageHash(folder)) {
    throw new Error(`${folder} differs from this build of the same version. Delete that folder and install again.`);
  }

  const installed = readdirSync(versions).filter((version) => existsSync(join(versions, version, platform())));
  const highestVersion = installed.sort(new Intl.Collator("en", { numeric: true }).compare).at(-1) ?? provider.version;
  return { folder, highestVersion };
}

/** Copies through a rename, so that an engine never records the checksum of half a package. */
function copyWhole(source: string, target: string, scratchParent: string): void {
  mkdirSync(dirname(target), { recursive: true });
  const staging = mkdtempSync(join(scratchParent, ".staging-"));
  try {
    cpSync(source, join(staging, "package"), { recursive: true });
    renameSync(join(staging, "package"), target);
  } catch (error) {
    // Another installation may have got there first, as jobs that share a home do.
    if (!existsSync(target)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
