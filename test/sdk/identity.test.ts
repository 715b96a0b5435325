import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { string } from "../../src/sdk/index.ts";
import { decodeValue, encodeValue } from "../../src/sdk/protocol/codec.ts";
import { engineType, objectSpec } from "../../src/sdk/schema/spec.ts";
import { stage } from "../support/case.ts";
import { useNutanix } from "../support/nutanix.ts";
import { useOxide } from "../support/oxide.ts";
import { reattach } from "../support/reattach.ts";
import { useTarget } from "../support/target.ts";
import { Workspace } from "../support/workspace.ts";
import { thing } from "./thing.ts";
import { ADDRESS, REQUIRED_PROVIDERS, Yard, yardProvider } from "./yard.ts";

const [, minor] = /v1\.(\d+)/.exec(execFileSync(process.env.FREEHOLD_ENGINE, ["version"], { stdio: "pipe" }));
const hasIdentities = Number(minor) >= 12;

const importing = (to: string, identity: object) =>
  `import {\n  to = ${to}\n  identity = ${JSON.stringify(identity)}\n}\n`;

function identitiesIn({ dir }: Workspace) {
  const { resources } = JSON.parse(readFileSync(join(dir, "terraform.tfstate"), "utf8"));
  return resources.flatMap(({ instances }) => instances.map(({ identity }) => identity));
}

describe("through the protocol", () => {
  const schema = { zone: string().optional().computed() };
  const type = engineType(objectSpec({ id: string().spec, zone: string().spec }));
  const encode = (identity: object) => ({ data: { msgpack: encodeValue(type, identity) } });
  const decode = (identity) => decodeValue(type, identity.data.msgpack);
  const stored = { scope: ["zone"], importId: ({ id }) => `things/${id}` };

  test("the id is required for an import and the scope is not; a type that declares none has none", async () => {
    const { it } = await thing({ schema, identity: stored });
    expect((await it.service.getResourceIdentitySchemas({})).identitySchemas.thing.attributes).toMatchObject([
      { name: "id", requiredForImport: true, optionalForImport: false },
      { name: "zone", optionalForImport: true },
    ]);
    expect((await (await thing()).it.service.getResourceIdentitySchemas({})).identitySchemas).toEqual({});
  });

  test.each([
    [{ id: " ", zone: null }, "The import id is empty."],
    [{ id: "a/1", zone: "b" }, `The identity's id names the zone "a", but its zone is "b".`],
  ])("an import of %j is refused", async (identity, detail) => {
    const { it } = await thing({ schema, identity: stored, import: (id) => ({ zone: id.split("/")[0] }) });
    const reply = await it.service.importResourceState({ typeName: "thing", id: "", identity: encode(identity) });
    expect(reply).toMatchObject({ importedResources: [], diagnostics: [{ detail }] });
  });

  test("a read gives an object without an identity one, and never changes it", async () => {
    const { it } = await thing({ schema, identity: stored });
    const currentState = it.codec.encode(await it.apply({ zone: "a" }));
    const read = async (currentIdentity?) =>
      decode(
        (await it.service.readResource({ typeName: "thing", currentState, private: it.private, currentIdentity }))
          .identity,
      );
    expect(await read()).toEqual({ id: "things/id-1", zone: "a" });
    expect(await read(encode({ id: "older", zone: null }))).toEqual({ id: "older", zone: null });
  });

  test("a stored identity opens, without what the type no longer has", async () => {
    const { it } = await thing({ schema, identity: stored });
    const rawState = { json: Buffer.from('{"id":"1","project":"p"}') };
    const reply = await it.service.upgradeResourceIdentity({ typeName: "thing", version: 0n, rawState });
    expect(decode(reply.identity)).toEqual({ id: "1", zone: null });
  });
});

test.runIf(hasIdentities)("a stored identity follows its object from create to import", async () => {
  const yard = new Yard();
  const server = await reattach(yardProvider(yard), ADDRESS);
  const [workspace, copy] = [new Workspace(server.env), new Workspace(server.env)];
  onTestFinished(() => {
    server.close();
    for (const each of [workspace, copy]) each.remove();
  });
  async function apply(at: Workspace, body: string, more = "") {
    at.write("main.tf", `${REQUIRED_PROVIDERS}resource "yard_machine" "m" {\n${body}\n}\n${more}`);
    await at.run("apply", "-auto-approve");
    return identitiesIn(at);
  }

  expect(await apply(workspace, 'name = "a"')).toEqual([{ id: "machine-1", zone: "a" }]);
  expect(await apply(workspace, 'name = "b"')).toEqual([{ id: "machine-1", zone: "a" }]);
  const replacing = 'name = "b"\nzone = "b"';
  expect(await apply(workspace, replacing)).toEqual([{ id: "machine-2", zone: "b" }]);
  const imported = await apply(copy, replacing, importing("yard_machine.m", { id: "machine-2" }));
  expect(imported).toEqual([{ id: "machine-2", zone: "b" }]);
  expect(yard.machines.size).toBe(1);
});

describe.each([
  {
    target: useTarget({ regions: ["RegionOne", "RegionTwo"] }),
    type: "openstack_networking_network_v2",
    body: 'name = "web"\nregion = "RegionTwo"',
    scope: { region: "RegionTwo" },
    without: ["openstack_objectstorage_tempurl_v1", "openstack_objectstorage_tempurl"],
  },
  { target: useNutanix(), type: "nutanix_category_v2", body: 'key = "Tier"\nvalue = "gold"' },
  { target: useOxide(), type: "oxide_project", body: 'name = "web"\ndescription = "Web"' },
])("the provider of $type", ({ target, type, body, scope = {}, without = [] }) => {
  test("gives an identity to every type that imports", () => {
    const lacking = target.provider.definition.resources.filter(({ definition }) => !definition.identity);
    expect(lacking.map(({ definition }) => definition.type)).toEqual(without);
  });

  // Terraform cannot show state with an identity under a provider without one, such as the incumbent.
  test.runIf(hasIdentities)("imports by identity, and stores none", async () => {
    const { workspace, tearDown } = await stage(target, { name: type, steps: [] });
    onTestFinished(tearDown);
    const [address, hcl] = [`${type}.this`, `resource "${type}" "this" {\n${body}\n}\n`];
    workspace.write("main.tf", hcl);
    await workspace.run("apply", "-auto-approve");
    const { id } = workspace.state()[address];
    expect(identitiesIn(workspace)).toEqual([undefined]);

    await workspace.run("state", "rm", address);
    workspace.write("main.tf", hcl + importing(address, { id, ...scope }));
    expect((await workspace.plan()).output).toContain("1 to import, 0 to add, 0 to change, 0 to destroy");
    expect((await workspace.run("show", "-json", "plan")).stdout).toContain(id);
    await workspace.apply();
    expect((await workspace.run("show", "-json")).stdout).toContain(id);
    expect(workspace.state()[address]).toMatchObject({ id, ...scope });
    expect(identitiesIn(workspace)).toEqual([undefined]);
    expect((await workspace.plan()).isEmpty).toBe(true);
  });
});
