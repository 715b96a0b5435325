// Most tests run a provider from its source. Its package is in many files, which load when a type needs them.
import { expect, test } from "vitest";
import { entriesOf } from "../../scripts/docs/catalog.ts";
import { readExample } from "../../scripts/docs/examples.ts";
import { PROVIDERS } from "../../scripts/docs/providers.ts";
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
  const [files, module] = [{ ...HOME }, {}];
  for (const entry of entriesOf(documented)) {
    const { hcl } = readExample(entry);
    files[`project/${entry.path}/main.tf`] = hcl;
    files[`project/${entry.path}/frame.tf.json`] = JSON.stringify({ terraform });
    const variables = [...hcl.matchAll(/^variable "(\w+)"/gm)].map(([, name]) => [name, "${var.unknown}"]);
    module[entry.path.replace("/", "-")] = { source: `./${entry.path}`, ...Object.fromEntries(variables) };
  }
  files["project/main.tf.json"] = JSON.stringify({ terraform, variable: { unknown: {} }, module });
  const world = new World(dist, files);

  await world.ok("freehold install && $ENGINE init");
  expect(await world.ok("$ENGINE validate")).toContain("The configuration is valid");
});
