import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { expectEmptyPlan } from "../../support/case.ts";
import { diskIdsBySlot } from "../../support/objects/oxide-compute.ts";
import { useOxide } from "../../support/oxide.ts";
import { reattach } from "../../support/reattach.ts";
import { Workspace } from "../../support/workspace.ts";

const target = useOxide();

test("the example's eight servers get their disks in the order written", async ({ onTestFinished }) => {
  const plugin = await reattach(target.provider, "freehold.internal/freehold/oxide", target.env);
  const workspace = new Workspace(plugin.env);
  onTestFinished(() => {
    plugin.close();
    workspace.remove();
  });
  cpSync(new URL("../../../examples/oxide", import.meta.url), workspace.dir, {
    recursive: true,
    filter: (path) => /(oxide|\.tf)$/.test(path),
  });

  await workspace.run("apply", "-auto-approve");
  await expectEmptyPlan(workspace);
  const idOf = async (path: string) => (await target.api.get(`${path}?project=demo`)).id;
  for (let number = 1; number <= 8; number++) {
    const written = ["boot", "data", "wal", "backup"].map((role) => idOf(`disks/db${number}-${role}`));
    expect(await diskIdsBySlot(target.api, await idOf(`instances/db${number}`))).toEqual(await Promise.all(written));
  }

  await workspace.run("destroy", "-auto-approve");
  expect(await target.api.get("disks?project=demo")).toEqual([]);
  expect(await target.api.get("instances?project=demo")).toEqual([]);
});
