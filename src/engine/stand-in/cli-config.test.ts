import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/packaged/scratch.ts";
import { cliConfigFiles, withOverrides } from "./cli-config.ts";

/** The merged text on one line, with our block shown as OURS. */
function merged(text: string) {
  return withOverrides([join(scratchFolder({ file: text }), "file")], { a: "b" })
    .replace('"dev_overrides" {\n"a" = "b"\n}', "OURS")
    .replaceAll(/\s+/g, " ")
    .trim();
}

test.each([
  ["provider_installation { direct {} }", "provider_installation { OURS direct {} }"],
  ['"provider_installation" /* } */\r\n{ direct {} }', '"provider_installation" /* } */ { OURS direct {} }'],
  [
    'provider_installation { dev_overrides { "a" = "}" } direct {} }',
    'provider_installation { dev_overrides { "a" = "}" } OURS direct {} }',
  ],
  [
    '{ "provider_installation": [{ "direct": { "exclude": ["a/b"] } }], "disable_checkpoint": true }',
    '"provider_installation" { OURS "direct" { "exclude" = ["a/b"] } } "disable_checkpoint" = true',
  ],
])("joins the block in %j", (text, expected) => {
  expect(merged(text)).toBe(expected);
});

test.each([
  "# provider_installation {}",
  "// provider_installation {}",
  "/*\nprovider_installation {}\n*/",
  'a = "\\" provider_installation {}"',
  "a = <<END\nprovider_installation {}\nEND",
  'host "a" { provider_installation {} }',
])("adds a block after %j", (text) => {
  expect(merged(text)).toBe(`${text.replaceAll("\n", " ")} provider_installation { OURS }`);
});

test("bad JSON is named, not quoted", () => {
  expect(() => merged('{ "token": secret }')).toThrow(/^The CLI configuration in \S+ is not valid JSON\.$/);
});

test("reads the files that each engine would", () => {
  const names = [".tofurc", ".terraformrc", ".terraform.d/a.tfrc.json", ".terraform.d/b.tfrc", ".terraform.d/c"];
  const HOME = scratchFolder(Object.fromEntries(names.map((name) => [name, ""])));
  const files = (kind: "opentofu" | "terraform", env = {}) =>
    cliConfigFiles(kind, { HOME, ...env }).map((file) => relative(HOME, file));

  expect(files("opentofu")).toEqual([".tofurc", ".terraform.d/a.tfrc.json", ".terraform.d/b.tfrc"]);
  expect(files("terraform")).toEqual([".terraformrc", ".terraform.d/a.tfrc.json", ".terraform.d/b.tfrc"]);
  expect(files("opentofu", { TF_CLI_CONFIG_FILE: join(HOME, ".terraform.d/c") })).toEqual([".terraform.d/c"]);
  expect(files("opentofu", { TF_CLI_CONFIG_FILE: join(HOME, "missing") })).toEqual([]);
});
