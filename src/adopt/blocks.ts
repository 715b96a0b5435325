// The blocks of a configuration.
import { type Fields, nestedFields, type Spec } from "../sdk/schema/spec.ts";
import { ExactNumber, isEmpty, isObject, member, type Value } from "../sdk/values.ts";
import type { Draft } from "./draft.ts";
import { type Block, Expression, type Literal, quote } from "./hcl.ts";
import type { Links } from "./links.ts";

const SOURCE = "freehold.internal/freehold/openstack";
/** What a reader looks for first. */
const LEADING = ["name", "description"];

interface Argument {
  readonly name: string;
  readonly spec: Spec;
  readonly value: Value;
}

type Refer = (path: string, text: string) => Expression | string;

export function providerBlocks(settings: Readonly<Record<string, string | undefined>>): Block[] {
  const required = { type: "required_providers", arguments: [["openstack", new Map([["source", SOURCE]])]] } as const;
  const given = Object.entries(settings).flatMap(([name, value]) => (value ? [[name, value] as const] : []));
  return [
    { type: "terraform", blocks: [required] },
    { type: "provider", labels: ["openstack"], arguments: given },
  ];
}

export function resourceBlock(draft: Draft, label: string, links: Links): Block {
  const { entry, resource, config } = draft;
  const body = bodyOf(resource.fields, config, "", (path, text) => links.refer(entry, path, text));
  const dependencies = links.dependencies(entry);
  return {
    type: "resource",
    labels: [entry.listing.type, label],
    comments: entry.found.note ? [entry.found.note] : [],
    arguments: body.arguments,
    blocks: [...body.blocks, ...lifecycleOf(draft)],
    meta: dependencies.length > 0 ? [["depends_on", dependencies]] : [],
  };
}

export function importBlock({ entry }: Draft, links: Links): Block {
  const to = new Expression(links.addressOf(entry));
  return {
    type: "import",
    arguments: [
      ["to", to],
      ["id", entry.found.id],
    ],
  };
}

function lifecycleOf({ unread, withheld }: Draft): Block[] {
  const ignored = [...unread, ...withheld.map(([name, key]) => `${name}[${quote(key)}]`)];
  if (ignored.length === 0) return [];
  const comments = [
    ...(unread.length > 0
      ? [`An import cannot read ${unread.join(" or ")}, so only a replacement uses what is here.`]
      : []),
    ...(withheld.length > 0 ? ["Values that may be secret are not written here, and stay as they are."] : []),
  ];
  return [
    { type: "lifecycle", comments, arguments: [["ignore_changes", ignored.map((text) => new Expression(text))]] },
  ];
}

function bodyOf(
  fields: Fields,
  config: Value,
  prefix: string,
  refer: Refer,
): Required<Pick<Block, "arguments" | "blocks">> {
  const rank = ([name]: [string, Spec]): number => (prefix === "" && LEADING.includes(name) ? 0 : 1);
  const set = Object.entries(fields)
    .sort((a, b) => rank(a) - rank(b))
    .map(([name, spec]): Argument => ({ name, spec, value: member(config, name) ?? null }))
    .filter(({ spec, value }) => value !== null && (spec.required || !isEmpty(value)));

  const blocks = set
    .filter(({ spec }) => spec.block)
    .flatMap(({ name, spec, value }) => {
      const elements: Value[] = Array.isArray(value) ? value : [value];
      return elements.map((element) => ({
        type: name,
        ...bodyOf(nestedFields(spec) ?? {}, element, `${prefix}${name}.`, refer),
      }));
    });
  const plain = set.filter(({ spec }) => !spec.block);
  return {
    blocks,
    arguments: plain.map(({ name, spec, value }) => [name, literalOf(spec, value, prefix + name, refer)]),
  };
}

function literalOf(spec: Spec, value: Value, path: string, refer: Refer): Literal {
  const { shape } = spec;
  const inner = (name: string): Spec => ("element" in shape ? shape.element : (nestedFields(spec)?.[name] ?? spec));
  if (typeof value === "string") return refer(path, value);
  if (typeof value === "number" || typeof value === "boolean") return value;
  if (value instanceof ExactNumber) return new Expression(value.text);
  if (isObject(value)) {
    const names = Object.keys(value).sort();
    return new Map(
      names.map((name) => [name, literalOf(inner(name), member(value, name) ?? null, `${path}.${name}`, refer)]),
    );
  }
  if (!Array.isArray(value)) return new Expression("null");
  const elements = shape.kind === "set" ? value.toSorted() : value;
  return elements.map((element) => literalOf(inner(""), element, path, refer));
}
