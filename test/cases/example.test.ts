import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { expectEmptyPlan } from "../support/case.ts";
import { managed, pathOf } from "../support/objects.ts";
import { reattach } from "../support/reattach.ts";
import { uniqueName, useTarget } from "../support/target.ts";
import { Workspace } from "../support/workspace.ts";

const target = useTarget();
const DATABASE = 'openstack_compute_instance_v2.server["database"]';

test("the example applies, plans empty, resizes a server, and is destroyed with nothing left", async (context) => {
  const plugin = await reattach(openstack, "freehold.internal/freehold/openstack", target.env);
  const workspace = new Workspace({ ...plugin.env, TF_VAR_name: uniqueName() });
  context.onTestFinished(async () => {
    if (managed(workspace.state()).length > 0) await workspace.attempt("destroy", "-auto-approve");
    plugin.close();
    workspace.remove();
  });
  cpSync(new URL("../../examples/openstack", import.meta.url), workspace.dir, {
    recursive: true,
    filter: (path) => /(openstack|\.tf)$/.test(path),
  });

  await workspace.run("apply", "-auto-approve");
  await expectEmptyPlan(workspace);
  const created = workspace.state();

  workspace.env.TF_VAR_database_flavor = "m1.small";
  expect((await workspace.plan()).actions).toEqual({ [DATABASE]: "updated" });
  await workspace.apply();
  await expectEmptyPlan(workspace);
  const server = await target.api.get(pathOf(DATABASE, created[DATABASE]));
  expect(server).toMatchObject({ status: "ACTIVE", flavor: { original_name: "m1.small" } });

  await workspace.run("destroy", "-auto-approve");
  expect(managed(created)).toHaveLength(22);
  for (const [address, attributes] of managed(created)) {
    expect(await target.api.exists(pathOf(address, attributes)), address).toBe(false);
  }
});
