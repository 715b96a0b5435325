import { expect, onTestFinished, test } from "vitest";
import { runCase, stage } from "../support/case.ts";
import { hasParts, useTarget } from "../support/target.ts";
import { orchestration } from "./orchestration.case.ts";

const target = useTarget();

runCase(target, orchestration);

const probe = (fail: boolean) => `
resource "openstack_orchestration_stack_v1" "probe" {
  name             = var.name
  disable_rollback = true
  template_opts = {
    Bin = jsonencode({
      heat_template_version = "2018-08-31"
      resources = { probe = { type = "OS::Heat::TestResource", properties = { fail = ${fail}, value = "${fail}" } } }
    })
  }
}`;

// This rests on private state, which the engine must keep through a failed apply.
test.runIf(hasParts(["heat"]))("a stack whose update has failed is planned again", async () => {
  const { workspace, tearDown } = await stage(target, { name: "failed update", steps: [] });
  onTestFinished(tearDown);
  workspace.write("main.tf", probe(false));
  await workspace.run("apply", "-auto-approve");
  workspace.write("main.tf", probe(true));
  expect((await workspace.attempt("apply", "-auto-approve")).output).toContain("Test Resource failed probe");
  expect((await workspace.plan()).output).toMatch(/status = "UPDATE_FAILED" -> "UPDATE_COMPLETE"/);
});
