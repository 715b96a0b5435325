import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { entriesOf } from "../../scripts/docs/catalog.ts";
import { EXAMPLES, parseExample, readExample, usesIn } from "../../scripts/docs/examples.ts";
import { renderPages, stalePages, updatePages } from "../../scripts/docs/files.ts";
import { indexPage, typePage } from "../../scripts/docs/pages.ts";
import { PROVIDERS } from "../../scripts/docs/providers.ts";
import { root } from "../../scripts/project.ts";
import { toy } from "./toy.ts";

test("no generated page is stale", async () => {
  expect(stalePages(root, await renderPages()), "Run `npm run docs`.").toEqual([]);
});

test("every link in a generated page leads somewhere", async () => {
  for (const [path, text] of await renderPages()) {
    for (const [, target] of text.matchAll(/\]\((?!https:)([^)]+)\)/g)) {
      const [file, anchor] = target.split("#");
      const isThere = file ? existsSync(join(root, dirname(path), file)) : text.includes(`<a id="${anchor}">`);
      expect(isThere, `${target} in ${path}`).toBe(true);
    }
  }
});

test("an update writes what is missing or edited, and removes the pages of former types", () => {
  const checkout = mkdtempSync(join(tmpdir(), "freehold-pages-"));
  onTestFinished(() => rmSync(checkout, { recursive: true }));
  const [kept, edited, former, added] = ["a", "b", "c", "d"].map((name) => `docs/reference/toy/resources/${name}.md`);
  const pagesAt = (...paths) => new Map(paths.map((path) => [path, "text"]));
  updatePages(checkout, pagesAt(kept, edited, former));
  writeFileSync(join(checkout, edited), "other");

  expect(updatePages(checkout, pagesAt(kept, edited, added))).toEqual([edited, added, former]);
  expect(readdirSync(join(checkout, dirname(kept)))).toEqual(["a.md", "b.md", "d.md"]);
  expect(readFileSync(join(checkout, edited), "utf8")).toBe("text");
});

test.each(PROVIDERS)("$title has one example for each page, which uses its type", (documented) => {
  const entries = entriesOf(documented);
  const folder = join(root, EXAMPLES, documented.provider.definition.name);
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".tf"));
  expect(files.sort()).toEqual(["provider.tf", ...entries.map(({ path }) => `${path}.tf`)].sort());
  for (const entry of entries) {
    const { kind, type } = entry;
    expect(usesIn(readExample(entry).hcl), entry.path).toContainEqual(expect.objectContaining({ kind, type }));
  }
});

describe("a page", () => {
  const entries = entriesOf(toy);
  const example = { hcl: 'resource "toy_disk_v2" "data" {}', importId: "<name>" };
  const pageAt = (path) =>
    typePage(
      entries.find((entry) => entry.path === path),
      example,
    );

  test("exists for each kind of type, but not for an alias, which is a line on the newest version's", () => {
    expect(entries.map(({ path, aliases }) => [path, ...aliases])).toEqual([
      ["resources/disk_v1"],
      ["resources/disk_v2", "toy_disk"],
      ["data-sources/disk_v2"],
      ["ephemeral-resources/token"],
      ["functions/pad"],
    ]);
    expect(pageAt("resources/disk_v2")).toContain("Also named `toy_disk`.");
    for (const { path } of entries) expect(indexPage(toy, example)).toContain(`](${path}.md)`);
  });

  test("says when its example needs an administrator, and when its type cannot be imported", () => {
    const marked = parseExample(`# Runs as: admin\n# Import id: none\n\n${example.hcl}\n`);
    expect(marked).toEqual({ hcl: example.hcl, importId: null, needsAdmin: true });
    expect(typePage(entries[1], marked)).toMatch(/needs an administrator's login.*It cannot be imported\.\n$/s);
    expect(() => parseExample("# Runs as: root\n")).toThrow("not as root");
  });

  test("has the registry's front matter", () => {
    expect(parse(pageAt("resources/disk_v2").split("---")[1])).toEqual({
      page_title: "toy_disk_v2 Resource - toy",
      subcategory: "Other",
      description: 'A disk: "fast" | slow.',
    });
  });

  test("says all that is declared of a field", () => {
    const page = pageAt("resources/disk_v2");
    expect(page.slice(page.indexOf("## Arguments")).split(/\n+/)).toEqual([
      "## Arguments",
      "### Required",
      "- `name` (string, **replaces**) Its name.",
      "### Optional",
      '- `bus` (string) Its bus. One of `"ide"`, `"scsi"`. Default: `"scsi"`.',
      "- `size` (whole number, computed) Its size. Conflicts with `image`.",
      "- `image` (string, not imported) **Deprecated.** Use a snapshot. Its content. Conflicts with `size`.",
      "- `key` (string, sensitive, write-only) Its key.",
      "- `part` ([block list](#nested--part), at most 4, **replaces**) A partition.",
      "## Read-only attributes",
      "- `id` (string) The object's id.",
      "- `users` (map of list of string) Its users.",
      "## Nested blocks and objects",
      '<a id="nested--part"></a>',
      "### `part`",
      "Any change here replaces the object.",
      "Optional:",
      '- `flags` (set of string) Its flags. Each is one of `"boot"`.',
      "- `mount` ([object](#nested--part--mount)) Its mount.",
      '<a id="nested--part--mount"></a>',
      "### `part.mount`",
      "Any change here replaces the object.",
      "Required:",
      "- `path` (string) Its path.",
      "## Timeouts",
      "An optional `timeouts` block limits how long each operation may take.",
      "- `create` (string) A duration; `5m` unless set.",
      "## Import",
      "```terraform",
      "import {",
      "  to = toy_disk_v2.data",
      '  id = "<name>"',
      "}",
      "```",
      "",
    ]);
  });

  test("of a function has its signature", () => {
    expect(pageAt("functions/pad")).toContain("`provider::toy::pad(text, width)` returns: string.");
    expect(pageAt("functions/pad")).toContain("May be null: `width`.");
  });
});
