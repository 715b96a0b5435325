// The SDK as its users get it: built, and imported as `freehold` by another project.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bundleSdk } from "../../scripts/bundle.ts";
import { root, tool } from "../../scripts/project.ts";
import { Workspace } from "../support/workspace.ts";

const manual = readFileSync(join(root, "docs/sdk.md"), "utf8");
const [program, build, cliConfiguration, configuration] = [...manual.matchAll(/^```\w+\n(.*?)^```/gms)].map(
  ([, code]) => code,
);
const workspace = new Workspace({});
const { dir } = workspace;

function run(command: string, ...args: string[]) {
  const env = { ...process.env, PATH: `${join(root, "node_modules/.bin")}:${process.env.PATH}` };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: dir, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

beforeAll(async () => {
  const installed = join(dir, "node_modules/freehold");
  mkdirSync(installed, { recursive: true });
  cpSync(join(root, "package.json"), join(installed, "package.json"));
  await bundleSdk(join(installed, "dist/sdk"));
  symlinkSync(join(root, "node_modules/@types"), join(dir, "node_modules/@types"));
  run(tool("tsc"), "--project", join(root, "tsconfig.sdk.json"), "--outDir", join(installed, "dist/sdk"));
  workspace.write("package.json", '{"type":"module"}');
  workspace.write("notes.ts", program);
});
afterAll(() => workspace.remove());

test("Node imports the package, which exports these names and no others", () => {
  const names = run(
    process.execPath,
    "-e",
    'import("freehold").then((sdk) => console.log(Object.keys(sdk).join(" ")))',
  );
  expect(names.trim()).toBe(
    "ArgumentError Dynamic ExactNumber UNKNOWN block blockList blockSet bool computedOnly dataSource dynamic " +
      "ephemeralResource fromWire int list listResource map number object pair provider providerFunction resource serve set string toWire",
  );
});

test("the manual's example compiles, types are inferred, and a misspelt field does not compile", () => {
  cpSync(join(root, "test/sdk/inferred-types.ts"), join(dir, "inferred-types.ts"));
  const files = ["notes.ts", "inferred-types.ts"];
  workspace.write("tsconfig.json", JSON.stringify({ extends: join(root, "tsconfig.json"), include: [], files }));
  expect(run(tool("tsc"))).toBe("");
});

test("the manual's example builds, applies, repairs drift and destroys", async () => {
  run("sh", "-ec", build.replace("npx ", ""));
  workspace.write("cli.tfrc", cliConfiguration.replace("/path/to/project", dir));
  workspace.write("main.tf", configuration);
  await workspace.run("apply", "-auto-approve");
  const { path } = workspace.state()["notes_note.hello"];
  expect(readFileSync(path, "utf8")).toBe("Hello");

  writeFileSync(path, "Edited");
  expect((await workspace.run("apply", "-auto-approve")).output).toContain("0 added, 1 changed");
  expect(readFileSync(path, "utf8")).toBe("Hello");
  await workspace.run("destroy", "-auto-approve");
  expect(readdirSync(dir)).not.toContain("hello.txt");
});
