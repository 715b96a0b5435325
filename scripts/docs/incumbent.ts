import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../project.ts";
import type { Kind } from "./catalog.ts";

/** The names in the provider that ours replaces. Each type has its attributes' paths, such as `network.uuid`. */
export interface Incumbent extends Partial<Record<Kind, Readonly<Record<string, readonly string[]>>>> {
  readonly source: string;
  readonly version: string;
  /** The provider's arguments. */
  readonly provider: readonly string[];
}

export function readIncumbent(provider: string): Incumbent {
  return JSON.parse(readFileSync(join(root, "compat", `${provider}.json`), "utf8"));
}
