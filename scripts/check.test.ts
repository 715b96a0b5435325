import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../test/packaged/scratch.ts";
import { checkAnnotations } from "./checks/annotations.ts";
import { checkImports } from "./checks/imports.ts";
import { parseSource } from "./checks/source.ts";
import { root, tool } from "./project.ts";

describe("imports", () => {
  test.each([
    ["src/providers/openstack/a.ts", 'import "../../sdk/index.ts"; import "../../http/retry.ts"; import "./b.ts"'],
    ["src/adopt/a.ts", 'import "../providers/openstack/a.ts"; import "../sdk/runtime/session.ts"'],
    ["src/cli/a.ts", 'await import("../simulator/index.ts"); import "commander"; import "node:fs"'],
    ["src/sdk/a.ts", '// import "../http/a.ts"\nconst text = \'import "../http/a.ts"\''],
  ])("%s may say %s", (path, text) => {
    expect(checkImports(parseSource(path, text))).toEqual([]);
  });

  test.each([
    ["src/sdk/a.ts", 'import "../http/a.ts"', "src/sdk may not import src/http/a.ts"],
    ["src/simulator/a.ts", 'import type { A } from "../providers/oxide/a.ts"', "src/simulator may not"],
    ["src/simulator/a.ts", 'type A = import("../sdk/index.ts").A', "src/simulator may not"],
    ["src/providers/oxide/a.ts", 'await import("../../simulator/index.ts")', "src/providers may not"],
    ["src/providers/oxide/a.ts", 'export * from "../openstack/a.ts"', "a provider may not"],
    ["src/providers/oxide/a.ts", 'import "../../sdk/protocol/serve.ts"', "through src/sdk/index.ts"],
    ["src/providers/oxide/a.ts", 'export { a } from "../../sdk/plan.ts"', "through src/sdk/index.ts"],
    ["src/inventory/a.ts", 'import "../providers/oxide/a.ts"', "src/inventory may not"],
    ["src/engine/a.ts", 'import "../../scripts/project.ts"', "not part of the product"],
    ["src/engine/a.ts", 'import "./a.test.ts"', "not part of the product"],
    ["src/http/a.ts", 'import "freehold"', "by a relative path"],
    ["src/http/a.ts", "await import(name)", "cannot be checked"],
    ["src/utils/a.ts", "", "has no row"],
  ])("%s may not say %s", (path, text, message) => {
    expect(checkImports(parseSource(path, text))).toEqual([expect.stringContaining(message)]);
  });
});

describe("annotations", () => {
  test.each([
    "export function a(): void {}",
    "export const a: number = 1",
    "export const a = (): number => 1",
    "export class A {}; export type B = 1; export { c } from './c.ts'",
    "const a = 1; function b() {}",
  ])("accepts %s", (text) => {
    expect(checkAnnotations(parseSource("src/sdk/a.ts", text))).toEqual([]);
  });

  test.each([
    "export async function a() {}",
    "export const a = 1",
    "export const a = () => 1",
    "export const { a } = b",
    "function a() {}; export { a as b }",
    "const a = 1; export default a",
    "export default { a: 1 }",
  ])("refuses %s, except in a schema.ts", (text) => {
    expect(checkAnnotations(parseSource("src/sdk/a.ts", text))).toEqual([expect.stringContaining("a.ts:1: state the")]);
    expect(checkAnnotations(parseSource("src/sdk/schema.ts", text))).toEqual([]);
  });
});

test("the command fails on either rule, and lets tests be", () => {
  const text = 'import "../http/a.ts";\nexport const a = 1;';
  const check = (file: string) =>
    spawnSync(tool("tsx"), ["scripts/check.ts", scratchFolder({ [file]: text })], { cwd: root, encoding: "utf8" });

  expect(check("src/sdk/a.ts")).toMatchObject({ status: 1, stderr: expect.stringMatching(/a\.ts:1: .*\n.*a\.ts:2: /) });
  expect(check("src/sdk/a.test.ts")).toMatchObject({ status: 0 });
});
