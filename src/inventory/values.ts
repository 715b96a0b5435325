// Attributes differ between providers and their releases, so whatever is missing or of another type counts as unset.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Everything at a dotted path, through every list on the way. */
export function valuesAt(root: unknown, path: string): unknown[] {
  let values = [root];
  for (const key of path.split(".")) {
    // This runs some twenty times for each server, and flatMap is several times slower.
    const next: unknown[] = [];
    for (const value of values) {
      const found = isRecord(value) ? (value[key] ?? []) : [];
      for (const item of Array.isArray(found) ? found : [found]) next.push(item);
    }
    values = next;
  }
  return values;
}

/** The strings at each of the paths in turn, without empty ones. */
export function textsAt(root: unknown, ...paths: string[]): string[] {
  return paths
    .flatMap((path) => valuesAt(root, path))
    .filter((value): value is string => typeof value === "string" && value !== "");
}

export function textAt(root: unknown, ...paths: string[]): string {
  return textsAt(root, ...paths)[0] ?? "";
}

/** The entries of the map of strings at a path. */
export function entriesAt(root: unknown, path: string): [string, string][] {
  return valuesAt(root, path)
    .filter(isRecord)
    .flatMap((map) => Object.entries(map))
    .filter((entry): entry is [string, string] => typeof entry[1] === "string");
}

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
