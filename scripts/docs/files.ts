import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../project.ts";
import { loadCases } from "./cases.ts";
import { entriesOf } from "./catalog.ts";
import { coveragePage } from "./coverage.ts";
import { readExample } from "./examples.ts";
import { indexPage, typePage } from "./pages.ts";
import { PROVIDERS } from "./providers.ts";
import { withFigures } from "./readme.ts";

/** Every page in this folder is generated. */
const REFERENCE = "docs/reference";

/** Texts, by their path in the checkout. */
export type Pages = ReadonlyMap<string, string>;

export async function renderPages(): Promise<Pages> {
  const cases = (await loadCases()).map(([, testCase]) => testCase);
  const pages = new Map([
    ["docs/coverage.md", coveragePage(PROVIDERS, cases)],
    ["README.md", withFigures(readFileSync(join(root, "README.md"), "utf8"), PROVIDERS, cases)],
  ]);
  for (const documented of PROVIDERS) {
    const provider = documented.provider.definition.name;
    pages.set(`${REFERENCE}/${provider}/index.md`, indexPage(documented, readExample({ provider, path: "provider" })));
    for (const entry of entriesOf(documented)) {
      pages.set(`${REFERENCE}/${provider}/${entry.path}.md`, typePage(entry, readExample(entry)));
    }
  }
  return pages;
}

/** The paths of the pages that are missing, different or left over. */
export function stalePages(checkout: string, pages: Pages): string[] {
  const read = (path: string): string | undefined =>
    existsSync(join(checkout, path)) ? readFileSync(join(checkout, path), "utf8") : undefined;
  const folder = join(checkout, REFERENCE);
  const present = (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${REFERENCE}/${name}`);
  return [...new Set([...pages.keys(), ...present])].filter((path) => read(path) !== pages.get(path));
}

/** Returns the paths that it wrote or removed. */
export function updatePages(checkout: string, pages: Pages): string[] {
  const stale = stalePages(checkout, pages);
  for (const path of stale) {
    const [file, text] = [join(checkout, path), pages.get(path)];
    if (text === undefined) {
      rmSync(file);
    } else {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  }
  return stale;
}
