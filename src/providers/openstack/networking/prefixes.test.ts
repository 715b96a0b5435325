import { expect, test } from "vitest";
import { compact, subtract } from "./prefixes.ts";

test.for([
  ["10.8.0.0/16 10.2.0.0/16", "10.2.0.0/16 10.8.0.0/16"],
  ["10.0.0.128/25 10.0.0.0/25", "10.0.0.0/24"],
  ["10.0.1.0/24 10.0.2.0/24", "10.0.1.0/24 10.0.2.0/24"],
  ["10.1.2.3/8 10.4.0.0/16 10.0.0.1/32", "10.0.0.0/8"],
  ["FD00:0:0:1::/64 fd00::/64 fd00:1::1/128", "fd00::/63 fd00:1::1/128"],
  ["0.0.0.0/0", "0.0.0.0/0"],
  ["nonsense 10.0.0.0/8", "nonsense 10.0.0.0/8"],
])("%s is stored as %s", ([written, stored]) => {
  expect(compact(written.split(" ")).join(" ")).toBe(stored);
});

test("a part of a prefix can be taken out", () => {
  expect(subtract(["10.0.0.0/22", "10.1.0.0/24"], ["10.0.1.0/24", "10.1.0.0/16"])).toEqual([
    "10.0.0.0/24",
    "10.0.2.0/23",
  ]);
});
