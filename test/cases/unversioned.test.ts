import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { legacy } from "../../src/providers/openstack/legacy/index.ts";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { revived } from "../../src/providers/openstack/revived/index.ts";
import { reattach } from "../support/reattach.ts";
import { onLab, useTarget } from "../support/target.ts";
import { Workspace } from "../support/workspace.ts";

const target = useTarget();
const withoutVersions = (text: string) => text.replace(/(openstack_\w+)_v\d\b/g, "$1");
const example = (name: string) => readFileSync(new URL(`../../examples/openstack/${name}.tf`, import.meta.url), "utf8");

test("every current type has a name without its version, with the same fields", () => {
  for (const kind of ["resources", "dataSources"]) {
    const types = openstack.definition[kind];
    const retired = [...legacy[kind], ...revived[kind]];
    const byName = new Map(types.map((type) => [type.definition.type, type]));
    expect(byName.size).toBe(types.length);
    const current = types.filter((type) => /_v\d$/.test(type.definition.type) && !retired.includes(type));
    expect(current.length).toBeGreaterThan(15);
    for (const { definition, fields } of current) {
      expect(byName.get(withoutVersions(definition.type))?.fields, definition.type).toBe(fields);
    }
  }
});

test.runIf(!onLab)("moved blocks drop the versions and put them back, and nothing is written", async (context) => {
  const plugin = await reattach(openstack, "freehold.internal/freehold/openstack", target.env);
  const workspace = new Workspace(plugin.env);
  context.onTestFinished(() => {
    plugin.close();
    workspace.remove();
  });
  const versioned = ["main", "network", "servers", "variables", "outputs"].map(example).join("");
  const addresses = [...versioned.matchAll(/^resource "(\w+)" "(\w+)"/gm)].map(([, type, name]) => `${type}.${name}`);
  const moves = (pairOf) => addresses.map(pairOf).map(([from, to]) => `moved {\n  from = ${from}\n  to = ${to}\n}\n`);
  workspace.write("main.tf", versioned);
  await workspace.run("apply", "-auto-approve");
  await workspace.run("apply", "-auto-approve", "-refresh-only");
  const before = workspace.state();
  const sent = target.simulator.requests.length;

  async function move(hcl: string, blocks: string[]) {
    workspace.write("main.tf", hcl + blocks.join(""));
    const plan = await workspace.plan();
    expect(plan.output, plan.transcript).toContain("0 to add, 0 to change, 0 to destroy");
    await workspace.apply();
  }

  await move(
    withoutVersions(versioned),
    moves((address) => [address, withoutVersions(address)]),
  );
  expect(Object.keys(workspace.state()).sort()).toEqual(Object.keys(before).map(withoutVersions).sort());
  await move(
    versioned,
    moves((address) => [withoutVersions(address), address]),
  );
  expect(workspace.state()).toEqual(before);
  const requests = target.simulator.requests.slice(sent);
  expect(requests.filter(({ method, service }) => method !== "GET" && service !== "identity")).toEqual([]);
});
