import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findEngine } from "./find.ts";

function folderWith(...programs: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "freehold-find-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of programs) writeFileSync(join(folder, name), "", { mode: 0o755 });
  return folder;
}

test("prefers tofu to a terraform that is earlier on PATH", () => {
  const [first, second] = [folderWith("terraform"), folderWith("tofu")];
  expect(findEngine({ PATH: `${first}:${second}` })).toBe(join(second, "tofu"));
  expect(findEngine({ PATH: first })).toBe(join(first, "terraform"));
});

test("FREEHOLD_ENGINE wins, as a name or as a path", () => {
  const [PATH, elsewhere] = [folderWith("tofu", "terraform"), folderWith("mine")];
  expect(findEngine({ PATH, FREEHOLD_ENGINE: "terraform" })).toBe(join(PATH, "terraform"));
  expect(findEngine({ PATH, FREEHOLD_ENGINE: join(elsewhere, "mine") })).toBe(join(elsewhere, "mine"));
});

test("a FREEHOLD_ENGINE that names no program is an error, not a fallback", () => {
  expect(() => findEngine({ PATH: folderWith("tofu"), FREEHOLD_ENGINE: "tofuu" })).toThrow(/"tofuu".*not a program/);
});

test("folders and plain files are not engines", () => {
  const PATH = folderWith();
  mkdirSync(join(PATH, "tofu"));
  writeFileSync(join(PATH, "terraform"), "", { mode: 0o644 });
  expect(findEngine({ PATH })).toBeUndefined();
});

test("the test run hands every test an engine", () => {
  expect(isAbsolute(process.env.FREEHOLD_ENGINE ?? "")).toBe(true);
});
