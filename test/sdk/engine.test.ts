// A strict provider under the real engine, which refuses any plan or result that breaks the protocol's rules.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reattach } from "../support/reattach.ts";
import { Workspace } from "../support/workspace.ts";
import { ADDRESS, REQUIRED_PROVIDERS, untilAborted, Yard, yardProvider } from "./yard.ts";

async function start() {
  const yard = new Yard();
  const server = await reattach(yardProvider(yard), ADDRESS);
  const workspace = new Workspace(server.env);
  onTestFinished(() => {
    server.close();
    workspace.remove();
  });
  workspace.write("versions.tf", REQUIRED_PROVIDERS);
  return {
    yard,
    workspace,
    stateText: () => readFileSync(join(workspace.dir, "terraform.tfstate"), "utf8"),
    apply(hcl: string) {
      workspace.write("main.tf", hcl);
      return workspace.run("apply", "-auto-approve");
    },
    async expectEmptyPlan() {
      const plan = await workspace.plan();
      expect(plan.isEmpty, plan.transcript).toBe(true);
    },
  };
}

const machine = (body: string, label = "m") => `resource "yard_machine" "${label}" {\n${body}\n}\n`;
const idsBy = (key: string, parts) => Object.fromEntries(parts.map((part) => [part[key], part.id]));

const FULL = machine(`
  name     = "full"
  mac      = "AA:BB"
  boot     = { image = "debian" }
  nics     = [{ subnet = "front" }, { subnet = "back", mtu = 9000, address = "10.0.0.9", key = "nested-secret" }]
  rules    = [{ port = 22 }, { port = 23, action = "deny" }]
  mounts   = { logs = { path = "/var/log" } }
  timeouts = { create = "30s" }
  disk { name = "root" }
  disk { name = "data" }
  tag { key = "web" }
  tag { key = "eu" }
  console {}`);

test("nested attributes and blocks get defaults, and keep their computed values through edits", async () => {
  const { yard, workspace, apply, expectEmptyPlan, stateText } = await start();
  await apply(FULL);
  await expectEmptyPlan();
  const before = workspace.state()["yard_machine.m"];
  const id = expect.stringMatching(/^part-/);
  expect(before).toMatchObject({
    zone: "a",
    mac: "AA:BB",
    labels: null,
    policy: { restart: true },
    boot: { mode: "uefi", id },
    nics: [
      { mtu: 1500, address: expect.stringMatching(/^address-/), id },
      { mtu: 9000, address: "10.0.0.9", id },
    ],
    mounts: { logs: { shared: false, id } },
    console: { port: 5900, id },
  });
  expect(stateText()).not.toContain("nested-secret");

  await apply(
    machine(`
      name     = "full"
      mac      = "aa:bb"
      policy   = { restart = false }
      boot     = { image = "debian", mode = "bios" }
      nics     = [{ subnet = "new" }, { subnet = "back", key = "nested-secret" }, { subnet = "front", mtu = 1400 }]
      rules    = [{ port = 23, action = "deny" }, { port = 80 }]
      mounts   = { logs = { path = "/log" }, tmp = { path = "/tmp", shared = true } }
      timeouts = {}
      disk { name = "data" }
      disk { name = "swap" }
      tag { key = "eu" }
      tag { key = "db" }`),
  );
  await expectEmptyPlan();
  const after = workspace.state()["yard_machine.m"];
  expect(after).toMatchObject({
    id: before.id,
    mac: "AA:BB",
    revision: 2,
    console: null,
    boot: { id: before.boot.id },
  });
  expect(idsBy("subnet", after.nics)).toEqual({ ...idsBy("subnet", before.nics), new: id });
  expect(after.nics[1]).toMatchObject({ mtu: 1500, address: "10.0.0.9" });
  expect(idsBy("port", after.rules)).toEqual({ 23: idsBy("port", before.rules)[23], 80: id });
  expect(idsBy("name", after.disk)).toEqual({ data: before.disk[1].id, swap: id });
  expect(after.disk[1].id).not.toBe(before.disk[0].id);
  expect(idsBy("key", after.tag)).toEqual({ eu: idsBy("key", before.tag).eu, db: id });
  expect(after.mounts.logs.id).toBe(before.mounts.logs.id);

  await apply(machine(`name = "full"\nrules = []`));
  await expectEmptyPlan();
  expect(workspace.state()["yard_machine.m"]).toMatchObject({ mac: null, nics: null, rules: [], disk: [] });
  await workspace.run("destroy", "-auto-approve");
  expect(yard.machines.size).toBe(0);
});

