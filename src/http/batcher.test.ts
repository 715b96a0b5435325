import { expect, test } from "vitest";
import { Batcher } from "./batcher.ts";
import { never } from "./testing/servers.ts";

/** Doubles numbers, but fails for 13. A batch ends when `finish` is called. */
function doubler() {
  const batches = [];
  const batcher = new Batcher("a batch", async (items: number[], signal) => {
    await new Promise((finish) => batches.push({ items, signal, finish }));
    return items.map(async (item) => (item === 13 ? Promise.reject(new Error("unlucky")) : item * 2));
  });
  const batch = async (index: number) => {
    await expect.poll(() => batches[index], { interval: 1, timeout: 30_000 }).toBeDefined();
    return batches[index];
  };
  return { batcher, batches, batch };
}

test("calls that come together make one batch, in which a bad item fails alone", async () => {
  const { batcher, batch } = doubler();
  const results = Promise.allSettled([1, 13, 3].map((item) => batcher.add(item, never)));
  (await batch(0)).finish();
  expect((await results).map(({ value, reason }) => value ?? reason.message)).toEqual([2, "unlucky", 6]);
});

test("calls that come during a batch make up the next, of at most fifty", async () => {
  const { batcher, batches, batch } = doubler();
  const first = batcher.add(100, never);
  await batch(0);
  const others = Array.from({ length: 60 }, (_, index) => batcher.add(101 + index, never));
  for (const index of [0, 1, 2]) (await batch(index)).finish();
  await Promise.all([first, ...others]);
  expect(batches.map(({ items }) => items.length)).toEqual([1, 50, 10]);
});

test("a stopped caller leaves the queue, but hears out a batch that has begun", async () => {
  const { batcher, batches, batch } = doubler();
  const [sent, other, queued] = [new AbortController(), new AbortController(), new AbortController()];
  const results = [batcher.add(1, sent.signal), batcher.add(2, other.signal)];
  const { signal, finish } = await batch(0);
  const late = batcher.add(3, queued.signal);
  queued.abort(new Error("stopped"));
  await expect(late).rejects.toThrow("stopped while waiting for a batch");

  sent.abort();
  expect(signal.aborted).toBe(false);
  other.abort();
  expect(signal.aborted).toBe(true);
  finish();
  expect(await Promise.all(results)).toEqual([2, 4]);
  expect(batches).toHaveLength(1);
});
