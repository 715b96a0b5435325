import { createHash } from "node:crypto";
import { type Field, list, string } from "../../sdk/index.ts";

// What data sources share.

export const id: Field<string | null> = string("The id of what was found.").computed();

export const idList: { id: Field<string | null>; ids: Field<string[] | null> } = {
  id: string("A digest of `ids`.").computed(),
  ids: list(string(), "The ids of all that match.").computed(),
};

/** An argument that narrows the search if it is set, and tells what was found if not. */
export function filter<T>(field: Field<T>): Field<T> {
  return field.optional().computed();
}

export function digestOf(items: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(items)).digest("hex").slice(0, 16);
}

export function reportIds(found: readonly { readonly id: string }[]): { id: string; ids: string[] } {
  const ids = found.map((object) => object.id);
  return { id: digestOf(ids), ids };
}

/** The arguments of a search, for an error message. */
export function criteriaOf(config: object): string {
  const given = Object.entries(config).filter(([, value]) => value !== null && value !== "" && value?.length !== 0);
  return given.map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join(", ") || "an empty search";
}

/** Services drop the filters that they do not know or allow, so each is applied again to what they return. */
export function hasValues(object: object, wanted: Readonly<Record<string, unknown>>): boolean {
  const actual = new Map(Object.entries(object));
  return Object.entries(wanted).every(
    ([key, value]) => (actual.get(key) ?? (value === false ? false : null)) === value,
  );
}

export const name_regex: Field<string | null> = string("A regular expression that the name must contain a match of.")
  .optional()
  .local()
  .check((pattern) => {
    try {
      toRegExp(pattern);
      return undefined;
    } catch (error) {
      return `must be a regular expression (${(error as Error).message})`;
    }
  });

export function matchesName(pattern: string | null, { name }: { readonly name?: string | null }): boolean {
  return !pattern || toRegExp(pattern).test(name ?? "");
}

const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  digit: "0-9",
  lower: "a-z",
  space: "\\s",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9a-fA-F",
};

/** Configurations are written in Go's syntax. JavaScript would misread some of it silently, so that is translated or refused. */
function toRegExp(pattern: string): RegExp {
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const translate = (token: string, posixClass: string | undefined): string => {
    if (token === "\\A") return "^";
    if (token === "\\z") return "$";
    if (token === "(?P<") return "(?<";
    const translated = posixClass === undefined ? token : POSIX_CLASSES[posixClass];
    if (translated === undefined || /^\\[pPQEC]$/.test(token)) throw new Error(`${token} is not supported`);
    return translated;
  };
  return new RegExp(pattern.slice(prefix.length).replace(/\\.|\(\?P<|\[:(\^?\w+):\]/g, translate), flags);
}
