import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { expectEmptyPlan } from "../../support/case.ts";
import { useNutanix } from "../../support/nutanix.ts";
import { placementObjects, VMS } from "../../support/nutanix-placement.ts";
import { reattach } from "../../support/reattach.ts";
import { unexplained } from "../../support/tolerated.ts";
import { Workspace } from "../../support/workspace.ts";

const target = useNutanix();

test("the example's workers stay on their hosts through a failure", async ({ onTestFinished }) => {
  const { api } = target;
  const plugin = await reattach(target.provider, "freehold.internal/freehold/nutanix", target.env);
  const workspace = new Workspace(plugin.env);
  onTestFinished(() => {
    plugin.close();
    workspace.remove();
  });
  cpSync(new URL("../../../examples/nutanix/big-data", import.meta.url), workspace.dir, {
    recursive: true,
    filter: (path) => /(big-data|\.tf)$/.test(path),
  });
  const hosts = (await api.get("clustermgmt/config/hosts")).filter(({ cluster }) => cluster.name === "cluster-a");
  const home = Object.fromEntries(hosts.map(({ hostName, extId }) => [`worker-${hostName}`, extId]));
  const where = async () =>
    Object.fromEntries((await api.get(VMS)).map((vm) => [vm.name, vm.powerState === "ON" ? vm.host.extId : "off"]));
  const before = await placementObjects(api);

  await workspace.run("apply", "-auto-approve");
  const { gateway, ...workers } = await where();
  expect(workers).toEqual(home);
  await expectEmptyPlan(workspace);

  const failed = hosts.find(({ extId }) => extId === gateway);
  await target.failHost(failed.extId);
  const outage = await where();
  expect(outage).toMatchObject({ ...home, [`worker-${failed.hostName}`]: "off" });
  expect(Object.values(home).filter((id) => id !== failed.extId)).toContain(outage.gateway);
  const plan = await workspace.plan();
  expect(plan.isEmpty, plan.transcript).toBe(true);
  expect(plan.output).toMatch(new RegExp(`Warning: .*off because it is pinned .* ${failed.hostName} \\S+ is down`));

  await workspace.apply();
  expect(await where()).toEqual(outage);

  await target.recoverHost(failed.extId);
  await workspace.run("apply", "-auto-approve");
  expect(await where()).toMatchObject(home);
  await expectEmptyPlan(workspace);

  await workspace.run("destroy", "-auto-approve");
  expect([await where(), await placementObjects(api)]).toEqual([{}, before]);
  expect(unexplained(workspace.tolerated)).toEqual([]);
});
