import { type Field, string } from "../../../sdk/index.ts";
import type { Query } from "../client/index.ts";

/** A field that holds a full DNS name, in any case. */
export function domainName(description: string): Field<string | null> {
  return string(description)
    .comparedAs((name) => name.toLowerCase())
    .check((name) => (name.endsWith(".") ? undefined : 'must end with a dot, as "example.com." does'));
}

export function isSameName(a: string | undefined, b: unknown): boolean {
  return a?.toLowerCase() === String(b).toLowerCase();
}

/** Narrows a list to at least the objects of this name. Designate would read some texts as comparisons. */
export function nameFilter(name: unknown): Query {
  return typeof name === "string" && /^(?!BETWEEN)[\w*.-]+$/.test(name) ? { name } : {};
}