test("values that are unknown in the plan, at any depth, are applied", async () => {
  const { workspace, apply, expectEmptyPlan } = await start();
  const configuration = (zone: string) =>
    machine(`name = "first"\nzone = "${zone}"`, "first") +
    machine(`
      name   = "after-\${yard_machine.first.id}"
      boot   = yard_machine.first.id == "" ? null : { image = "debian" }
      nics   = [{ subnet = yard_machine.first.id }, { subnet = "fixed" }]
      rules  = [{ port = yard_machine.first.revision }, { port = 22 }]
      mounts = { (yard_machine.first.id) = { path = "/" } }
      extra  = { of = [yard_machine.first.id, 1] }
      dynamic "disk" {
        for_each = split(",", yard_machine.first.id)
        content { name = disk.value }
      }
      dynamic "tag" {
        for_each = split(",", yard_machine.first.id)
        content { key = tag.value }
      }`);

  for (const zone of ["a", "b"]) {
    await apply(configuration(zone));
    const { "yard_machine.first": first, "yard_machine.m": second } = workspace.state();
    expect(second).toMatchObject({ name: `after-${first.id}`, disk: [{ name: first.id }], tag: [{ key: first.id }] });
  }
  expect(workspace.state()["yard_machine.m"].revision).toBe(2);
  await expectEmptyPlan();
});

test("numbers, dynamic values, odd keys and 5 MB of text come back as they were written", async () => {
  const { yard, workspace, apply, expectEmptyPlan, stateText } = await start();
  workspace.write("large.txt", "x".repeat(5_000_000));
  await apply(
    machine(`
      name    = "values"
      weights = [0.1, 0.5, -7, 4294967296, 9007199254740993, 123456789012345678901234567890, 1 / 3]
      labels  = { __proto__ = "p", constructor = "c", "" = "\\ufeffmarked", large = sensitive(file("large.txt")) }
      extra   = { tuple = [1, "a", null], set = toset([true]), big = 9007199254740993 }`),
  );
  await expectEmptyPlan();
  const [{ labels, weights }] = yard.machines.values();
  expect(Object.keys(labels).sort()).toEqual(["", "__proto__", "constructor", "large"]);
  expect([labels[""], labels.large.length]).toEqual(["\ufeffmarked", 5_000_000]);
  expect(weights.slice(0, 4)).toEqual([0.1, 0.5, -7, 4294967296]);
  expect(stateText().match(/9007199254740993|123456789012345678901234567890/g)).toHaveLength(3);
});

test("an import plans no change, and records what the cloud cannot return without replacing", async () => {
  const { yard, workspace, apply } = await start();
  const importable = FULL.replace(/timeouts.*/, "").replace("AA:BB", "aa:BB");
  await apply(importable);
  const [id] = yard.machines.keys();
  workspace.write("terraform.tfstate", "");
  const imported = `import {\n to = yard_machine.m\n id = "${id}"\n}\n`;
  expect((await apply(importable + imported)).output).toContain("1 imported, 0 added, 0 changed, 0 destroyed");

  const seeded = (seed: string) => importable.replace("mac ", `seed = "${seed}"\nmac `);
  expect((await apply(seeded("one"))).output).toContain("Recorded without changing the imported object");
  expect(yard.calls).toEqual(["create full"]);
  workspace.write("main.tf", seeded("two"));
  expect((await workspace.plan()).actions).toEqual({ "yard_machine.m": "replaced" });
});

