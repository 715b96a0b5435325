import { expect, test } from "vitest";
import { never } from "./testing/servers.ts";
import { Watch } from "./watch.ts";

test("one list serves all who wait, and each goes when it lacks their object", async () => {
  const lists = [["a", "b", "c"], ["b", "c"], []];
  const watch = new Watch(async () => lists.shift());
  const leftAt = (id: string) => watch.whileListed(id, performance.now(), never).then(() => lists.length);
  expect(await Promise.all(["a", "b", "c"].map(leftAt))).toEqual([1, 0, 0]);
});

test("a list that began before a waiter came does not release it", async () => {
  const lists = [[], ["late"], []];
  const watch = new Watch(async () => lists.shift());
  await Promise.all(["early", "late"].map((id) => watch.whileListed(id, performance.now(), never)));
  expect(lists).toEqual([]);
});

test("a list that fails sends everyone to their own reads", async () => {
  const watch = new Watch(() => Promise.reject(new Error("403")));
  expect(await watch.whileListed("a", performance.now(), never)).toBe(false);
});

test("polling ends when the last waiter is stopped", async () => {
  const stop = new AbortController();
  let polling: AbortSignal;
  const watch = new Watch(async (signal) => {
    polling = signal;
    return ["a"];
  });
  const waiting = watch.whileListed("a", performance.now(), stop.signal);
  expect(polling.aborted).toBe(false);
  stop.abort();
  expect([await waiting, polling.aborted]).toEqual([false, true]);
});
