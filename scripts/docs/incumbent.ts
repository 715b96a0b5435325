import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../project.ts";
import type { Kind } from "./catalog.ts";

/** The types of one release. Each has its attributes' paths, such as `network.uuid`. */
interface Release extends Partial<Record<Kind, Readonly<Record<string, readonly string[]>>>> {
  readonly version: string;
}

/** The names in the provider that ours replaces. */
export interface Incumbent extends Release {
  readonly source: string;
  /** The types that it has dropped, as an older release had them. */
  readonly retired?: Release;
  /** The provider's arguments. */
  readonly provider: readonly string[];
}

export function readIncumbent(provider: string): Incumbent {
  return JSON.parse(readFileSync(join(root, "compat", `${provider}.json`), "utf8"));
}

/** Its types of one kind, the retired ones included. */
export function typesOf(incumbent: Incumbent, kind: Kind): Readonly<Record<string, readonly string[]>> {
  return { ...incumbent.retired?.[kind], ...incumbent[kind] };
}
