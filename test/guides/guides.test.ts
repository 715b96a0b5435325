// Each guide's own commands and HCL, taken from its page and run with the packaged command on the simulator.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/project.ts";
import { startSimulator } from "../../src/simulator/index.ts";
import { addressesIn, OURS, stateOf, THEIRS } from "../migrate/project.ts";
import { engineName, NETWORK, registry, requiring, useBuild, World } from "../packaged/world.ts";
import { login } from "../support/target.ts";
import { linksOf, readPage } from "./markdown.ts";
import { follow, type Step } from "./reader.ts";

const dist = useBuild();
const PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g";
const CLOUDS_YAML = "home/.config/openstack/clouds.yaml";
const followed: string[] = [];

function guide(page: string, stepsOf: (world: World) => Step[] | Promise<Step[]>): void {
  followed.push(page);
  test(page, async () => {
    // This ssh connects to nothing, and shows its config.
    const world = new World(dist, { "bin/ssh": '#!/bin/sh\ncat "$2"\n', "home/.ssh/id_ed25519.pub": PUBLIC_KEY });
    // The engine finds what `freehold install` wrote, and asks no registry.
    const mirror = `filesystem_mirror { path = "${world.path("home/.terraform.d/plugins")}" }`;
    writeFileSync(world.path("home/.terraformrc"), `provider_installation {\n  ${mirror}\n}\n`);
    await follow(page, world, await stepsOf(world));
  });
}

/** Plays the reader's own cloud. The world gets no login, and its providers refuse any other endpoint. */
async function realCloud(world: World) {
  const simulator = await startSimulator();
  onTestFinished(() => simulator.close());
  const { env } = simulator;
  Object.assign(world.env, { FREEHOLD_SIM: "1", OS_AUTH_URL: env.OS_AUTH_URL });
  return { env, api: await login(env) };
}

