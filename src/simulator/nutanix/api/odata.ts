import { isObject } from "../../core/json.ts";
import { invalid, type PrismError, unsupported } from "./errors.ts";

type Test = (item: unknown) => boolean;

const MAX_LENGTH = 8192;
const MAX_DEPTH = 32;

/** A quoted text with an optional enum type before it, a word, or any other character. */
const TOKEN = /[\w.]*'(?:[^']|'')*'|[\w./+-]+|\S/g;

const COMPARISONS = new Map<string, (order: number) => boolean>([
  ["eq", (order) => order === 0],
  ["ne", (order) => order !== 0],
  ["gt", (order) => order > 0],
  ["ge", (order) => order >= 0],
  ["lt", (order) => order < 0],
  ["le", (order) => order <= 0],
]);

const FUNCTIONS = new Map<string, (text: string, part: string) => boolean>([
  ["startswith", (text, part) => text.startsWith(part)],
  ["endswith", (text, part) => text.endsWith(part)],
  ["contains", (text, part) => text.includes(part)],
]);

/** The value at a path such as `cluster/extId`. */
export function valueAt(item: unknown, path: string): unknown {
  return path.split("/").reduce((value, key) => (isObject(value) ? value[key] : undefined), item);
}

/** Below, at or above zero; NaN for values of different types. */
export function compare(a: unknown, b: unknown): number {
  if ((a ?? null) === (b ?? null)) return 0;
  if (typeof a !== typeof b) return Number.NaN;
  if (typeof a === "string") return a < String(b) ? -1 : 1;
  return Number(a) - Number(b);
}

/** Comparisons, `in`, `any`, three text functions, `and`, `or`, `not` and brackets, on the given fields. */
export function parseFilter(text: string, fields: readonly string[]): Test {
  if (text.length > MAX_LENGTH) throw invalid(`$filter is longer than ${MAX_LENGTH} characters.`);
  const tokens = text.match(TOKEN) ?? [];
  let position = 0;

  function unexpected(): PrismError {
    return invalid(`$filter cannot be read at ${tokens[position] ?? "its end"}: ${text}`);
  }

  function accept(token: string): boolean {
    if (tokens[position] !== token) return false;
    position++;
    return true;
  }

  function expect(token: string): void {
    if (!accept(token)) throw unexpected();
  }

  function separated<Item>(separator: string, read: () => Item): Item[] {
    const items = [read()];
    while (accept(separator)) items.push(read());
    return items;
  }

  function field(suffix = ""): string {
    const token = tokens[position] ?? "";
    const name = token.slice(0, token.length - suffix.length);
    if (!/^[a-z][\w/]*$/i.test(name)) throw unexpected();
    if (!fields.includes(name)) throw unsupported(`${name} in this $filter. It has: ${fields.join(", ")}`);
    position++;
    return name;
  }

  function literal(): unknown {
    const token = tokens[position] ?? "";
    const quoted = /'(.*)'$/s.exec(token)?.[1];
    if (quoted === undefined && !/^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)$/.test(token)) throw unexpected();
    position++;
    return quoted?.replaceAll("''", "'") ?? JSON.parse(token);
  }

  function textFunction(matches: (text: string, part: string) => boolean): Test {
    position++;
    expect("(");
    const path = field();
    expect(",");
    const part = String(literal());
    expect(")");
    return (item) => matches(String(valueAt(item, path) ?? ""), part);
  }

  /** Only `list/any(x: x eq value)`, whose `eq` may be any comparison. */
  function anyOf(): Test {
    const path = field("/any");
    expect("(");
    const variable = tokens[position++] ?? "";
    expect(":");
    expect(variable);
    const holds = condition();
    expect(")");
    return (item) => [valueAt(item, path) ?? []].flat().some(holds);
  }

  function comparison(): Test {
    const path = field();
    const holds = condition();
    return (item) => holds(valueAt(item, path));
  }

  function condition(): Test {
    if (accept("in")) {
      expect("(");
      const values = separated(",", literal);
      expect(")");
      return (value) => values.includes(value);
    }
    const holds = COMPARISONS.get(tokens[position] ?? "");
    if (!holds) throw unexpected();
    position++;
    const wanted = literal();
    return (value) => holds(compare(value, wanted));
  }

  function term(depth: number): Test {
    if (depth > MAX_DEPTH) throw invalid(`$filter is nested more than ${MAX_DEPTH} levels deep.`);
    if (accept("not")) {
      const test = term(depth + 1);
      return (item) => !test(item);
    }
    if (accept("(")) {
      const test = expression(depth + 1);
      expect(")");
      return test;
    }
    if (tokens[position]?.endsWith("/any")) return anyOf();
    const matches = FUNCTIONS.get(tokens[position] ?? "");
    return matches ? textFunction(matches) : comparison();
  }

  function expression(depth: number): Test {
    const alternatives = separated("or", () => separated("and", () => term(depth)));
    return (item) => alternatives.some((tests) => tests.every((test) => test(item)));
  }

  const test = expression(0);
  if (position < tokens.length) throw unexpected();
  return test;
}

export function parseOrder(text: string, fields: readonly string[]): (a: unknown, b: unknown) => number {
  const keys = text.split(",").map((part) => {
    const [, path, direction] = /^(\S+)(?: +(asc|desc))?$/.exec(part.trim()) ?? [];
    if (!path) throw invalid(`$orderby cannot be read: ${text}`);
    if (!fields.includes(path)) throw unsupported(`${path} in this $orderby. It has: ${fields.join(", ")}`);
    return { path, sign: direction === "desc" ? -1 : 1 };
  });
  return (a, b) => keys.map(({ path, sign }) => sign * compare(valueAt(a, path), valueAt(b, path))).find(Boolean) ?? 0;
}

export function select(item: object, text: string): object {
  const names = text.split(",").map((name) => name.trim());
  if (names.includes("*")) return item;
  if (!names.every((name) => /^\w+$/.test(name))) throw unsupported(`this $select: ${text}`);
  return Object.fromEntries(Object.entries(item).filter(([key]) => ["$objectType", "extId", ...names].includes(key)));
}
