// Most tests run a provider from its source. Its package is in many files, which load when a type needs them.
import { expect, test } from "vitest";
import { entriesOf } from "../../scripts/docs/catalog.ts";
import { PROVIDERS } from "../../scripts/docs/providers.ts";
import { exampleModules } from "../support/example-modules.ts";
import { useBuild, World } from "./world.ts";

const dist = useBuild();

const HOME = {
  "home/.terraformrc": "",
  "home/.ssh/id_ed25519.pub": "ssh-ed25519 AAAA",
  "home/.config/oxide/credentials.toml": '[profile.production]\nhost = "https://silo.test"\ntoken = "t"',
};

test.each(PROVIDERS)("the packaged $title provider validates every type's example", async (documented) => {
  const { name } = documented.provider.definition;
  const terraform = { required_providers: { [name]: { source: `freehold.internal/freehold/${name}` } } };
  const { files, module } = exampleModules(entriesOf(documented), terraform.required_providers, () => "${var.unknown}");
  const main = { terraform, provider: { [name]: { alias: "admin" } }, variable: { unknown: {} }, module };
  const modules = Object.fromEntries(Object.entries(files).map(([path, text]) => [`project/${path}`, text]));
  const world = new World(dist, { ...HOME, ...modules, "project/main.tf.json": JSON.stringify(main) });

  await world.ok("freehold install && $ENGINE init");
  expect(await world.ok("$ENGINE validate")).toContain("The configuration is valid");
});
