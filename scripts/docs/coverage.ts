import type { Case } from "./cases.ts";
import { type Documented, type Entry, entriesOf, KINDS, type Kind } from "./catalog.ts";
import { usesIn } from "./examples.ts";
import { type Incumbent, readIncumbent, typesOf } from "./incumbent.ts";
import { type Blocks, code, document, GENERATED, section, table } from "./markdown.ts";

const EVIDENCE = {
  "real service": "It is in a case that runs on [the lab](../lab/README.md), whose APIs are real but boot no guests.",
  "vendor document": "It is in a case that is checked against the vendor's API description. No real system was used.",
  "simulator only": "Its example, and any case that it is in, runs only on [the simulator](simulator.md).",
  "not built": "The incumbent has it, and Freehold does not.",
};

export interface Row {
  readonly kind: Kind;
  readonly type: string;
  readonly evidence: keyof typeof EVIDENCE;
  /** The path of its page, if it is built. */
  readonly path?: string;
  readonly note: string;
}

/** The incumbent's types and ours, by kind and name. */
export function coverageOf(documented: Documented, incumbent: Incumbent, cases: readonly Case[]): Row[] {
  const entries = entriesOf(documented);
  const usage = cases.map(({ steps, simulatorOnly }) => ({
    simulatorOnly,
    uses: steps.flatMap(({ hcl = "" }) => usesIn(hcl)),
  }));

  function judge({ kind, type, aliases }: Entry): Pick<Row, "evidence" | "note"> {
    const names = [type, ...aliases];
    const own = usage.filter(({ uses }) => uses.some((use) => use.kind === kind && names.includes(use.type)));
    if (own.some(({ simulatorOnly }) => !simulatorOnly)) return { evidence: documented.evidence, note: "" };
    const reasons = new Set(own.map(({ simulatorOnly }) => simulatorOnly));
    return { evidence: "simulator only", note: [...reasons].join(" ") || "It is in no case." };
  }

  return (Object.keys(KINDS) as Kind[]).flatMap((kind) => {
    const theirs = Object.keys(typesOf(incumbent, kind));
    const ours = entries.filter((entry) => entry.kind === kind);
    return [...new Set([...theirs, ...ours.map(({ type }) => type)])].sort().map((type): Row => {
      const entry = ours.find((entry) => entry.type === type || entry.aliases.includes(type));
      const origin = originOf(incumbent, kind, type);
      if (!entry) return { kind, type, evidence: "not built", note: origin };
      const { evidence, note } = judge(entry);
      return { kind, type, evidence, path: entry.path, note: `${origin} ${note}`.trim() };
    });
  });
}

function originOf({ retired, ...current }: Incumbent, kind: Kind, type: string): string {
  if (current[kind]?.[type]) return "";
  return retired?.[kind]?.[type]
    ? `The incumbent has retired it; ${retired.version} has it.`
    : "The incumbent lacks it.";
}

export function coveragePage(providers: readonly Documented[], cases: readonly Case[]): string {
  return document([
    GENERATED,
    "# Coverage",
    "Every type of the incumbents, the providers that Freehold replaces, with the evidence that ours works. " +
      "The evidence is derived from the configurations in `test/cases/`. For OpenStack, a test fails for any " +
      "argument that no case sets or checks; for the others a case need not set every argument.",
    table(["Evidence", "Meaning"], Object.entries(EVIDENCE)),
    ...providers.flatMap((documented) => providerSection(documented, cases)),
  ]);
}

function providerSection(documented: Documented, cases: readonly Case[]): Blocks {
  const { name } = documented.provider.definition;
  const incumbent = readIncumbent(name);
  const rows = coverageOf(documented, incumbent, cases);
  const kinds = Object.entries(KINDS)
    .map(([kind, word]) => ({ title: `${word}s`, rows: rows.filter((row) => row.kind === kind) }))
    .filter(({ rows }) => rows.length > 0);
  const totals = kinds.map(({ title, rows }) => [
    title,
    ...Object.keys(EVIDENCE).map((evidence) => rows.filter((row) => row.evidence === evidence).length),
    rows.length,
  ]);
  const cellsOf = ({ type, path, evidence, note }: Row): string[] => [
    path ? `[${code(type)}](reference/${name}/${path}.md)` : code(type),
    evidence,
    note,
  ];
  return [
    `## ${documented.title}`,
    `The incumbent is ${code(incumbent.source)} ${incumbent.version}.`,
    table(["Kind", ...Object.keys(EVIDENCE), "all"], totals),
    ...kinds.flatMap(({ title, rows }) =>
      section(`### ${title}`, table(["Type", "Evidence", "Note"], rows.map(cellsOf))),
    ),
  ];
}
