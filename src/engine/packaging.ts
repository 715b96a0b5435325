import { realpathSync } from "node:fs";
import { dirname } from "node:path";

/** Whether this program is an executable of `npm run release`, which has its runtime inside. The build fixes this. */
export function isCompiled(): boolean {
  return process.env.FREEHOLD_PACKAGING === "compiled";
}

/** The folder that has the command and `providers/`. A compiled program's modules are in no real folder. */
export function distFolder(moduleFolder: string): string {
  return isCompiled() ? dirname(realpathSync(process.execPath)) : moduleFolder;
}
