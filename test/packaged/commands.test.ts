import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundle, bundleProvider, PROVIDER_OPTIONS } from "../../scripts/bundle.ts";
import { root } from "../../scripts/project.ts";
import { buildVersion } from "../../scripts/version.ts";
import { installProvider } from "../../src/engine/install.ts";
import { builtProviders } from "../../src/engine/providers.ts";
import { scratchFolder } from "./scratch.ts";
import { NETWORK, requiring, resultOf, useBuild, World } from "./world.ts";

const dist = useBuild();

test("an installed provider is found with no CLI configuration, even beneath an ES module project", async () => {
  const world = new World(dist, {
    "package.json": '{ "type": "module" }',
    "home/.terraformrc": "",
    "project/main.tf": requiring({ openstack: 'source = "freehold.internal/freehold/openstack"' }) + NETWORK,
  });
  expect(await world.ok("freehold install")).toContain(world.path("home/.terraform.d/plugins"));
  await world.ok("$ENGINE init && freehold install");
  expect(await world.ok("$ENGINE validate")).toContain("The configuration is valid");

  const withoutNode = await world.sh(`PATH=${world.path("bin")} $ENGINE validate`);
  expect(withoutNode.output.replaceAll(/\s+/g, " ")).toContain("there is no node on PATH");
});

test("what install says to add is all that an engine needs", async () => {
  const world = new World(dist, {
    "home/.terraformrc": "provider_installation {\n  direct {\n  }\n}\n",
    "project/main.tf": requiring({ openstack: 'source = "freehold.internal/freehold/openstack"' }),
  });
  const advice = await world.ok("freehold install");
  const [mirror, exclude] = [/^ {2}filesystem_mirror \{[^}]+\}/m, /^ {4}exclude = .*/m].map(
    (part) => advice.match(part)[0],
  );
  writeFileSync(
    world.path("home/.terraformrc"),
    `provider_installation {\n  direct {\n${exclude}\n  }\n${mirror}\n}\n`,
  );
  await world.ok("$ENGINE init");
  expect(await world.ok("freehold install")).toMatch(/^(Installed .*\n){3}$/);
});

test("after an upgrade a lock file keeps its build, until init -upgrade takes the newer", async () => {
  const world = new World(dist, {
    "home/.terraformrc": "",
    "project/main.tf": requiring({ oxide: 'source = "freehold.internal/freehold/oxide"' }),
  });
  const current = builtProviders(dist).find(({ address }) => address.endsWith("/oxide"));
  const version = buildVersion("compiled", "", Date.UTC(2026, 0) / 1000);
  const folder = scratchFolder({ "terraform-provider-oxide": "#!/bin/sh\n" });
  installProvider({ ...current, version, folder }, world.path("home/.terraform.d/plugins"));
  await world.ok("$ENGINE init && freehold install");

  expect(await world.ok("rm -r .terraform && $ENGINE init -lockfile=readonly")).toContain(`v${version}`);
  expect(await world.ok("$ENGINE init -upgrade")).toContain(`v${current.version}`);
});

test("each program comes with the licences of the libraries in it", () => {
  const named = (folder: string) =>
    readFileSync(join(dist, folder, "THIRD-PARTY-LICENSES"), "utf8").match(/(?<=^=+ )\S+/gm);
  expect(named(".")).toEqual(expect.arrayContaining(["commander", "hono"]));
  expect(named("providers/openstack")).toEqual(expect.arrayContaining(["@bufbuild/protobuf", "socks", "yaml"]));
  expect(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies).toBeUndefined();
});

test("a provider's version follows its bytes, and the provider knows it", async () => {
  const folder = scratchFolder({ "main.ts": "console.log(process.env.FREEHOLD_VERSION)" });
  const build = (out: string) => bundleProvider("test", join(folder, "main.ts"), join(folder, out));
  const world = new World(dist);

  const version = await build("first");
  expect(version).toMatch(/^\d+\.\d+\.\d+$/);
  expect(await world.ok(`${folder}/first/terraform-provider-test`)).toBe(`${version}\n`);
  expect(await build("second")).toBe(version);
  await world.ok(`diff -r ${folder}/first ${folder}/second && echo '.length' >> ${folder}/main.ts`);
  expect(await build("third")).not.toBe(version);
});

test("the provider's bundle has the SDK, and nothing of the simulator or the command", async () => {
  const { inputs } = await bundle("src/providers/openstack/main.ts", "node", PROVIDER_OPTIONS);
  const folders = inputs.filter((path) => path.startsWith("src/")).map((path) => path.split("/")[1]);
  expect(new Set(folders)).toEqual(new Set(["sdk", "http", "providers"]));
});

test("the file that starts a provider has none of its types", () => {
  const program = readFileSync(join(dist, "providers/openstack/provider.js"), "utf8");
  expect(program).toContain("require(");
  expect(program).not.toContain("openstack_networking_network_v2");
});

test("sim prints variables that turn a shell away from a real cloud, and ends at Ctrl-C", async () => {
  const world = new World(dist);
  Object.assign(world.env, { OS_CLOUD: "production", OS_PASSWORD: "secret", OXIDE_TOKEN: "secret" });
  const child = world.start("exec freehold sim");
  const result = resultOf(child);
  const [exports] = await once(child.stdout, "data");

  const env = await world.ok(`${exports}env`);
  const port = env.match(/^OS_AUTH_URL=http:\/\/127\.0\.0\.1:(\d+)/m)?.[1];
  const second = await world.sh(`freehold sim --port ${port}`);
  child.kill("SIGINT");

  expect(env).toContain("FREEHOLD_SIM=1");
  expect(env).not.toMatch(/production|=secret$/m);
  expect(second).toEqual({ status: 1, output: expect.stringContaining(`Port ${port} is in use`) });
  expect(await result).toMatchObject({ status: 0 });
});

test.each([
  ["OS_CLOUD=production freehold sim -- sh -c 'echo ${OS_CLOUD-unset} $FREEHOLD_SIM; exit 3'", 3, "unset 1\n"],
  ["freehold exec -- printf '[%s]' --help 'a b' '$HOME' --", 0, "[--help][a b][$HOME][--]"],
  ["freehold exec -- sh -c 'kill -KILL $$'", 137, ""],
  ["freehold exec -- no-such-program", 127, 'Cannot run "no-such-program": no such program'],
  ["freehold exec", 1, "missing required argument 'COMMAND'"],
  ["freehold exec --readonly -- true", 1, "Did you mean --read-only?"],
  ["freehold sim --port http", 1, "A port is a number"],
])("%s", async (command, status, text) => {
  expect(await new World(dist).sh(command)).toEqual({ status, output: expect.stringContaining(text) });
});
