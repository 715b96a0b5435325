import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../project.ts";

export const CASES: string = join(root, "test", "cases");

/** The part of a test case that is evidence. */
export interface Case {
  readonly steps: readonly { readonly hcl?: string }[];
  readonly simulatorOnly?: string;
}

/** Every case that a `.case.ts` file exports, with the name of the export. */
export async function loadCases(): Promise<[string, Case][]> {
  const files = readdirSync(CASES, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".case.ts"));
  const modules = await Promise.all(files.sort().map((file) => import(pathToFileURL(join(CASES, file)).href)));
  return modules.flatMap((exports) => Object.entries<Case>(exports)).filter(([, value]) => Array.isArray(value?.steps));
}
