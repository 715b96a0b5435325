import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectEmptyPlan } from "../support/case.ts";
import { managed, pathOf } from "../support/objects.ts";
import { reattach } from "../support/reattach.ts";
import { useTarget } from "../support/target.ts";
import { Workspace } from "../support/workspace.ts";

const target = useTarget();
const SERVER = "openstack_compute_instance_v2.app[0]";
const MEMBER = "openstack_lb_member_v2.http[0]";

test("a whole web tier applies, survives replacing a member's server, and leaves nothing", async (context) => {
  const plugin = await reattach(target.provider, "registry.terraform.io/hashicorp/openstack", target.env);
  const workspace = new Workspace(plugin.env);
  context.onTestFinished(async () => {
    if (managed(workspace.state()).length > 0) await workspace.attempt("destroy", "-auto-approve");
    plugin.close();
    workspace.remove();
  });
  workspace.write("main.tf", readFileSync(new URL("../../lab/baseline/stack/main.tf", import.meta.url)));

  await workspace.run("apply", "-auto-approve");
  await expectEmptyPlan(workspace);
  const first = workspace.state();

  expect((await workspace.plan(`-replace=${SERVER}`)).actions).toEqual({
    [SERVER]: "replaced",
    [MEMBER]: "replaced",
    "openstack_compute_volume_attach_v2.data": "replaced",
  });
  await workspace.apply();
  await expectEmptyPlan(workspace);
  const second = workspace.state();
  const members = await target.api.get(`lbaas/pools/${first[MEMBER].pool_id}/members`);
  const addresses = [0, 1, 2].map((index) => second[`openstack_compute_instance_v2.app[${index}]`].access_ip_v4);
  expect(members.map(({ address }) => address).sort()).toEqual(addresses.sort());

  await workspace.run("destroy", "-auto-approve");
  expect(managed(first)).toHaveLength(23);
  for (const [address, attributes] of [...managed(first), ...managed(second)]) {
    expect(await target.api.exists(pathOf(address, attributes)), address).toBe(false);
  }
});
