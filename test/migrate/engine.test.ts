import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { engineName, NETWORK, registry, requiring, useBuild } from "../packaged/world.ts";
import { addressesIn, OURS, Project, pinned, stateOf, THEIRS } from "./project.ts";

const dist = useBuild();
const INCUMBENT = `${registry}/${THEIRS}`;
const LOCK = ".terraform.lock.hcl";
const STAGING = "terraform.tfstate.d/staging/terraform.tfstate";

async function withCloud(world: Project): Promise<void> {
  const cloud = await startSimulator({});
  onTestFinished(() => cloud.close());
  Object.assign(world.env, cloud.env);
}

test("checks, switches every workspace, and goes back with what was applied since", async () => {
  const world = new Project(dist, {
    "project/main.tf": pinned("~> 1.53.0") + NETWORK,
    [`project/${STAGING}`]: stateOf(INCUMBENT),
  });
  await withCloud(world);
  world.mirrorIncumbent();
  await world.ok("$ENGINE init && freehold exec -- $ENGINE apply -auto-approve");
  await world.ok("rm -r .terraform/providers ../mirror/registry.* && git init -q");
  const [before, lock] = [world.snapshot("project"), world.read(LOCK)];

  const files = ["freehold-migration.json", "main.tf", LOCK];
  const expected = { status: 0, ok: true, files, workspaces: ["default", "staging"] };
  expect(await world.migrate("--check")).toMatchObject({ ...expected, plan: { status: "empty" } });
  expect(world.snapshot("project")).toEqual(before);

  const report = await world.migrate();
  expect(report).toMatchObject({ ...expected, notes: [expect.stringContaining("filesystem_mirror")] });
  expect([world.read("terraform.tfstate"), world.read(STAGING)].map(addressesIn)).toEqual([[OURS], [OURS]]);
  const backup = join(report.backups, "staging.tfstate");
  expect([statSync(backup).mode & 0o777, addressesIn(readFileSync(backup, "utf8"))]).toEqual([0o600, [INCUMBENT]]);
  expect(await world.ok("git status --short -uall")).not.toMatch(/freehold-backups|\d\.backup/);
  expect(await world.ok("$ENGINE plan -detailed-exitcode")).toContain("No changes");

  world.write("more.tf", NETWORK.replace("main", "more"));
  await world.ok(
    "rm -r ../home/.terraformrc .terraform && $ENGINE init -lockfile=readonly && $ENGINE apply -auto-approve",
  );
  expect(await world.ok("freehold migrate --undo")).toContain("Switched openstack back to the incumbent");
  expect(addressesIn(world.read("terraform.tfstate"))).toEqual([INCUMBENT, INCUMBENT]);
  expect([world.read("main.tf"), world.read(LOCK)]).toEqual([pinned("~> 1.53.0") + NETWORK, lock]);
  expect(existsSync(world.path("project/freehold-migration.json"))).toBe(false);
  expect(readdirSync(world.path("tmp")).filter((name) => name.startsWith("freehold-"))).toEqual([]);
});

test("the steps run apart and again, for one provider at a time, and keep the selected workspace", async () => {
  const oxide = `${registry}/oxidecomputer/oxide`;
  const nutanix = `${registry}/nutanix/nutanix`;
  const state = stateOf(oxide, nutanix)
    .replace("openstack_networking_network_v2", "oxide_project")
    .replace("openstack_networking_network_v2", "nutanix_subnet_v2");
  const world = new Project(dist, {
    "project/main.tf": requiring({ oxide: 'source = "oxidecomputer/oxide"', nutanix: 'source = "nutanix/nutanix"' }),
    "project/.terraform/environment": "staging",
    [`project/${STAGING}`]: state,
  });
  expect(await world.migrate("--only state --provider oxide")).toMatchObject({ files: [], workspaces: ["staging"] });
  expect(addressesIn(world.read(STAGING)).sort()).toEqual(["freehold.internal/freehold/oxide", nutanix]);
  expect(await world.migrate("--only code")).toMatchObject({ status: 0, workspaces: [] });
  expect(await world.migrate()).toMatchObject({ status: 0, files: [], workspaces: ["staging"] });

  expect(await world.migrate("--undo --only code")).toMatchObject({ status: 0, workspaces: [] });
  expect(await world.migrate("--undo --only state")).toMatchObject({ status: 0, files: [] });
  expect(addressesIn(world.read(STAGING)).sort()).toEqual([nutanix, oxide]);
  expect(world.read(".terraform/environment")).toBe("staging");
});

