import { expect, test, vi } from "vitest";
import { Shared } from "./shared.ts";
import { never } from "./testing/servers.ts";

function manual() {
  const runs = [];
  const shared = new Shared("it", (signal) => new Promise((resolve) => runs.push({ signal, resolve })));
  return { runs, shared };
}

test("one waiter's stop does not fail another", async () => {
  const { runs, shared } = manual();
  const stop = new AbortController();
  const [first, second] = [shared.get(stop.signal), shared.get(never)];
  stop.abort(new Error("stopped"));
  await expect(first).rejects.toThrow("stopped while waiting for it");
  expect(runs.map((run) => run.signal.aborted)).toEqual([false]);
  runs[0].resolve("value");
  expect([await second, await shared.get(never), runs.length]).toEqual(["value", "value", 1]);
});

test("a fetch that everyone has left is stopped, and the next starts afresh", async () => {
  const { runs, shared } = manual();
  const stop = new AbortController();
  const first = shared.get(stop.signal);
  stop.abort(new Error("stopped"));
  const second = shared.get(never);
  await expect(first).rejects.toThrow();
  expect(runs.map((run) => run.signal.aborted)).toEqual([true, false]);
  runs[0].resolve("old");
  runs[1].resolve("new");
  expect([await second, await shared.get(never)]).toEqual(["new", "new"]);
});

test("a failure is not kept, and a value is forgotten only once", async () => {
  const fetch = vi.fn().mockRejectedValueOnce(new Error("blip")).mockResolvedValueOnce("a").mockResolvedValueOnce("b");
  const shared = new Shared("it", fetch);
  await expect(shared.get(never)).rejects.toThrow("blip");
  expect(await shared.get(never)).toBe("a");
  shared.forget("a");
  expect(await shared.get(never)).toBe("b");
  shared.forget("a");
  expect(await shared.get(never)).toBe("b");
});
