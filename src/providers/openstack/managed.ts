// Tags and metadata are shared with the cloud and with other tools, so a resource manages only the entries it names.

type Entries = Readonly<Record<string, string>>;

/** The managed items that are still there. An import manages all that it finds. */
export function managedItems(
  actual: readonly string[] | undefined,
  known: readonly string[] | null,
  imported: boolean,
): readonly string[] | undefined {
  return imported ? actual : actual?.filter((item) => known?.includes(item));
}

/** The present values of the managed keys. An import manages all that it finds. */
export function managedEntries(
  actual: Entries | undefined,
  known: Entries | null,
  imported: boolean,
): Entries | undefined {
  if (imported || !actual) return actual;
  return Object.fromEntries(Object.entries(actual).filter(([key]) => Object.hasOwn(known ?? {}, key)));
}

export function without<T>(items: readonly T[] | null | undefined, removed: readonly T[] | null | undefined): T[] {
  return (items ?? []).filter((item) => !removed?.includes(item));
}

/** Applies the change from `before` to `after` to what is `actual`, leaving the items of others alone. */
export function withChange(
  actual: readonly string[] | undefined,
  before: readonly string[] | null,
  after: readonly string[] | null,
): string[] {
  return [...new Set([...without(actual, before), ...(after ?? [])])];
}

export function entryChanges(before: Entries | null, after: Entries | null): { written: Entries; removed: string[] } {
  const was = new Map(Object.entries(before ?? {}));
  return {
    written: Object.fromEntries(Object.entries(after ?? {}).filter(([key, value]) => was.get(key) !== value)),
    removed: without([...was.keys()], Object.keys(after ?? {})),
  };
}

export function isSameSet(a: readonly string[] | null, b: readonly string[] | null): boolean {
  return without(a, b).length === 0 && without(b, a).length === 0;
}

/** For `comparedAs`, on a list that the cloud returns in any order. */
export function sorted(items: readonly string[]): string[] {
  return items.toSorted();
}
