import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/packaged/scratch.ts";
import { mirrorAdvice } from "./mirror-advice.ts";

const MIRROR = ".terraform.d/plugins";

/** The advice on one line. MIRROR in `text` is the implied mirror's path. */
function advice(text: string, { file = ".terraformrc", folder = MIRROR } = {}) {
  const HOME = scratchFolder({ [`${MIRROR}/.keep`]: "", "other/.keep": "" });
  writeFileSync(join(HOME, file), text.replaceAll("MIRROR", join(HOME, MIRROR)));
  const lines = mirrorAdvice(join(HOME, folder), ["freehold.internal/freehold/openstack"], { HOME });
  return lines.join(" ").replaceAll(HOME, "~").replaceAll(/\s+/g, " ");
}
const installing = (methods: string) => `provider_installation {\n${methods}\n}\n`;
const ADD_MIRROR = `filesystem_mirror { path = "~/${MIRROR}" include = ["freehold.internal/*/*"] }`;

test.each([
  'plugin_cache_dir = "/cache"',
  "# provider_installation { direct {} }",
  installing('filesystem_mirror { path = "MIRROR/" }'),
  installing('direct { exclude = ["a/b", "Freehold.internal/*/*"] }\nfilesystem_mirror { path = "MIRROR" }'),
  installing('filesystem_mirror {\ninclude = ["*/*/*"]\npath = "MIRROR" }\ndirect { include = ["*/*"] }'),
  '{ "provider_installation": [{ "filesystem_mirror": { "path": "MIRROR" } }] }',
])("nothing is to be added to %j", (text) => {
  expect(advice(text)).toBe("");
});

test.each([
  'dev_overrides { "a/b" = "MIRROR" }',
  'network_mirror { url = "https://mirror.test/" }',
  'filesystem_mirror { path = "/" }',
  'filesystem_mirror { path = "MIRROR"\ninclude = ["example.com/*/*"] }',
  'filesystem_mirror { path = "MIRROR"\nexclude = ["*/freehold/*"] }',
])("a mirror is to be added beside %j", (method) => {
  expect(advice(installing(method))).toContain(ADD_MIRROR);
  expect(advice(installing(method))).not.toContain("direct");
});

test("direct keeps what it excludes already, and the file is named", () => {
  const text = advice(installing('filesystem_mirror { path = "MIRROR" }\ndirect { exclude = ["a/b"] }'), {
    file: ".tofurc",
  });
  expect(text).toMatch(/^The direct block in ~\/\.tofurc .* exclude = \["a\/b", "freehold.internal\/\*\/\*"\]$/);
});

test("another folder gets a whole block, which keeps the registries", () => {
  expect(advice("", { folder: "other" })).toMatch(/-plugin-dir.*provider_installation .*"~\/other".* direct { exclude/);
});
