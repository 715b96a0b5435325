import { copyFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { expectEmptyPlan, stage } from "../support/case.ts";
import { useTarget } from "../support/target.ts";
import { unexplained } from "../support/tolerated.ts";
import { afterMove, allSeven, successors } from "./revived.case.ts";

const target = useTarget();

async function applied(testCase) {
  const staged = await stage(target, testCase);
  onTestFinished(staged.tearDown);
  staged.workspace.write("main.tf", testCase.steps[0].hcl);
  await staged.workspace.run("apply", "-auto-approve");
  return staged;
}

/** An inline rule, taken over in the same apply as its group moves. */
const importedRule = ({ id, rule }) => `
resource "openstack_networking_secgroup_rule_v2" "http" {
  security_group_id = "${id}"
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 80
  port_range_max    = 80
  remote_ip_prefix  = "0.0.0.0/0"
}
import {
  to = openstack_networking_secgroup_rule_v2.http
  id = "${rule.find(({ from_port }) => from_port === 80).id}"
}
`;

test("the retired types warn once each, and move to either name of their successors without a write", async () => {
  const { workspace, api } = await applied(allSeven);
  const { diagnostics } = JSON.parse((await workspace.run("validate", "-json")).stdout);
  const { moves } = afterMove(true);
  for (const { from, to, name } of moves) {
    const own = diagnostics.filter(({ address }) => address === `openstack_${from}.${name}`);
    expect(own).toMatchObject([
      { detail: expect.stringContaining(`from = openstack_${from}.NAME and to = openstack_${to}.`) },
    ]);
  }

  const before = workspace.state();
  const ipId = before["openstack_compute_floatingip_v2.web"].id;
  const paths = [
    `network/security-groups/${before["openstack_compute_secgroup_v2.web"].id}`,
    `network/floatingips/${ipId}`,
  ];
  const revisions = () => Promise.all(paths.map(async (path) => (await api.get(path)).revision_number));
  const [revisionsBefore, sent] = [await revisions(), target.simulator?.requests.length];
  const [state, saved] = [`${workspace.dir}/terraform.tfstate`, `${workspace.dir}/before.json`];
  copyFileSync(state, saved);

  for (const isVersioned of [true, false]) {
    const { moves, hcl } = afterMove(isVersioned);
    copyFileSync(saved, state);
    workspace.write("main.tf", hcl + importedRule(before["openstack_compute_secgroup_v2.web"]));
    const plan = await workspace.plan();
    expect(plan.output, plan.transcript).toContain("1 to import, 0 to add, 0 to change, 0 to destroy");
    expect(plan.output).not.toContain("Warning:");
    await workspace.apply();
    await expectEmptyPlan(workspace);
    for (const { from, to, name } of moves) {
      const id = from.includes("associate") ? ipId : before[`openstack_${from}.${name}`].id;
      expect(workspace.state()[`openstack_${to}.${name}`].id).toBe(id);
    }
  }

  const requests = target.simulator?.requests.slice(sent) ?? [];
  expect(requests.filter(({ method, service }) => method !== "GET" && service !== "identity")).toEqual([]);
  expect(await revisions()).toEqual(revisionsBefore);
  await workspace.run("destroy", "-auto-approve");
  for (const path of paths) expect(await api.exists(path)).toBe(false);
  expect(unexplained(workspace.tolerated)).toEqual([]);
});

test(successors.name, async () => {
  const { workspace, vars } = await applied(successors);
  await expectEmptyPlan(workspace);
  const state = (address: string) => workspace.state()[address.replace(/^(data\.)?/, "$1openstack_")];
  await successors.steps[0].check({ admin: target.admin, vars, state });
  expect(unexplained(workspace.tolerated)).toEqual([]);
});
