import type { Rack } from "./rack.ts";

// A list that comes back empty or cut short looks like any other, so one list never shows that something is gone.

const MOST_READS = 3;

/**
 * Adds to a list those of the `expected` objects that it lacks, and that a read of their own finds all the same.
 * `find` resolves to `undefined` for one that does not belong in the list.
 */
export async function completed<T>(
  listed: readonly T[],
  expected: readonly string[],
  keyOf: (object: T) => string | undefined,
  find: (key: string) => Promise<T | undefined>,
): Promise<T[]> {
  const keys = new Set(listed.map(keyOf));
  const found = await Promise.all([...new Set(expected)].filter((key) => !keys.has(key)).map(find));
  return [...listed, ...found.filter((object) => object !== undefined)];
}

/**
 * For what has no read of its own: lists until `isWhole` accepts the result, and at most three times. Failing that,
 * the longest list stands. Leave `isWhole` out where nothing is known of what the list should hold.
 */
export async function relisted<T>(
  rack: Rack,
  list: (rack: Rack) => Promise<readonly T[]>,
  isWhole: (objects: readonly T[]) => boolean = () => false,
): Promise<readonly T[]> {
  let longest: readonly T[] = [];
  for (let reads = 0; reads < MOST_READS; reads++) {
    const objects = await list(reads === 0 ? rack : rack.fresh());
    if (isWhole(objects)) return objects;
    if (objects.length >= longest.length) longest = objects;
  }
  return longest;
}

/** One object of a list, for those that have no read of their own. */
export async function findListed<T>(
  rack: Rack,
  list: (rack: Rack) => Promise<readonly T[]>,
  isIt: (object: T) => boolean,
): Promise<T | undefined> {
  return (await relisted(rack, list, (objects) => objects.some(isIt))).find(isIt);
}
