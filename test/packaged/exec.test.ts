import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { engine, NETWORK, requiring, useBuild, World } from "./world.ts";

const dist = useBuild();

const PINNED = requiring({ openstack: 'source = "terraform-provider-openstack/openstack", version = "~> 1.53.0"' });
const OTHER = requiring({ other: 'source = "example.com/acme/other"' });
const WITH_PINNED_MODULE = {
  "project/main.tf": 'module "network" {\n  source = "./network"\n}\n',
  "project/network/main.tf": PINNED + NETWORK,
};
const LOCK = "project/.terraform.lock.hcl";

test("stands in where the incumbent is installed and locked, and changes no file for a plan", async () => {
  const world = new World(dist, WITH_PINNED_MODULE);
  const cloud = await startSimulator({});
  onTestFinished(() => cloud.close());
  Object.assign(world.env, cloud.env);
  world.mirrorIncumbent();
  await world.ok("$ENGINE init");

  const refused = await world.sh("freehold exec --read-only -- $ENGINE apply -auto-approve");
  expect(refused).toMatchObject({ status: 1, output: expect.stringMatching(/read.only/i) });
  await world.ok("freehold exec -- $ENGINE apply -auto-approve");

  const before = world.snapshot("project");
  expect(await world.ok(`freehold exec --read-only -- '${engine}' plan -detailed-exitcode`)).toContain("No changes");
  expect(world.snapshot("project")).toEqual(before);

  const resources = () => JSON.parse(readFileSync(world.path("project/terraform.tfstate"), "utf8")).resources;
  const applied = resources();
  const elsewhere = await world.sh("freehold sim -- $ENGINE apply -auto-approve");
  expect(elsewhere).toMatchObject({ status: 1, output: expect.stringMatching(/simulator/i) });
  expect(resources()).toEqual(applied);

  expect((await world.sh("$ENGINE plan")).output).toContain("the incumbent ran");
  expect(readdirSync(world.path("tmp")).filter((name) => name.startsWith("freehold-"))).toEqual([]);
});

test("a fresh clone with a lock file initialises without the incumbent, and keeps its lock file", async () => {
  const world = new World(dist, { ...WITH_PINNED_MODULE, "project/other.tf": OTHER });
  world.mirrorIncumbent();
  world.mirrorOther("mirror");
  await world.ok("$ENGINE init && rm -r .terraform ../mirror/registry.*");
  const lock = readFileSync(world.path(LOCK), "utf8");

  await world.ok("freehold exec -- $ENGINE init -upgrade");
  expect(await world.ok("freehold sim -- $ENGINE plan")).toContain("1 to add");
  expect(readFileSync(world.path(LOCK), "utf8")).toBe(lock);

  world.mirrorIncumbent();
  await world.ok("$ENGINE init -lockfile=readonly");
});

test("a script tests modules that name the provider in each way, and nothing of ours is left", async () => {
  const modules = {
    pinned: PINNED,
    implied: "",
    ours: requiring({ openstack: 'source = "freehold.internal/freehold/openstack"' }),
  };
  const world = new World(dist, {
    ...Object.fromEntries(Object.entries(modules).map(([name, head]) => [`project/${name}/main.tf`, head + NETWORK])),
    "project/main.tf": Object.keys(modules)
      .map((name) => `module "${name}" {\n  source = "./${name}"\n}\n`)
      .join(""),
    "project/main.tftest.hcl": 'run "apply" {}\n',
  });
  const before = Object.keys(world.snapshot("project"));

  const script = "cd .. && $ENGINE -chdir=project init && $ENGINE -chdir=project test";
  expect(await world.ok(`freehold sim -- sh -c '${script}'`)).toContain("1 passed, 0 failed");
  const added = Object.keys(world.snapshot("project")).filter((file) => !before.includes(file));
  expect(added).toEqual(["project/.terraform/modules/modules.json"]);
});

test("other providers come from the caller's mirror, through their plugin cache", async () => {
  const world = new World(dist, { ...WITH_PINNED_MODULE, "project/other.tf": OTHER, "cache/.keep": "" });
  world.mirrorOther("own");
  world.env.TF_CLI_CONFIG_FILE = world.path("own.tfrc");
  writeFileSync(
    world.path("own.tfrc"),
    `plugin_cache_dir = "${world.path("cache")}"
     provider_installation {
       dev_overrides { "terraform-provider-openstack/openstack" = "${world.path("cache")}" }
       filesystem_mirror { path = "${world.path("own")}" }
     }`,
  );

  expect(await world.ok("freehold sim -- sh -c '$ENGINE init && $ENGINE plan'")).toContain("1 to add");
  expect(readFileSync(world.path(LOCK), "utf8").match(/^provider .*/gm)).toEqual([
    'provider "example.com/acme/other" {',
  ]);
  expect(readdirSync(world.path("cache"))).toEqual([".keep", "example.com"]);
});

test("the credentials that login saved still reach their host", async () => {
  const tokens: (string | undefined)[] = [];
  const registry = createServer((request, response) => {
    tokens.push(request.headers.authorization);
    response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(registry, "listening");
  onTestFinished(() => void registry.close());
  const url = `http://127.0.0.1:${(registry.address() as AddressInfo).port}/`;
  const token = 'a${b"c';

  const world = new World(dist, {
    "home/.terraformrc": `host "modules.test" {\n  services = { "modules.v1" = "${url}" }\n} # no final newline`,
    "home/.terraform.d/credentials.tfrc.json": JSON.stringify({ credentials: { "modules.test": { token } } }),
    "project/main.tf": 'module "remote" {\n  source = "modules.test/acme/network/openstack"\n}\n',
  });
  await world.sh("freehold exec -- $ENGINE get");
  expect(tokens).toEqual([`Bearer ${token}`]);
});

test("the incumbent is never run by accident", async () => {
  const world = new World(dist, WITH_PINNED_MODULE);
  world.mirrorIncumbent();
  await world.ok("$ENGINE init");

  const bypassed = await world.sh(`freehold exec --read-only -- env '${engine}' plan`);
  expect(bypassed).toMatchObject({ status: 1, output: expect.stringContaining("started by its own path") });
  expect(bypassed.output).not.toContain("the incumbent ran");

  writeFileSync(world.path("home/.terraformrc"), 'credentials "a.test" { token = "secret }');
  const broken = await world.sh("freehold exec --read-only -- $ENGINE plan");
  expect(broken).toMatchObject({ status: 1, output: expect.stringMatching(/has an error, in \S+\.terraformrc/) });
  expect(broken.output).not.toMatch(/the incumbent ran|secret/);
});
