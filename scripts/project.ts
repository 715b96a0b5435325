import { join } from "node:path";
import { type EngineOptions, ensureEngine } from "../src/engine/opentofu.ts";

/** The root of the checkout. */
export const root: string = join(import.meta.dirname, "..");

export const engineOptions: EngineOptions = { env: process.env, toolsDir: join(root, ".tools"), log: console.error };

/** The user's engine, or the pinned OpenTofu in `.tools/`. */
export function projectEngine(): Promise<string> {
  return ensureEngine(engineOptions);
}

/** The path of a program that a dependency provides. */
export function tool(name: string): string {
  return join(root, "node_modules", ".bin", name);
}
