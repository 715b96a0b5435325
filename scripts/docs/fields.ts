// A schema as Markdown.
import { type Fields, isConfigurable, nestedFields, type Spec } from "../../src/sdk/schema/spec.ts";
import { ExactNumber, type Value } from "../../src/sdk/values.ts";
import { type Blocks, code, section } from "./markdown.ts";

type Conflicts = readonly (readonly string[])[];

export const LEGEND: readonly (readonly [string, string])[] = [
  ["replaces", "A change replaces the object. Any other is made in place, unless the description says otherwise."],
  ["computed", "If it is left out, it holds the value that the cloud or the provider chose."],
  ["sensitive", "Hidden in plans and errors, but stored in state."],
  ["write-only", "Never stored in a plan or in state."],
  ["not imported", "The cloud cannot return it. After an import, its first value is recorded and changes nothing."],
];

export function schemaSections(fields: Fields, conflicts: Conflicts = []): Blocks {
  const list = (isWanted: (spec: Spec) => boolean): string => fieldList(fields, [], conflicts, isWanted);
  return [
    ...section(
      "## Arguments",
      ...section("### Required", list(isRequired)),
      ...section("### Optional", list(isOptional)),
    ),
    ...section("## Read-only attributes", list(isReadOnly)),
    ...section("## Nested blocks and objects", ...nestedSections(fields, [])),
  ];
}

const isRequired = (spec: Spec): boolean => Boolean(spec.required);
const isOptional = (spec: Spec): boolean => Boolean(spec.optional);
const isReadOnly = (spec: Spec): boolean => !isConfigurable(spec);

/** The fields stay in the order of their declaration, which keeps related ones together. */
export function fieldList(
  fields: Fields,
  parent: readonly string[] = [],
  conflicts: Conflicts = [],
  isWanted: (spec: Spec) => boolean = () => true,
): string {
  const rivalsOf = (name: string): string[] =>
    conflicts.flatMap((group) => (group.includes(name) ? group.filter((other) => other !== name) : []));
  return Object.entries(fields)
    .filter(([, spec]) => isWanted(spec))
    .map(([name, spec]) => fieldLine(name, spec, parent, rivalsOf(name)))
    .join("\n");
}

export function nestedSections(fields: Fields, parent: readonly string[], inReplacing = false): Blocks {
  return Object.entries(fields).flatMap(([name, spec]) => {
    const inner = nestedFields(spec);
    if (!inner) return [];
    const path = [...parent, name];
    const replaces = inReplacing || Boolean(spec.replaces);
    const list = (isWanted: (spec: Spec) => boolean): string => fieldList(inner, path, [], isWanted);
    return [
      `<a id="${anchorOf(path)}"></a>`,
      `### ${code(path.join("."))}`,
      replaces ? "Any change here replaces the object." : "",
      ...section("Required:", list(isRequired)),
      ...section("Optional:", list(isOptional)),
      ...section("Read-only:", list(isReadOnly)),
      ...nestedSections(inner, path, replaces),
    ];
  });
}

function anchorOf(path: readonly string[]): string {
  return ["nested", ...path].join("--");
}

function fieldLine(name: string, spec: Spec, parent: readonly string[], rivals: readonly string[]): string {
  const type = nestedFields(spec) ? `[${typeName(spec)}](#${anchorOf([...parent, name])})` : typeName(spec);
  const marks = [
    type,
    spec.maxItems !== undefined && `at most ${spec.maxItems}`,
    spec.replaces && "**replaces**",
    spec.optional && spec.computed && "computed",
    spec.sensitive && "sensitive",
    spec.writeOnly && "write-only",
    spec.unreadable && "not imported",
  ];
  const sentences = [
    spec.deprecated && `**Deprecated.** ${spec.deprecated}`,
    spec.description,
    choicesOf(spec),
    spec.default !== undefined && `Default: ${literal(spec.default)}.`,
    rivals.length > 0 && `Conflicts with ${rivals.map(code).join(", ")}.`,
  ];
  return [`- ${code(name)} (${marks.filter(Boolean).join(", ")})`, ...sentences.filter(Boolean)].join(" ");
}

function choicesOf({ choices, shape }: Spec): string | undefined {
  if (choices) return `One of ${choices.map(literal).join(", ")}.`;
  const ofElements = "element" in shape ? shape.element.choices : undefined;
  return ofElements && `Each is one of ${ofElements.map(literal).join(", ")}.`;
}

function literal(value: Value): string {
  return code(value instanceof ExactNumber ? String(value) : JSON.stringify(value));
}

export function typeName({ shape, block }: Spec): string {
  if (block) return shape.kind === "object" ? "block" : `block ${shape.kind}`;
  if ("element" in shape) return `${shape.kind} of ${typeName(shape.element)}`;
  if (shape.kind === "int") return "whole number";
  return shape.kind === "dynamic" ? "any type" : shape.kind;
}
