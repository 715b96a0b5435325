import fc from "fast-check";
import { expect, test } from "vitest";
import { pair } from "./pair.ts";

test("a vague item gives way to a precise one", () => {
  expect(pair(["a", "ab"], ["ab", "ac"], (prefix, text) => text.startsWith(prefix))).toEqual([1, 0]);
});

test("items that fit anywhere keep their positions", () => {
  expect(pair([1, 2, 3], [4, 5], () => true)).toEqual([0, 1, undefined]);
});

test("the pairs fit, share no candidate, and are as many as an exhaustive search finds", () => {
  const candidates = [0, 1, 2, 3, 4];
  const most = ([fitting, ...rest], taken = []) => {
    if (!fitting) return 0;
    const free = fitting.filter((index) => !taken.includes(index));
    return Math.max(most(rest, taken), ...free.map((index) => 1 + most(rest, [...taken, index])));
  };
  const property = fc.property(fc.array(fc.subarray(candidates, { maxLength: 3 }), { maxLength: 6 }), (wanted) => {
    const choices = pair(wanted, candidates, (fitting, candidate) => fitting.includes(candidate));
    const chosen = choices.filter((choice, item) => wanted[item].includes(choice));
    expect(chosen).toEqual(choices.filter((choice) => choice !== undefined));
    expect(new Set(chosen).size).toBe(chosen.length);
    expect(chosen).toHaveLength(most(wanted));
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});
