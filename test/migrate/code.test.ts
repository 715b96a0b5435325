import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesIn } from "../../src/engine/hash.ts";
import type { EngineKind } from "../../src/engine/home.ts";
import type { BuiltProvider } from "../../src/engine/providers.ts";
import { isIncumbent } from "../../src/migrate/addresses.ts";
import { CodeStep, foreignMentions } from "../../src/migrate/code.ts";
import { readModules } from "../../src/migrate/configuration.ts";
import { gapsOf } from "../../src/migrate/gaps.ts";
import { Journal } from "../../src/migrate/journal.ts";
import { incumbentNames } from "../../src/migrate/names.ts";
import { scratchFolder } from "../packaged/scratch.ts";
import { OURS, pinned, THEIRS } from "./project.ts";

type Files = Record<string, string>;

const RECORD = "freehold-migration.json";
const LOCK = ".terraform.lock.hcl";
const USE = 'resource "openstack_networking_network_v2" "a" {}\n';
const calling = (source: string) => `module "m" {\n  source = "${source}"\n}\n`;
const required = (entries: string) => `terraform {\n  required_providers {\n    ${entries}\n  }\n}\n`;

/** A project in the folder `p`, beside which `../NAME` are. */
function setUp(files: Files, kind: EngineKind = "opentofu") {
  const root = scratchFolder({
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [join("p", name), text])),
    "package/terraform-provider-openstack": "#!/bin/sh\n",
    "package/package.json": "{}",
  });
  const dir = join(root, "p");
  const project = { dir, dataDir: join(dir, ".terraform"), kind };
  const env: NodeJS.ProcessEnv = { HOME: root };
  const hosts = ["registry.opentofu.org", "registry.terraform.io"];
  const incumbents = hosts.flatMap((host) => [`${host}/${THEIRS}`, `${host}/hashicorp/openstack`]);
  const provider: BuiltProvider = { address: OURS, version: "0.1.5", folder: join(root, "package"), incumbents };
  const read = (): Files =>
    Object.fromEntries(filesIn(dir).map((name) => [name, readFileSync(join(dir, name), "utf8")]));
  const foreign = () => foreignMentions(readModules(project), (address) => isIncumbent(provider, address));

  function run(action: "switchSources" | "serveFromMirror" | "undo") {
    const step = new CodeStep(project, readModules(project), env, false);
    step[action](provider);
    const [journal, changes] = [new Journal(dir), step.changes()];
    for (const change of changes) journal.apply(change);
    journal.commit();
    return { changes, notes: step.notes };
  }
  const gaps = (version?: string) =>
    gapsOf(provider, incumbentNames("openstack", version), readModules(project), []).map(
      ({ kind, name }) => `${kind} ${name}`,
    );
  return {
    dir,
    env,
    read,
    run,
    foreign,
    gaps,
    write: (name: string, text: string) => writeFileSync(join(dir, name), text),
  };
}

