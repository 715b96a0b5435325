/**
 * Gives each wanted item a candidate of its own that fits it, for as many items as possible: a vague item gives way
 * to a precise one. Where there is a choice, an item gets the candidate at its own position.
 *
 * @returns For each wanted item, the index of its candidate, or `undefined`.
 */
export function pair<W, C>(
  wanted: readonly W[],
  candidates: readonly C[],
  fits: (item: W, candidate: C) => boolean,
): (number | undefined)[] {
  const choices: (number | undefined)[] = wanted.map(() => undefined);
  const holders = new Map<number, number>();
  const fitsAt = (item: number, index: number): boolean => fits(wanted[item] as W, candidates[index] as C);
  const give = (item: number, index: number): true => {
    choices[item] = index;
    holders.set(index, item);
    return true;
  };

  const place = (item: number, tried: Set<number>): boolean => {
    const free = candidates.findIndex((_, index) => !holders.has(index) && fitsAt(item, index));
    if (free >= 0) return give(item, free);
    for (const [index, holder] of holders) {
      if (tried.has(index) || !fitsAt(item, index)) continue;
      tried.add(index);
      if (place(holder, tried)) return give(item, index);
    }
    return false;
  };

  for (const item of wanted.keys()) {
    if (item < candidates.length && fitsAt(item, item)) give(item, item);
  }
  for (const item of wanted.keys()) {
    if (choices[item] === undefined) place(item, new Set());
  }
  return choices;
}