test("a check names what we lack and what the plan would change, without values", async () => {
  const world = new Project(dist, { "project/main.tf": pinned("~> 3.4") + NETWORK.replace("packaged", "s3cret") });
  await withCloud(world);
  const changed = await world.sh("freehold migrate --check");
  expect(changed).toEqual({
    status: 2,
    output: expect.stringContaining("create openstack_networking_network_v2.main"),
  });
  expect(changed.output).not.toContain("s3cret");

  world.write(
    "more.tf",
    'resource "openstack_quantum_v9" "a" {}\ndata "openstack_compute_instance_v2" "b" {\n  user_data = ""\n}\n',
  );
  const before = world.snapshot("project");
  expect(await world.migrate()).toMatchObject({
    status: 2,
    gaps: [
      { kind: "resource", name: "openstack_quantum_v9", where: "more.tf:1" },
      { kind: "argument", name: "data.openstack_compute_instance_v2.user_data", where: "more.tf:3" },
    ],
  });
  expect(world.snapshot("project")).toEqual(before);
});

test("a remote module's pins are met from a mirror that no other project sees", async () => {
  const world = new Project(dist, { "module/main.tf": pinned("~> 1.53.0") + NETWORK, "home/cache/.keep": "" });
  const main = `${pinned(">= 1.50")}module "net" {\n  source = "git::file://${world.path("module")}"\n}\n`;
  world.write("main.tf", main);
  await withCloud(world);
  world.env.TF_PLUGIN_CACHE_DIR = world.path("home/cache");
  world.mirrorIncumbent();
  await world.ok("cd ../module && git init -q && git add . && git -c user.name=t -c user.email=t commit -qm m");
  await world.ok("$ENGINE init");
  const [before, cached] = [world.snapshot("project"), world.snapshot("home/cache")];

  expect(await world.migrate()).toMatchObject({ status: 0, providers: [{ name: "openstack", method: "mirror" }] });
  expect(world.read("main.tf")).toBe(main);
  expect(world.read(LOCK)).toMatch(/version += "1\.53\.\d{9}"/);
  expect(existsSync(world.path("home/.terraform.d/plugins"))).toBe(false);
  await world.ok("rm ../home/.terraformrc && mv .terraform ../kept && $ENGINE init -lockfile=readonly");
  expect(await world.ok("$ENGINE plan")).toContain("1 to add");
  expect(world.snapshot("home/cache")).toMatchObject(cached);

  await world.ok("rm -r .terraform && mv ../kept .terraform && freehold migrate --undo");
  expect(world.snapshot("project")).toEqual(before);
});

test.each([
  ["a failure", "echo 'Error: the backend is down' >&2; exit 1", 1, "the backend is down"],
  ["Ctrl-C", "kill -INT $PPID", 130, "Interrupted"],
])("%s midway takes back files and workspaces, and keeps a colleague's work", async (_, trouble, status, text) => {
  const mixed = [INCUMBENT, `${registry}/hashicorp/openstack`];
  const world = new Project(dist, {
    "project/main.tf": pinned("~> 3.4"),
    "project/terraform.tfstate": stateOf(...(status === 1 ? mixed : [INCUMBENT])),
    [`project/${STAGING}`]: stateOf(INCUMBENT),
  });
  world.before("staging", `sed -i.old s/s3cret/newer/ terraform.tfstate; ${trouble}`);

  const result = await world.sh("freehold migrate");
  expect(result).toEqual({
    status,
    output: expect.stringMatching(new RegExp(`${text}.*Everything is as it was`, "s")),
  });
  expect(result.output).not.toContain("s3cret");
  expect(addressesIn(world.read("terraform.tfstate"))).toEqual(status === 1 ? mixed : [INCUMBENT]);
  expect(world.read("terraform.tfstate")).toContain("newer");
  expect(addressesIn(world.read(STAGING))).toEqual([INCUMBENT]);
  expect(world.read("main.tf")).toBe(pinned("~> 3.4"));
  expect(existsSync(world.path("project/freehold-migration.json"))).toBe(false);
});

