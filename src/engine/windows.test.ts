// Windows' branches, run here under its name. They show our own logic, and nothing about Windows.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../test/packaged/scratch.ts";
import { defaultConfigFile, impliedMirror } from "./home.ts";
import { platform } from "./platform.ts";
import { builtProviders, PROVIDER_NAMES } from "./providers.ts";
import { powerShellAssignments } from "./shell.ts";
import { simulatorVariables } from "./simulated.ts";
import { execWithProviders } from "./stand-in/exec.ts";

const real = process.platform;
beforeEach(() => {
  Object.defineProperty(process, "platform", { value: "win32" });
  vi.stubEnv("FREEHOLD_PACKAGING", "compiled");
});
afterEach(() => {
  Object.defineProperty(process, "platform", { value: real });
  vi.unstubAllEnvs();
});

test("the mirror and the CLI configuration are under APPDATA", () => {
  const APPDATA = scratchFolder({ "tofu.rc": "" });
  expect(platform()).toMatch(/^windows_/);
  expect(impliedMirror({ APPDATA })).toBe(join(APPDATA, "terraform.d/plugins"));
  expect(defaultConfigFile("opentofu", { APPDATA })).toBe(join(APPDATA, "tofu.rc"));
  expect(defaultConfigFile("terraform", { APPDATA })).toBe(join(APPDATA, "terraform.rc"));
});

test("exec prepares an engine, and refuses a script, whose engine it could not prepare", async () => {
  const folder = scratchFolder({
    ...Object.fromEntries(PROVIDER_NAMES.map((name) => [`providers/${name}/package.json`, '{"version":"1.0.0"}'])),
    "tofu.exe": '#!/bin/sh\n/bin/cat "$TF_CLI_CONFIG_FILE" > "$APPDATA/seen"\nexit 2',
    "make.exe": "#!/bin/sh\n",
  });
  const options = { env: { Path: folder, APPDATA: folder }, distDir: folder, onBypass() {} };
  expect(await execWithProviders(["tofu", "plan"], options)).toBe(2);
  expect(readFileSync(join(folder, "seen"), "utf8")).toContain(
    `/hashicorp/openstack" = "${folder}/providers/openstack"`,
  );
  await expect(execWithProviders(["make"], options)).rejects.toThrow(/must be tofu.exe or terraform.exe.*WSL/);
});

test("the npm package's providers are refused", () => {
  vi.stubEnv("FREEHOLD_PACKAGING", "node");
  expect(() => builtProviders("")).toThrow("freehold.exe");
});

test("sim's variables are for PowerShell, and clear a cloud's in any spelling", () => {
  expect(powerShellAssignments(simulatorVariables({ os_cloud: "production" }, { OS_PASSWORD: "$a'b\u2019" }))).toBe(
    "$env:os_cloud = $null\n$env:OS_PASSWORD = '$a''b\u2019\u2019'\n$env:FREEHOLD_SIM = '1'\n",
  );
});
