import { UNKNOWN } from "../../../../sdk/index.ts";

/** The user may write an id in capitals. The rack never does. */
export function normalIds(ids: readonly (string | null | undefined)[] | null | undefined): string[] {
  return [...new Set((ids ?? []).flatMap((id) => (id ? [id.toLowerCase()] : [])))];
}

export function without(ids: readonly string[], others: readonly string[]): string[] {
  return ids.filter((id) => !others.includes(id));
}

export function isSameSet(a: readonly string[], b: readonly string[]): boolean {
  return without(a, b).length === 0 && without(b, a).length === 0;
}

/** Puts items in the order of `known`. Those that it does not name come last, as they stand. */
export function inKnownOrder<T>(items: readonly T[], known: readonly string[], keyOf: (item: T) => string): T[] {
  const rank = (item: T): number => (known.includes(keyOf(item)) ? known.indexOf(keyOf(item)) : known.length);
  return items.toSorted((a, b) => rank(a) - rank(b));
}

/** A planned value as a `T`, or `undefined` if any part of it is unknown. */
export function ifKnown<T>(draft: unknown): T | undefined {
  const isKnown = (value: unknown): boolean =>
    typeof value === "object" && value !== null ? Object.values(value).every(isKnown) : value !== UNKNOWN;
  return isKnown(draft) ? (draft as T) : undefined;
}