describe("sources", () => {
  const decoys = `# source = "${THEIRS}"
/* terraform { required_providers { openstack = "1" } } */
locals {
  a = <<-EOT
    terraform { required_providers { openstack = { source = "${THEIRS}" \${join("}", ["EOT"])}
  EOT
  b = "\${upper("} // \\"")} $\${ %{if true}{%{endif}"
  c = { for k, v in {} : k => v }
}
`;
  const entry = (source: string, version: string) =>
    required(
      `os = {\n      source  =  "${source}" # why\n      version = "${version}"\n      configuration_aliases = [os.b]\n    }`,
    );
  const json = (value: string) =>
    `{\n  "terraform": [{ "required_providers": { "//": "x", "openstack": ${value} } }]\n}`;
  const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const block = (version: string) => `provider "openstack" {\n  version = "${version}"\n}\n`;
  const declared = `openstack = {\n      source = "${OURS}"\n    }`;
  const other = 'null = { source = "hashicorp/null" }';

  test.each<[string, Files, Files]>([
    [
      "another local name, among decoys",
      { "a.tf": decoys + entry(THEIRS, "~> 3.4") },
      { "a.tf": decoys + entry(OURS, ">= 0.1.0") },
    ],
    [
      "a host and capitals",
      { "a.tf": entry(`Registry.Terraform.io/${THEIRS}`, "3.4.0") },
      { "a.tf": entry(OURS, ">= 0.1.0") },
    ],
    [
      "the legacy form",
      { "a.tf": required('openstack = "~> 1"') },
      { "a.tf": required(`openstack = { source = "${OURS}", version = ">= 0.1.0" }`) },
    ],
    [
      "no source, with CRLF and a BOM",
      { "a.tf": windows(required('openstack = {\n      version = "1"\n    }')) },
      { "a.tf": windows(required(`openstack = {\n      source  = "${OURS}"\n      version = ">= 0.1.0"\n    }`)) },
    ],
    [
      "JSON",
      { "a.tf.json": json('{ "version": "1" }') },
      { "a.tf.json": json(`{ "source": "${OURS}", "version": ">= 0.1.0" }`) },
    ],
    [
      "an implied provider with a pin",
      { "a.tf": block("~> 1.2") },
      { "a.tf": block(">= 0.1.0"), "freehold_providers.tf": required(declared) },
    ],
    [
      "an implied provider beside another",
      { "a.tf": required(other) + USE },
      { "a.tf": required(`${declared}\n    ${other}`) + USE },
    ],
    [
      "an implied provider in JSON",
      { "a.tf": USE, "b.tf.json": '{"terraform":{"required_providers":{"null":{}}}}' },
      { "b.tf.json": `{"terraform":{"required_providers":{ "openstack": { "source": "${OURS}" },"null":{}}}}` },
    ],
    [
      "overrides, .tofu files and child modules",
      {
        "a.tf": pinned("1") + calling("./m"),
        "a_override.tf": entry(THEIRS, "2"),
        "m/a.tf": entry(THEIRS, "3"),
        "m/a.tofu": entry(THEIRS, "4"),
        "unused/a.tf": pinned("5"),
      },
      {
        "a.tf": pinned(">= 0.1.0").replace(THEIRS, OURS) + calling("./m"),
        "a_override.tf": entry(OURS, ">= 0.1.0"),
        "m/a.tf": entry(OURS, ">= 0.1.0"),
        "m/a.tofu": entry(OURS, ">= 0.1.0"),
      },
    ],
  ])("%s: there, again and back", (_, before, after) => {
    const { read, run } = setUp(before);
    run("switchSources");
    expect(read()).toEqual({ ...before, ...after, [RECORD]: expect.any(String) });
    expect(run("switchSources").changes).toEqual([]);
    run("undo");
    expect(read()).toEqual(before);
  });

  test("a fork under the same local name is left alone", () => {
    const { run } = setUp({ "a.tf": required('openstack = { source = "acme/openstack" }') + block("1") + USE });
    expect(run("switchSources").changes).toEqual([]);
  });

  test("a block on one line is opened for a second entry", () => {
    const { read, run } = setUp({ "a.tf": `terraform {\n  required_providers { ${other} }\n}\n${USE}` });
    run("switchSources");
    expect(read()["a.tf"]).toBe(required(`${declared}\n    ${other}`) + USE);
  });

  test("undo finds an entry that was edited and moved, and says where it has to guess", () => {
    const { dir, read, run, write } = setUp({ "a.tf": required(`os = { source = "${THEIRS}", version = "2.1" }`) });
    run("switchSources");
    write("a.tf", "");
    write("b.tf", entry(OURS, ">= 0.2"));
    expect(run("undo").notes).toEqual([]);
    expect(read()["b.tf"]).toBe(entry(THEIRS, "2.1"));

    run("switchSources");
    rmSync(join(dir, RECORD));
    expect(run("undo").notes).toEqual([expect.stringContaining(`b.tf gets ${THEIRS} ~> 3.4.0`)]);
  });

  test("the lock file's entries are swapped in order, and come back as they were", () => {
    const locked = (address: string) =>
      `provider "${address}" {\n  version = "1.0.0"\n  hashes = [\n    "zh:00",\n  ]\n}\n`;
    const lock = [
      "# Header\n",
      locked("example.com/a/b"),
      locked("registry.opentofu.org/hashicorp/null"),
      locked(`registry.opentofu.org/${THEIRS}`),
    ].join("\n");
    const { read, run } = setUp({ "a.tf": pinned("1.0.0"), [LOCK]: lock });
    run("switchSources");
    expect(read()[LOCK]?.match(/(?<=\n\nprovider ")[^/]+/g)).toEqual([
      "example.com",
      "freehold.internal",
      "registry.opentofu.org",
    ]);
    run("undo");
    expect(read()[LOCK]).toBe(lock);
  });

  test.each([
    ['a = "s3cret\n', "a.tf:1: a string is not closed"],
    ["\nterraform {\n", 'a.tf:2: "{" is not closed'],
    ["a = <<X\ns3cret\n", "a.tf:1: a heredoc is not closed"],
    ["<<<<<<< HEAD\n", "a.tf:1: expected an argument or a block"],
    [calling("./"), "calls itself"],
    [calling("acme/net/openstack"), 'The module "m" is not installed'],
  ])("%j is refused", (text, message) => {
    expect(setUp({ "a.tf": text }).foreign).toThrow(message);
  });
});

describe("modules that are not the project's own", () => {
  test.each<[string, Files, string[]]>([
    ["one outside the folder", { "a.tf": calling("../m"), "../m/a.tf": pinned("1") }, ["../m/a.tf:3"]],
    ["one that implies the incumbent", { "a.tf": calling("../m"), "../m/a.tf": USE }, ["../m/a.tf:1"]],
    ["a submodule", { "a.tf": calling("./m"), "m/a.tf": pinned("1"), "m/.git": "" }, ["m/a.tf:3"]],
    ["one without the incumbent", { "a.tf": calling("../m") + pinned("1"), "../m/a.tf": "" }, []],
  ])("%s", (_, files, places) => {
    expect(setUp(files).foreign()).toEqual(places);
  });

  test("a link to a shared file", () => {
    const { dir, foreign } = setUp({ "a.tf": USE, "../versions.tf": pinned("1") });
    symlinkSync("../versions.tf", join(dir, "versions.tf"));
    expect(foreign()).toEqual(["../versions.tf:3"]);
  });

  test("the mirror is made once, and goes when the module has switched", () => {
    const { read, run, write } = setUp(
      { "a.tf": calling("../m") + pinned(">= 2"), "../m/a.tf": pinned("~> 2.1.0") },
      "terraform",
    );
    run("serveFromMirror");
    expect(Object.keys(read()).join()).toMatch(/terraform\.d\/plugins\/registry\.terraform\.io\/.*\/2\.1\.\d{9}\//);
    expect(run("serveFromMirror").changes).toEqual([]);

    write("../m/a.tf", required(`openstack = { source = "${OURS}" }`));
    run("switchSources");
    expect(Object.keys(read())).toEqual([LOCK, "a.tf", RECORD]);
    expect(read()[LOCK]).not.toContain(THEIRS);
    expect(() => run("undo")).toThrow("../m/a.tf:3, which is not this project's to edit");
  });

  test.each([
    ["3.4.0", 'plugin_cache_dir = "${HOME}/cache"', "replace it for all who share"],
    ["~> 3.4", 'plugin_cache_dir = "$HOME/.terraform.d/plugins"', "is also a mirror"],
    [
      "~> 3.4",
      'plugin_cache_dir = "/c" provider_installation { filesystem_mirror { path = "/c" } direct {} }',
      "is also a mirror",
    ],
  ])("the pin %s is refused with %s", (pin, settings, message) => {
    const { run } = setUp({ "a.tf": pinned(pin), "../.terraformrc": settings });
    expect(() => run("serveFromMirror")).toThrow(message);
  });

  test("undo removes the mirror even without the record", () => {
    const { dir, read, run } = setUp({ "a.tf": pinned("~> 3.4") });
    run("serveFromMirror");
    rmSync(join(dir, RECORD));
    run("undo");
    expect(Object.keys(read())).toEqual(["a.tf"]);
  });

  test("a CLI configuration that hides the mirror is reported", () => {
    const { run } = setUp({ "a.tf": pinned("~> 3.4"), "../.terraformrc": "provider_installation {\n  direct {}\n}\n" });
    expect(run("serveFromMirror").notes).toEqual([expect.stringContaining("For this project alone")]);
  });
});

describe("what only we have", () => {
  const OWN = required(`os = { source = "${OURS}" }\n    openstack = { source = "${OURS}" }`);

  test("is found in blocks and expressions", () => {
    const { gaps } = setUp({
      "a.tf": `${OWN}
provider "os" {
  alias        = "b"
  default_tags = ["a"]
  endpoint_overrides = { compute = "x" }
}
resource "openstack_networking_network" "a" { provider = os.b }
resource "openstack_db_user_v1" "a" { password_wo = "x" }
ephemeral "openstack_identity_token" "a" {}
resource "openstack_compute_instance_v2" "a" {
  count    = 1
  metadata = { anything = "goes" }
  dynamic "network" {
    for_each = []
    content {
      uuid  = "x"
      novel = 1
    }
  }
  lifecycle { ignore_changes = [name] }
}
resource "openstack_novel" "theirs" { provider = fork }
check "c" {
  data "openstack_novel" "a" {}
}
output "a" {
  value = "\${openstack_compute_instance_v2.a[0].novel} \${openstack_compute_instance_v2.a[*].id} \${provider::os::f()}"
}
`,
      "b.tf.json":
        '{"resource":{"openstack_networking_port_v2":{"a":{"//":"","fixed_ip":[{"novel":"${openstack_db_user_v1.a.other}"}]}}}}',
      "c.tfquery.hcl": 'list "openstack_networking_port_v2" "a" {\n  provider = openstack\n}\n',
    });
    expect(gaps().sort()).toEqual([
      "argument openstack_compute_instance_v2.network.novel",
      "argument openstack_db_user_v1.password_wo",
      "argument openstack_networking_port_v2.fixed_ip.novel",
      "argument provider.default_tags",
      "attribute openstack_compute_instance_v2.novel",
      "attribute openstack_db_user_v1.other",
      "data openstack_novel",
      "ephemeral openstack_identity_token",
      "function f",
      "list openstack_networking_port_v2",
      "resource openstack_networking_network",
    ]);
  });

  test("includes a retired type, unless the project goes back to a release that has it", () => {
    const { gaps } = setUp({ "a.tf": `${OWN}resource "openstack_compute_secgroup_v2" "a" {}\n` });
    expect([gaps("3.4.0"), gaps("1.53.0")]).toEqual([["resource openstack_compute_secgroup_v2"], []]);
  });
});
