import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { isWindows } from "./platform.ts";

/**
 * The absolute path of the engine: `FREEHOLD_ENGINE` (a path, or a name on PATH), else `tofu`, else `terraform`.
 * Throws if `FREEHOLD_ENGINE` names no program, since falling back would run an engine that the user did not choose.
 */
export function findEngine(env: NodeJS.ProcessEnv): string | undefined {
  const chosen = env.FREEHOLD_ENGINE;
  if (!chosen) return findProgram("tofu", env) ?? findProgram("terraform", env);

  const engine = findProgram(chosen, env);
  if (!engine) throw new Error(`FREEHOLD_ENGINE is "${chosen}", which is not a program. Name tofu or terraform.`);
  return engine;
}

/** The absolute path that a shell would run for `name`. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const isPath = name.includes("/") || (isWindows() && name.includes("\\"));
  // A copy of the environment keeps the spelling that Windows gives the variable.
  const folders = isPath ? ["."] : (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const file = isWindows() && !/\.exe$/i.test(name) ? `${name}.exe` : name;
  return folders.map((folder) => resolve(folder, file)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
