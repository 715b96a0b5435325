import { join } from "node:path";
import { ensureEngine } from "../src/engine/opentofu.ts";

/** The root of the checkout. */
export const root: string = join(import.meta.dirname, "..");

/** The user's engine, or the pinned OpenTofu in `.tools/`. */
export function projectEngine(): Promise<string> {
  return ensureEngine({ env: process.env, toolsDir: join(root, ".tools"), log: console.error });
}