guide("docs/first-steps.md", async (world) => {
  const { env, api } = await realCloud(world);
  const credential = await api.post(`identity/users/${api.userId}/application_credentials`, {
    application_credential: { name: "first" },
  });
  const fill = {
    "https://keystone.example.com:5000/v3": env.OS_AUTH_URL,
    ": ID": `: ${credential.id}`,
    ": SECRET": `: "${credential.secret}"`,
  };
  const servers = () => api.get("compute/servers/detail");
  let id: string;
  return [
    { has: "clouds:", save: CLOUDS_YAML, fill },
    { has: "required_providers", save: "project/main.tf", fill: { "debian-13": "tiny" } },
    { has: "tofu init", promises: ["9 added, 0 changed, 0 destroyed"] },
    {
      has: "freehold ssh",
      async check(config) {
        [{ id }] = await servers();
        const [{ floating_ip_address }] = await api.get("network/floatingips");
        expect(config).toMatch(new RegExp(`HostName "?${floating_ip_address}`));
        expect(config).toMatch(/User "?debian/);
      },
    },
    {
      has: "m1.medium",
      promises: ["0 added, 1 changed, 0 destroyed", "No changes"],
      check: async () => expect(await servers()).toMatchObject([{ id, flavor: { original_name: "m1.medium" } }]),
    },
    { has: "tofu destroy", promises: ["9 destroyed"], check: async () => expect(await servers()).toEqual([]) },
  ];
});

guide("docs/adopting.md", async (world) => {
  const { env, api } = await realCloud(world);
  Object.assign(world.env, env);
  const network = await api.post("network/networks", { network: { name: "web-front" } });
  await api.put(`network/networks/${network.id}/tags`, { tags: ["shop"] });
  await api.post("network/subnets", { subnet: { network_id: network.id, cidr: "10.0.0.0/24", ip_version: 4 } });
  await api.post("network/routers", { router: { name: "bastion" } });
  await api.post("dns/zones", { name: "example.com.", email: "dns@example.com" });
  const importsIn = (folder: string) =>
    readFileSync(world.path(`project/infra/${folder}/imports.tf`), "utf8").match(/(?<=to += openstack_)\w+/g);
  const networking = (...types: string[]) => types.map((type) => `networking_${type}_v2`);
  return [
    {
      has: "--out infra",
      promises: ["to import, 0 to add, 0 to change, 0 to destroy"],
      check: (output) => expect(output).toContain("4 imported, 0 added, 0 changed, 0 destroyed"),
    },
    {
      has: "--type",
      check: () =>
        expect(["dns", "shop", "web"].map((folder) => importsIn(folder)?.sort())).toEqual([
          ["dns_zone_v2"],
          networking("network", "subnet"),
          networking("network", "router", "subnet"),
        ]),
    },
    {
      has: "shop.tfquery.hcl",
      notRun: engineName === "tofu" ? "OpenTofu has no query" : undefined,
      save: "project/infra/shop.tfquery.hcl",
      andRun: "terraform query -generate-config-out=generated.tf",
    },
  ];
});

guide("docs/installing.md", (world) => {
  writeFileSync(world.path("project/main.tf"), requiring({ openstack: `source = "${OURS}"` }) + NETWORK);
  const needsRelease = "it needs compiled programs, which test/release builds and serves";
  return [
    {
      has: "freehold install",
      omit: { "npm install": "it needs a registry; test/release runs it" },
      check: (output) => expect(output).toMatch(/Installed freehold.internal.*1 added/s),
    },
    ...["npm run release", "network_mirror", "providers lock"].map((has) => ({ has, notRun: needsRelease })),
  ];
});

guide("docs/migrating.md", async (world) => {
  const { env, api } = await realCloud(world);
  // The incumbent's state counts as a real cloud's, which FREEHOLD_SIM refuses.
  Object.assign(world.env, env, { FREEHOLD_SIM: undefined });
  const { id } = await api.post("network/networks", { network: { name: "main" } });
  const state = JSON.parse(stateOf(`${registry}/${THEIRS}`));
  Object.assign(state.resources[0], { name: "main", instances: [{ schema_version: 0, attributes: { id } }] });
  const file = world.path("project/terraform.tfstate");
  writeFileSync(file, JSON.stringify(state));
  const lock = `provider "${registry}/${THEIRS}" {\n  version = "3.4.0"\n}\n`;
  writeFileSync(world.path("project/.terraform.lock.hcl"), lock);
  const elsewhere = "test/migrate runs these flags";
  const needsTerragrunt = "it needs Terragrunt";
  return [
    { has: THEIRS, save: "project/main.tf" },
    {
      has: "--read-only",
      omit: { "freehold exec --read-only": "test/packaged/exec.test.ts runs it" },
      check: (output) => expect(output).toContain("The plan with Freehold is empty"),
    },
    { has: "--json", notRun: elsewhere },
    {
      has: "freehold migrate\n",
      check(output) {
        expect(output).toContain("No changes");
        expect(addressesIn(readFileSync(file, "utf8"))).toEqual([OURS]);
      },
    },
    { has: OURS, shows: "project/main.tf" },
    ...["--undo", "--only code", "--only state"].map((has) => ({ has, notRun: elsewhere })),
    { has: "-lockfile=readonly", omit: { "tofu plan": "it has just run" } },
    { has: "terragrunt plan", notRun: needsTerragrunt },
    { has: "terragrunt init", notRun: needsTerragrunt },
  ];
});

guide("docs/testing.md", () => [
  { has: "required_providers", save: "project/main.tf" },
  { has: 'run "create"', save: "project/main.tftest.hcl" },
  { has: "tofu init", promises: ["1 passed, 0 failed"] },
  // Applies under faults are the subject of test/faults.
  { has: "--faults", fill: { "tofu test": "true" }, check: (output) => expect(output).toContain("the seed 7") },
]);

guide("docs/nutanix/host-affinity.md", () => [
  { has: "required_providers", save: "project/main.tf" },
  { has: "freehold sim", opensShell: true },
  { has: "/fail", promises: ["No changes", "off because it is pinned"] },
  {
    has: "/recover",
    promises: ["0 added, 1 changed, 0 destroyed"],
    check: (output) => expect(output).toMatch(/power_state += "OFF" -> "ON"/),
  },
  {
    has: "nutanix_host_category",
    save: "project/policy.tf",
    andRun: "tofu apply",
    check: (output) => expect(output).toContain("5 added, 0 changed, 0 destroyed"),
  },
]);

guide("docs/oxide/disk-order.md", () => {
  const slots = (names: string) => (output: string) => {
    expect(readPage("docs/oxide/disk-order.md")).toContain(`# ${names}\n`);
    expect(output.match(/(?<="disk_name":")\w+/g)?.join(", ")).toBe(names);
  };
  return [
    { has: "required_providers", save: "project/main.tf" },
    { has: "freehold sim", opensShell: true },
    { has: "tofu init", check: slots("boot, wal, data, backup") },
    { has: "-var", check: slots("boot, wal, index, backup") },
  ];
});

guide("docs/cluster.md", async (world) => {
  const { env } = await realCloud(world);
  const { OS_AUTH_URL: auth_url, OS_USERNAME: username, OS_PASSWORD: password, OS_PROJECT_NAME: project_name } = env;
  const clouds = { mycloud: { auth: { auth_url, username, password, project_name } } };
  world.env.OS_CLIENT_CONFIG_FILE = world.path("home/clouds.yaml");
  writeFileSync(world.env.OS_CLIENT_CONFIG_FILE, JSON.stringify({ clouds }));
  for (const folder of ["modules", "examples/cluster"]) {
    const filter = (path: string) => !/^\.|\.tfstate|\.tfvars/.test(basename(path));
    cpSync(join(root, folder), world.path(`project/${folder}`), { recursive: true, filter });
  }
  const needsGuests = "it needs running servers, which test/cluster has";
  return [
    { has: "freehold install", omit: { "npm run": "the test has its build", "ansible-galaxy": needsGuests } },
    {
      has: "data_disk_size",
      save: "project/examples/cluster/terraform.tfvars",
      fill: { "debian-13": "tiny", "ssh-ed25519 AAAA…": PUBLIC_KEY },
    },
    {
      has: "tofu apply",
      // test/cases/node-group.test.ts and test/cluster apply the example.
      fill: { "tofu apply": "tofu plan" },
      check(plan) {
        const count = (type: string) => plan.split(`+ resource "openstack_${type}`).length - 1;
        expect(["compute_instance", "blockstorage_volume", "networking_floatingip_v2"].map(count)).toEqual([6, 2, 2]);
        expect(plan).toMatch(/size += 50\n/);
        expect(plan.slice(plan.indexOf("Plan: "))).toMatch(/^Plan: (?!.*Warning)/s);
      },
    },
    { has: "wait_for_connection", notRun: needsGuests },
    { has: "kubespray", notRun: "it needs Kubespray, and the page says that it has not been run" },
    { has: "prepare-root", notRun: "it starts test/cluster, as .ci/run does" },
  ];
});

guide("docs/sdk.md", () =>
  ["esbuild", "dev_overrides", "notes_note"].map((has) => ({ has, notRun: "test/sdk/package.test.ts runs it" })),
);

guide("docs/troubleshooting.md", () => []);

test("these are all of the README's guides", () => {
  const [row] = readPage("README.md").match(/^\| Guides .*/m) ?? [""];
  expect(linksOf(row).sort()).toEqual(followed.sort());
});
