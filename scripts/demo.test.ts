import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { PROVIDER_NAMES } from "../src/engine/providers.ts";
import { scratchFolder } from "../test/packaged/scratch.ts";
import { demonstrate } from "./demo.ts";

beforeEach(() => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  return () => log.mockRestore();
});

/** Runs the demo on an engine that records its commands and fails the one that is named. */
async function demoFailingAt(failing: string) {
  const folder = scratchFolder({
    ...Object.fromEntries(PROVIDER_NAMES.map((name) => [`providers/${name}/package.json`, '{ "version": "1.0.0" }'])),
    tofu: `#!/bin/sh
      echo "$1$TF_DATA_DIR" >> "$LOG"; pwd > "$LOG.cwd"
      if [ "$1" = apply ]; then echo {} > terraform.tfstate; fi
      [ "$1" != "$FAILING" ]`,
  });
  const LOG = join(folder, "log");
  const env = { LOG, FAILING: failing, TF_DATA_DIR: "/production" };
  const result = await demonstrate({ engine: join(folder, "tofu"), distDir: folder, env, inputs: {} });
  const cwd = readFileSync(`${LOG}.cwd`, "utf8").trim();
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  return { ...result, commands: readFileSync(LOG, "utf8").trim().split("\n"), kept: existsSync(cwd) };
}

test.each([
  { failing: "nothing", succeeded: true, commands: ["init", "apply", "plan", "destroy"] },
  { failing: "plan", succeeded: false, commands: ["init", "apply", "plan", "destroy"] },
  { failing: "apply", succeeded: false, commands: ["init", "apply", "destroy"] },
])("destroys what it made when $failing fails", async ({ failing, ...expected }) => {
  expect(await demoFailingAt(failing)).toEqual({ ...expected, kept: false });
});

test("keeps the state when destroy fails", async () => {
  const { succeeded, leftIn = "" } = await demoFailingAt("destroy");
  expect(succeeded).toBe(false);
  expect(existsSync(join(leftIn, "terraform.tfstate"))).toBe(true);
});
