/** Reads a list such as "7", "1-100" or "3,10-12". */
export function parseSeeds(text: string) {
  return text.split(",").flatMap((part) => {
    const [, first, last = first] = /^(\d{1,6})(?:-(\d{1,6}))?$/.exec(part) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (!(length > 0)) throw new Error(`FREEHOLD_SEEDS must be like 7, 1-100 or 3,10-12, not "${text}".`);
    return Array.from({ length }, (_, index) => Number(first) + index);
  });
}

/** Naming seeds also asks for every case of the tests that otherwise take a sample. */
export const isThorough = Boolean(process.env.FREEHOLD_SEEDS);
export const SEEDS = parseSeeds(process.env.FREEHOLD_SEEDS || "1");

/** Maps the items, `width` at a time. */
export async function inParallel(items, width: number, work) {
  const results = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