test("old state is upgraded, and state moves in from another provider's type", async () => {
  const { yard, workspace, apply } = await start();
  const stored = (type: string, name: string, attributes) => {
    yard.store(attributes.id, { name, zone: "a", policy: { restart: true }, disk: [], tag: [] });
    const instances = [{ schema_version: 0, attributes }];
    return { mode: "managed", type, name, provider: `provider["${ADDRESS}"]`, instances };
  };
  const resources = [
    stored("yard_machine", "old", { id: "m-1", title: "old", retired: true, password: "once stored" }),
    stored("yard_engine", "moved", { id: "m-2", label: "moved" }),
  ];
  workspace.write("terraform.tfstate", JSON.stringify({ version: 4, serial: 1, lineage: "test", resources }));
  const move = "moved {\n from = yard_engine.moved\n to = yard_machine.moved\n}\n";
  const { output } = await apply(machine('name = "old"', "old") + machine('name = "moved"', "moved") + move);
  expect(output).toContain("0 added, 0 changed, 0 destroyed");
  expect(workspace.state()).toEqual({
    "yard_machine.old": expect.objectContaining({ id: "m-1", name: "old", password: null }),
    "yard_machine.moved": expect.objectContaining({ id: "m-2", name: "moved" }),
  });
});

test("an ephemeral value feeds a write-only argument, and a function a data source", async () => {
  const { yard, workspace, apply, stateText } = await start();
  const { transcript } = await apply(`
    ephemeral "yard_token" "t" {}
    ${machine('name = "abab"\npassword = ephemeral.yard_token.t.secret\nnics = [{ subnet = "s" }]')}
    data "yard_machine" "d" {
      name       = provider::yard::repeat("ab", null)
      timeouts   = { read = "10s" }
      depends_on = [yard_machine.m]
    }`);
  const { "yard_machine.m": made, "data.yard_machine.d": found } = workspace.state();
  expect(found).toMatchObject({ id: made.id, zone: "a", nics: [{ subnet: "s", id: made.nics[0].id }] });
  expect(yard.passwords).toEqual(["secret-of-root"]);
  expect(stateText() + transcript).not.toContain("secret-of-root");
  expect(yard.calls.slice(-3)).toEqual(["open", "create abab", "close"]);
});

test("errors point at the argument's own line", async () => {
  const { workspace } = await start();
  workspace.write("main.tf", machine('name = "x"\nzone = "c"\ndisk {\nname = "d"\ngb = 1.5\n}'));
  workspace.write("call.tf", 'output "o" { value = provider::yard::repeat("a", -1) }');
  const { diagnostics } = JSON.parse((await workspace.attempt("validate", "-json")).stdout);
  const lines = diagnostics.map(({ range, summary }) => `${range.filename}:${range.start.line} ${summary}`);
  expect(lines.sort()).toEqual([
    "call.tf:1 Invalid function argument",
    "main.tf:3 Invalid zone",
    "main.tf:6 Invalid disk[0].gb",
  ]);
  expect(JSON.stringify(diagnostics)).toMatch(/times.* parameter: times cannot be negative/);
});

test("a create that fails or times out after it has an id is tainted, and is replaced without a leak", async () => {
  const { yard, workspace, apply } = await start();
  yard.afterCreate = async ({ values, signal }) => {
    if (values.name === "slow") await untilAborted(signal);
    throw new Error("No host has room.");
  };
  const configuration = FULL + machine('name = "slow"\ntimeouts = { create = "50ms" }', "slow");
  const failure = await apply(configuration).catch((error) => error.message);
  expect(failure).toContain("No host has room.");
  expect(failure).toContain("timed out after 50ms");
  expect(Object.values(workspace.state()).map(({ id }) => id)).toEqual(
    expect.arrayContaining([...yard.machines.keys()]),
  );

  yard.afterCreate = async () => {};
  const { output } = await apply(configuration);
  expect(output.match(/is tainted/g)).toHaveLength(2);
  expect(output).toContain("2 added, 0 changed, 2 destroyed");
  expect(yard.machines.size).toBe(2);
});
