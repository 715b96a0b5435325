import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { NETWORK, requiring, useBuild, World } from "../packaged/world.ts";
import { OURS } from "./support.ts";

const dist = useBuild();

test("the command adopts a project in plain lines, and the packaged provider imports it", async () => {
  const world = new World(dist, {
    "project/main.tf": requiring({ openstack: `source = "${OURS}"` }) + NETWORK,
  });
  const script = "$ENGINE apply -auto-approve && freehold adopt openstack --out new && $ENGINE -chdir=new plan";
  const output = await world.ok(`freehold sim -- sh -c '$ENGINE init && ${script}'`);
  expect(output).toContain("Reading 1 of 1 objects\n");
  expect(output).toContain("Adopted into new: 1\n     1  networking.tf\n");
  expect(output).toContain("     1  Neutron gives every project one\n");
  expect(output).toContain("Plan: 1 to import, 0 to add, 0 to change, 0 to destroy.");
  expect(output).not.toContain("\x1b");
  expect(readdirSync(world.path("project/new"))).toEqual([
    "imports.tf",
    "left-out.txt",
    "networking.tf",
    "provider.tf",
  ]);
});

test.for([
  ["openstack", "required option '--out <DIR>'"],
  ["oxide --out new", "Allowed choices are openstack"],
  ["openstack --out ''", "It cannot be empty"],
  ["openstack --out new --cloud nowhere", "nowhere"],
])("adopt %s fails, and says why", async ([args, complaint]) => {
  const world = new World(dist);
  expect(await world.sh(`freehold adopt ${args}`)).toEqual({ status: 1, output: expect.stringContaining(complaint) });
  expect(readdirSync(world.project)).toEqual([".keep"]);
});
