import { expect, test } from "vitest";
import { isDuration, parseDuration } from "./duration.ts";

test("durations are read as Go writes them", () => {
  expect(["90s", "1h30m", "1.5m", ".5s", "20ms"].map(parseDuration)).toEqual([90e3, 5400e3, 90e3, 500, 20]);
});

test.each(["", "10", "0s", "-1s", "1d", "1m ", "m"])("%j is no timeout", (text) => {
  expect(isDuration(text)).toContain("must be a duration above zero");
});
