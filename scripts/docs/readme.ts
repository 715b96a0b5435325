// The README's figures of coverage, which stand between two marks.
import type { Case } from "./cases.ts";
import type { Documented, Kind } from "./catalog.ts";
import { coverageOf } from "./coverage.ts";
import { readIncumbent } from "./incumbent.ts";

const MARKED = /(<!-- `npm run docs` writes from here -->\n).*?(<!-- to here -->)/s;

export function withFigures(readme: string, providers: readonly Documented[], cases: readonly Case[]): string {
  if (!MARKED.test(readme)) throw new Error("The README has lost the marks around its figures of coverage.");
  const figures = alignedTable(
    ["Provider", "The incumbent's resources", "Its data sources", "Evidence for those"],
    providers.map((documented) => figuresOf(documented, cases)),
  );
  return readme.replace(MARKED, (_, start, end) => `${start}\n${figures}\n\n${end}`);
}

/** Unlike the generated pages, the README is held to the formatter's layout. */
function alignedTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((cells) => cells[column]?.length ?? 0)));
  return [header, widths.map((width) => "-".repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}

function figuresOf(documented: Documented, cases: readonly Case[]): string[] {
  const incumbent = readIncumbent(documented.provider.definition.name);
  const theirs = coverageOf(documented, incumbent, cases).filter(({ kind, type }) => incumbent[kind]?.[type]);
  const built = theirs.filter(({ evidence }) => evidence !== "not built");
  const share = (wanted: Kind): string =>
    [built, theirs].map((rows) => rows.filter(({ kind }) => kind === wanted).length).join(" of ");
  const counted = built.filter(({ kind }) => kind === "resources" || kind === "data-sources");
  const evidence = [...new Set(counted.map((row) => row.evidence))]
    .sort()
    .map((name) => `${name}: ${counted.filter((row) => row.evidence === name).length}`);
  return [documented.title, share("resources"), share("data-sources"), evidence.join("; ")];
}
