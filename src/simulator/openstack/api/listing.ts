import type { Call } from "./call.ts";
import { badRequest } from "./errors.ts";

export interface SortKey {
  readonly key: string;
  readonly descending: boolean;
}

/** A stable sort by the keys in turn. Null comes first, as in the services' databases. */
export function sortBy<T>(items: readonly T[], keys: readonly SortKey[], read: (item: T, key: string) => unknown): T[] {
  return items.toSorted((a, b) => {
    for (const { key, descending } of keys) {
      const order = compare(read(a, key), read(b, key));
      if (order !== 0) return descending ? -order : order;
    }
    return 0;
  });
}

function compare(a: unknown, b: unknown): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  const [left, right] = [String(a ?? "").toLowerCase(), String(b ?? "").toLowerCase()];
  return left < right ? -1 : Number(left > right);
}

/** Reads `sort=key:dir,key` or `sort_key` with `sort_dir`, as Nova, Cinder and Glance do. */
export function readSortKeys(query: URLSearchParams, allowed: readonly string[], defaultDirection = "desc"): SortKey[] {
  const directions = query.getAll("sort_dir");
  const pairs =
    query
      .get("sort")
      ?.split(",")
      .map((part) => part.trim().split(":")) ??
    query.getAll("sort_key").map((key, position) => [key, directions[position] ?? directions[0]]);
  return pairs.map(([key = "", direction = defaultDirection]) => {
    if (!allowed.includes(key)) {
      throw badRequest(`Invalid sort key: ${key}. It must be one of the following: ${allowed.join(", ")}.`);
    }
    if (direction !== "asc" && direction !== "desc") throw badRequest(`Invalid sort direction: ${direction}`);
    return { key, descending: direction === "desc" };
  });
}

/** The whole number in a query parameter, if it is there. */
export function readCount(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name);
  if (text === null) return undefined;
  if (!/^\d+$/.test(text)) throw badRequest(`${name} param must be a positive integer`);
  return Number(text);
}

export interface Page<T> {
  readonly items: T[];
  /** Set when the page is full, even if nothing follows: the services do not look ahead. */
  readonly next: URL | undefined;
}

export interface Paging<T> {
  /** Every object that the marker may name, in order. It need not match the filters. */
  readonly sorted: readonly T[];
  readonly matches?: (item: T) => boolean;
  readonly pageSize: number;
  readonly badMarker?: (marker: string) => Error;
}

/** The page that `limit` and `marker` ask for. */
export function paginate<T extends { readonly id: string }>({ url, query }: Call, paging: Paging<T>): Page<T> {
  const { sorted, matches = () => true, pageSize } = paging;
  const limit = Math.min(readCount(query, "limit") || pageSize, pageSize);
  const marker = query.get("marker");
  const start = marker ? sorted.findIndex((item) => item.id === marker) + 1 : 0;
  if (marker && start === 0) throw paging.badMarker?.(marker) ?? badRequest(`marker [${marker}] not found`);

  const items: T[] = [];
  for (const item of sorted.slice(start)) {
    if (matches(item)) items.push(item);
    if (items.length === limit) return { items, next: withQuery(url, { marker: item.id }) };
  }
  return { items, next: undefined };
}

/** A copy of the URL with parameters set, or removed by null. */
export function withQuery(url: URL, changes: Readonly<Record<string, string | null>>): URL {
  const copy = new URL(url);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) copy.searchParams.delete(name);
    else copy.searchParams.set(name, value);
  }
  return copy;
}

/** The list body of Nova and Cinder. */
export function linkedList<T>(plural: string, { items, next }: Page<T>, view: (item: T) => object): object {
  return { [plural]: items.map(view), ...(next && { [`${plural}_links`]: [{ rel: "next", href: next.href }] }) };
}

/** Applies the four tag filters that Neutron and Nova share. */
export function matchesTags(query: URLSearchParams, tags: readonly string[]): boolean {
  const held = (filter: string): boolean[] | undefined =>
    query.has(filter)
      ? query.getAll(filter).flatMap((list) => list.split(",").map((tag) => tags.includes(tag)))
      : undefined;
  return (
    (held("tags")?.every(Boolean) ?? true) &&
    (held("tags-any")?.some(Boolean) ?? true) &&
    !held("not-tags")?.every(Boolean) &&
    !held("not-tags-any")?.some(Boolean)
  );
}
