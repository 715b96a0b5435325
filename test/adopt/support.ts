import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { adopt } from "../../src/adopt/index.ts";
import { expectEmptyPlan } from "../support/case.ts";
import { reattach } from "../support/reattach.ts";
import { Workspace } from "../support/workspace.ts";

export const OURS = "freehold.internal/freehold/openstack";

/** A folder that lasts for the test, in which our provider answers to `source`. */
export async function workspaceOn(target, source = OURS) {
  const workspace = new Workspace({});
  const plugin = await reattach(target.provider, source, { ...target.env, HOME: workspace.dir });
  workspace.env = plugin.env;
  onTestFinished(() => {
    plugin.close();
    workspace.remove();
  });
  return workspace;
}

/** Adopts the target's project into a new workspace. `code` is all of the configuration but its imports. */
export async function adopted(target, request = {}) {
  const workspace = await workspaceOn(target);
  const progress = { listing() {}, reading() {}, warn() {} };
  const env = { ...target.env, HOME: workspace.dir };
  const { counts, omissions } = await adopt({ folder: workspace.dir, env, progress, ...request });
  const read = (name: string) => readFileSync(join(workspace.dir, name), "utf8");
  const files = readdirSync(workspace.dir).filter((name) => name.endsWith(".tf") && name !== "imports.tf");
  const code = files.map((name) => `# ---- ${name}\n${read(name)}`).join("\n");
  return {
    workspace,
    omissions,
    read,
    code,
    count: [...counts.values()].reduce((sum, count) => sum + count, 0),
    addresses: [...code.matchAll(/^resource "openstack_(\w+?)_v\d" "(\w+)"/gm)].map(
      ([, type, label]) => `${type}.${label}`,
    ),
    forgetImports: () => rmSync(join(workspace.dir, "imports.tf")),
  };
}

/** The plan imports everything, changes nothing and warns of nothing. */
export async function expectOnlyImports({ workspace, count }) {
  const { transcript } = await workspace.plan();
  expect(transcript).toContain(`Plan: ${count} to import, 0 to add, 0 to change, 0 to destroy.`);
  expect(transcript).not.toContain("Warning");
}

/** Imports, finds nothing more to do, destroys, and finds nothing left to adopt. */
export async function expectImportAndDestroy(target, adoption) {
  expect(adoption.omissions.filter(({ isFailure }) => isFailure)).toEqual([]);
  await adoption.workspace.run("fmt", "-check", "-diff");
  await expectOnlyImports(adoption);
  await adoption.workspace.apply();
  await expectEmptyPlan(adoption.workspace);
  await adoption.workspace.run("destroy", "-auto-approve");
  expect((await adopted(target)).addresses).toEqual([]);
}
