import { execFileSync } from "node:child_process";
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../test/packaged/scratch.ts";
import { buildVersion, sourceTime } from "./version.ts";

const NOON = Date.UTC(2027, 0, 2, 12) / 1000;
const patch = (version: string) => BigInt(version.split(".")[2]);

test("a later source sorts higher whatever its content, and compiled never shares a version with Node", () => {
  expect(buildVersion("node", "a", NOON)).toMatch(/^\d+\.\d+\.2701021200000\d{6}$/);
  expect(buildVersion("node", "a", NOON)).not.toBe(buildVersion("node", "b", NOON));
  for (const content of "abcdefgh") {
    expect(patch(buildVersion("compiled", content, NOON))).toBeGreaterThan(patch(buildVersion("node", "a", NOON)));
    expect(patch(buildVersion("compiled", content, NOON))).toBeLessThan(patch(buildVersion("node", "a", NOON + 1)));
  }
  expect(buildVersion("node", "a", 0)).toMatch(/^\d+\.\d+\.(0|[1-9]\d{0,5})$/);
});

test("the source's time is the commit's, until src/ is edited", () => {
  const cwd = scratchFolder({ "src/a.ts": "", "package-lock.json": "" });
  const env = { PATH: process.env.PATH, GIT_COMMITTER_DATE: `${NOON} +0900` };
  const script = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
  execFileSync("/bin/sh", ["-c", script], { cwd, env });
  const edit = (file: string, seconds: number) => {
    writeFileSync(join(cwd, file), "edited");
    utimesSync(join(cwd, file), seconds, seconds);
  };

  edit("package-lock.json", NOON + 9);
  expect(sourceTime(cwd)).toBe(NOON);
  edit("src/a.ts", NOON + 5);
  expect(sourceTime(cwd)).toBe(NOON + 5);
});
