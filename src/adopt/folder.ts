import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const REPORT_FILE: string = "left-out.txt";

/** Refuses a folder with a configuration or a state, into which the engine would mix ours. */
export function assertFree(folder: string): void {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") return;
    throw new Error(`Cannot write into ${folder}: ${code === "ENOTDIR" ? "it is not a folder" : message}.`, { cause });
  }
  const taken = names.find((name) => name === REPORT_FILE || /\.(tf|tofu)(\.json)?$|\.tfstate$/.test(name));
  if (taken) throw new Error(`${folder} already has ${taken}, and nothing is overwritten. Name a new folder.`);
}

/** Writes all of the files, or none. */
export function writeAll(folder: string, files: ReadonlyMap<string, string>): void {
  assertFree(folder);
  const written: string[] = [];
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of files) {
      const path = join(folder, name);
      writeFileSync(path, "", { flag: "wx" });
      written.push(path);
      writeFileSync(path, text);
    }
  } catch (cause) {
    for (const path of written) rmSync(path);
    throw new Error(`Cannot write into ${folder}: ${(cause as Error).message}.`, { cause });
  }
}
