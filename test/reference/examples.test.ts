// Each example is a module of one configuration, so the number of engine commands does not grow with the types.
import { generateKeyPairSync } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { entriesOf } from "../../scripts/docs/catalog.ts";
import { EXAMPLES, readExample } from "../../scripts/docs/examples.ts";
import { subjectOf } from "../../scripts/docs/pages.ts";
import { PROVIDERS } from "../../scripts/docs/providers.ts";
import { root } from "../../scripts/project.ts";
import { startSimulator } from "../../src/simulator/index.ts";
import { exampleModules, moduleOf } from "../support/example-modules.ts";
import { reattach } from "../support/reattach.ts";
import { login } from "../support/target.ts";
import { Workspace } from "../support/workspace.ts";

/** Most of an apply is spent waiting for the simulator's transitions. */
const WIDE = "-parallelism=50";

/** Each makes, through OpenStack's API, what the examples look up and a member's resources cannot make. */
const SEEDS = Object.values(import.meta.glob("./seeds/*.ts", { eager: true, import: "seed" }));

test.each(PROVIDERS)("the $title examples apply, plan nothing, import and are destroyed", async (documented) => {
  const { name } = documented.provider.definition;
  const source = `freehold.internal/freehold/${name}`;
  const { existing, examples, simulator } = await workspacesFor(documented.provider, source);
  for (const workspace of [existing, examples]) {
    workspace.write("provider.tf", readExample({ provider: name, path: "provider" }).hcl);
  }
  const admin = { alias: "admin", ...(name === "openstack" && openstackAdmin(simulator)) };
  examples.write("admin.tf.json", JSON.stringify({ provider: { [name]: admin } }));
  if (name === "openstack") {
    const logins = { api: await login(simulator.env), admin: await login(simulator.adminEnv) };
    for (const seed of SEEDS) await seed(logins);
  }
  cpSync(join(import.meta.dirname, name), existing.dir, { recursive: true });
  await existing.run("apply", "-auto-approve", WIDE);

  const entries = entriesOf(documented);
  writeModules(examples, entries, { [name]: { source } }, stateOf(existing).outputs);
  await examples.run("get");
  await examples.run("apply", "-auto-approve", WIDE);
  const plan = await examples.plan(WIDE);
  expect(plan.isEmpty, plan.transcript).toBe(true);
  expect(emptyOutputs(examples), "A lookup should find something in test/reference.").toEqual([]);

  const importable = entries.filter((entry) => entry.kind === "resources" && readExample(entry).importId !== null);
  await expectImports(examples, importable);

  await examples.run("destroy", "-auto-approve", WIDE);
  expect(examples.state()).toEqual({});
  // This fails if an example has left a port or the like behind.
  await existing.run("destroy", "-auto-approve", WIDE);
});

test("the examples are formatted", async () => {
  const workspace = new Workspace({});
  onTestFinished(() => workspace.remove());
  const { status, transcript } = await workspace.attempt("fmt", "-check", "-recursive", join(root, EXAMPLES));
  expect(status, transcript).toBe(0);
});

/** Two folders on one simulator. Each is also a home, with the files that the examples read. */
async function workspacesFor(provider, source: string) {
  const simulator = await startSimulator({ openstack: { retiredApis: true } });
  onTestFinished(() => simulator.close());
  const plugin = await reattach(provider, source, { ...simulator.env, FREEHOLD_SIM: "1" });
  onTestFinished(() => plugin.close());
  const workspaces = [new Workspace(plugin.env), new Workspace(plugin.env)];
  for (const workspace of workspaces) {
    onTestFinished(() => workspace.remove());
    put(workspace, ".ssh/id_ed25519.pub", sshPublicKey());
    put(workspace, "images/appliance.raw", "disk");
    put(workspace, ".config/oxide/credentials.toml", '[profile.production]\nhost = "https://silo.test"\ntoken = "t"');
  }
  const [existing, examples] = workspaces;
  return { existing, examples, simulator };
}

/** A second configuration of the provider, for the examples that start with `# Runs as: admin`. */
function openstackAdmin({ adminEnv }) {
  const { OS_USERNAME, OS_PASSWORD, OS_PROJECT_NAME } = adminEnv;
  return { user_name: OS_USERNAME, password: OS_PASSWORD, tenant_name: OS_PROJECT_NAME };
}

function sshPublicKey() {
  const { x } = generateKeyPairSync("ed25519").publicKey.export({ format: "jwk" });
  const blob = Buffer.concat([Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20"), Buffer.from(x, "base64url")]);
  return `ssh-ed25519 ${blob.toString("base64")}\n`;
}

function put(workspace: Workspace, path: string, text: string) {
  mkdirSync(dirname(join(workspace.dir, path)), { recursive: true });
  writeFileSync(join(workspace.dir, path), text);
}

const stateOf = ({ dir }) => JSON.parse(readFileSync(join(dir, "terraform.tfstate"), "utf8"));

function writeModules(workspace: Workspace, entries, required_providers, inputs) {
  const { files, module } = exampleModules(entries, required_providers, (name) => inputs[name]?.value);
  for (const [path, text] of Object.entries(files)) put(workspace, path, text);
  const results = Object.fromEntries(entries.map((entry) => [entry.path, `\${module.${moduleOf(entry)}}`]));
  workspace.write("main.tf.json", JSON.stringify({ module, output: { results: { value: results, sensitive: true } } }));
}

function emptyOutputs(workspace: Workspace) {
  return Object.entries(stateOf(workspace).outputs.results.value).flatMap(([path, outputs]) =>
    Object.entries(outputs)
      .filter(([, value]) => value === null || value.length === 0)
      .map(([name]) => `${path}: ${name}`),
  );
}

/** Forgets each page's own resource, and plans to import it by the id that the page gives. */
async function expectImports(workspace: Workspace, entries) {
  const state = stateOf(workspace);
  const addressOf = ({ module, mode, type, name }) => mode === "managed" && `${module}.${type}.${name}`;
  const imports = entries.map((entry) => {
    const example = readExample(entry);
    const to = `module.${moduleOf(entry)}.${subjectOf(entry, example)}`;
    const { attributes } = state.resources.find((resource) => addressOf(resource) === to).instances[0];
    if (example.importId === "<id>") {
      expect(attributes.id, `${entry.path} should name its id's parts in an "# Import id:" line.`).not.toContain("/");
    }
    // An object whose id starts with its parent's has no attribute for the rest.
    const ownPart = attributes.id.split("/").at(-1);
    return { to, id: example.importId.replace(/<(\w+)>/g, (_, name) => attributes[name] ?? ownPart) };
  });
  const resources = state.resources.filter((resource) => !imports.some(({ to }) => to === addressOf(resource)));
  workspace.write("terraform.tfstate", JSON.stringify({ ...state, resources }));
  workspace.write("imports.tf", imports.map(({ to, id }) => `import {\n to = ${to}\n id = "${id}"\n}\n`).join(""));
  const { output, transcript } = await workspace.plan(WIDE);
  // What the cloud cannot return is recorded by an update.
  const summary = new RegExp(`Plan: ${imports.length} to import, 0 to add, \\d+ to change, 0 to destroy`);
  expect(output, transcript).toMatch(summary);
  await workspace.apply();
}
