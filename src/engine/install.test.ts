import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/packaged/scratch.ts";
import { impliedMirror } from "./home.ts";
import { installProvider } from "./install.ts";

function built(version: string, program: string) {
  return { version, folder: scratchFolder({ program }), address: "freehold.internal/freehold/test", incumbents: [] };
}

test("an installed version is never overwritten", () => {
  const mirror = scratchFolder();
  const { folder } = installProvider(built("0.1.1", "first"), mirror);
  expect(installProvider(built("0.1.1", "first"), mirror).folder).toBe(folder);
  expect(() => installProvider(built("0.1.1", "second"), mirror)).toThrow(/differs from this build/);
  expect(readFileSync(join(folder, "program"), "utf8")).toBe("first");
  expect(readdirSync(mirror)).toEqual(["freehold.internal"]);
});

test("says which version an engine would pick", () => {
  const mirror = scratchFolder();
  installProvider(built("0.1.10", "a"), mirror);
  expect(installProvider(built("0.1.9", "b"), mirror).highestVersion).toBe("0.1.10");
  expect(installProvider(built("0.2.1", "c"), mirror).highestVersion).toBe("0.2.1");
});

test("the implied mirror does not hide the settings that OpenTofu keeps under XDG_CONFIG_HOME", () => {
  const HOME = scratchFolder({ "config/opentofu/credentials.tfrc.json": "{}" });
  expect(impliedMirror({ HOME })).toBe(join(HOME, ".terraform.d/plugins"));
  expect(impliedMirror({ HOME, XDG_CONFIG_HOME: join(HOME, "config") })).not.toContain(".terraform.d");
});
