import { nestedFields, type Spec } from "../../src/sdk/schema/spec.ts";
import { type Documented, type Entry, entriesOf, KINDS } from "./catalog.ts";
import { type Example, usesIn } from "./examples.ts";
import { fieldList, LEGEND, nestedSections, schemaSections, typeName } from "./fields.ts";
import { type Blocks, code, document, fenced, GENERATED, section, table } from "./markdown.ts";

export function typePage(entry: Entry, example: Example): string {
  const { kind, type, description, subcategory, provider, aliases } = entry;
  return document([
    frontMatter(`${type} ${KINDS[kind]} - ${provider}`, subcategory, description),
    GENERATED,
    `# ${type} (${KINDS[kind]})`,
    description,
    aliases.length > 0 ? `Also named ${aliases.map(code).join(" and ")}.` : "",
    entry.deprecated ? `**Deprecated.** ${entry.deprecated}` : "",
    "## Example",
    example.needsAdmin ? "It needs an administrator's login." : "",
    fenced(example.hcl),
    ...(entry.returns ? functionSections(entry, entry.returns) : objectSections(entry)),
    ...(kind === "resources" ? importSection(entry, example) : []),
  ]);
}

function objectSections({ fields, conflicts }: Entry): Blocks {
  const { timeouts, ...others } = fields;
  const steps = timeouts && nestedFields(timeouts);
  if (!steps) return schemaSections(fields, conflicts);
  return [
    ...schemaSections(others, conflicts),
    "## Timeouts",
    "An optional `timeouts` block limits how long each operation may take.",
    fieldList(steps),
  ];
}

function functionSections({ provider, type, fields }: Entry, returns: Spec): Blocks {
  const nullable = Object.keys(fields).filter((name) => !fields[name]?.required);
  return [
    "## Signature",
    `${code(`provider::${provider}::${type}(${Object.keys(fields).join(", ")})`)} returns: ${typeName(returns)}.`,
    returns.description,
    ...section("## Arguments", fieldList(fields)),
    nullable.length > 0 ? `May be null: ${nullable.map(code).join(", ")}.` : "",
    ...section("## Nested objects", ...nestedSections({ ...fields, result: returns }, [])),
  ];
}

/** The example's first block of the page's own type. */
export function subjectOf({ kind, type, provider, path }: Entry, { hcl }: Example): string {
  const use = usesIn(hcl).find((use) => use.kind === kind && use.type === type);
  if (!use) throw new Error(`The example ${provider}/${path}.tf does not use ${type}.`);
  return `${type}.${use.name}`;
}

function importSection(entry: Entry, example: Example): Blocks {
  if (example.importId === null) return ["## Import", "It cannot be imported."];
  return ["## Import", fenced(`import {\n  to = ${subjectOf(entry, example)}\n  id = "${example.importId}"\n}`)];
}

export function indexPage(documented: Documented, example: Example): string {
  const { title, provider, notes = [] } = documented;
  const { description } = provider.definition;
  const entries = entriesOf(documented);
  const contents = Object.entries(KINDS).flatMap(([kind, word]) => {
    const rows = entries
      .filter((entry) => entry.kind === kind)
      .map(({ type, path, description }) => [`[${code(type)}](${path}.md)`, description]);
    return section(`## ${word}s`, table(["Name", "Description"], rows));
  });
  return document([
    frontMatter(`${title} Provider`, "", description),
    GENERATED,
    `# ${title} Provider`,
    `${description} [Coverage](../../coverage.md) says how each type is checked.`,
    ...notes,
    "## Example",
    fenced(example.hcl),
    ...schemaSections(provider.fields),
    ...contents,
    "## Reading the pages",
    "The examples refer by name to objects that you already have, such as a network or an image. Put in your own.",
    table(["Mark", "Meaning"], LEGEND),
  ]);
}

function frontMatter(page_title: string, subcategory: string, description: string): string {
  // A JSON string is a YAML string.
  const lines = Object.entries({ page_title, subcategory, description }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}`,
  );
  return ["---", ...lines, "---"].join("\n");
}