test.runIf(engineName === "tofu")("an encrypted state stays so, and its plain backup is announced", async () => {
  const encryption = `key_provider "pbkdf2" "k" {
  passphrase = "correct horse battery staple"
  iterations = 200000
}
method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
state { method = method.aes_gcm.m }
`;
  const world = new Project(dist, { "project/main.tf": pinned("~> 3.4"), "plain.json": stateOf(INCUMBENT) });
  world.env.TF_ENCRYPTION = encryption;
  await world.ok("$ENGINE state push ../plain.json");
  expect(await world.migrate("--only state")).toMatchObject({
    workspaces: ["default"],
    notes: [expect.stringContaining("NOT")],
  });
  expect(await world.ok("grep -rl s3cret . ../tmp")).toMatch(/^\.\/\.freehold-backups\/.*\/default\.tfstate\n$/);
});

test.each([
  ["--provider aws", "Allowed choices are openstack, nutanix, oxide"],
  ["nowhere", "nowhere is not a folder"],
  ["../home", "has no .tf or .tofu files"],
  ["", "freehold exec -- tofu init"],
])("migrate %s is refused", async (words, text) => {
  const world = new Project(dist, { "project/main.tf": `${pinned("~> 3.4")}terraform {\n  backend "local" {}\n}\n` });
  expect(await world.sh(`freehold migrate ${words}`)).toEqual({ status: 1, output: expect.stringContaining(text) });
});

const postgres = process.env.FREEHOLD_POSTGRES ?? "";

/** Starts a server that listens on a socket of its own, and gives the variables that lead to it. */
function startPostgres(): Record<string, string> {
  const folder = mkdtempSync(join(tmpdir(), "freehold-pg-"));
  // PostgreSQL refuses to run as root.
  const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (nobody) chownSync(folder, nobody.uid, nobody.gid);
  const call = (program: string, ...args: string[]) =>
    execFileSync(join(postgres, program), ["-D", "data", ...args], { ...nobody, cwd: folder, stdio: "ignore" });
  call("initdb", "--no-sync", "--auth=trust", "--username=test");
  call("pg_ctl", "start", "-o", `-h '' -k ${folder}`);
  onTestFinished(() => {
    call("pg_ctl", "stop", "-m", "immediate");
    rmSync(folder, { recursive: true });
  });
  return { PG_CONN_STR: `host=${folder} user=test dbname=postgres sslmode=disable` };
}

test.runIf(postgres)("with the pg backend, a workspace that is locked stops the switch", async () => {
  const world = new Project(dist, {
    "project/main.tf": `${pinned("~> 3.4")}terraform {\n  backend "pg" {}\n}\n`,
    "state.json": stateOf(INCUMBENT),
  });
  Object.assign(world.env, startPostgres());
  const push = "$ENGINE state push -force ../state.json";
  await world.ok(`freehold exec -- $ENGINE init && ${push} && $ENGINE workspace new staging && ${push}`);
  const psql = `${join(postgres, "psql")} -qAt "$PG_CONN_STR"`;
  const stored = async () =>
    JSON.parse(
      await world.ok(`${psql} -c 'select json_agg(data order by name) from terraform_remote_state.states'`),
    ).map(addressesIn);

  const holder = world.start(psql);
  holder.stdin.write(
    "select pg_advisory_lock(id), 'held' from terraform_remote_state.states where name = 'staging';\n",
  );
  await new Promise((resolve) => holder.stdout.once("data", resolve));
  const refused = await world.migrate();
  holder.stdin.end();
  expect(refused).toMatchObject({ status: 1, error: expect.stringMatching(/staging.*lock.*Everything is as it was/s) });
  expect(await stored()).toEqual([[INCUMBENT], [INCUMBENT]]);

  expect(await world.migrate()).toMatchObject({ status: 0, workspaces: ["default", "staging"] });
  expect(await stored()).toEqual([[OURS], [OURS]]);
  expect(await world.migrate("--undo")).toMatchObject({ status: 0 });
  expect(await stored()).toEqual([[INCUMBENT], [INCUMBENT]]);
  expect(await world.ok("$ENGINE workspace show")).toBe("staging\n");
});
