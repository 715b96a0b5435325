import { expect, test } from "vitest";
import { chooseVersion } from "./versions.ts";

const choose = (...constraints: string[]) =>
  chooseVersion(
    constraints.map((constraint, at) => ({ constraint, where: `m${at}.tf` })),
    "3.4.0",
    "build",
  );

test.each([
  [[], "3.4.N"],
  [[">= 1.0", "~> 3"], "3.4.N"],
  [["~> 1.53.0", ">= 1.48"], "1.53.N"],
  [["~> 1.48", "!= 1.50.0"], "1.50.N"],
  [[">= 1.0, < 2.0"], "1.0.N"],
  [["< 2"], "1.999.N"],
  [["> 4.1"], "4.1.N"],
  [["3.4.0", "~> 3.0"], "3.4.0"],
  [["> 1.2.3", "<= 1.2.4"], "1.2.4"],
  [["= 2.0.0-beta.1", ">= 1"], "2.0.0-beta.1"],
])("%j gets %s", (constraints, expected) => {
  const { version, isAmbiguous } = choose(...constraints);
  expect([version.replace(/\d{9}$/, "N"), isAmbiguous]).toEqual([expected, !expected.endsWith("N")]);
});

test("pins that conflict are named with their places", () => {
  expect(() => choose("~> 1.53.0", ">= 2")).toThrow(/"~> 1.53.0" in m0.tf\n {2}">= 2" in m1.tf/);
  expect(() => choose("latest")).toThrow('"latest" in m0.tf is not a version constraint');
});
