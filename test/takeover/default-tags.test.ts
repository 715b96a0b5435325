import { dirname } from "node:path";
import { expect, test } from "vitest";
import { defaultTags, withDefaults } from "../cases/default-tags.case.ts";
import { stage } from "../support/case.ts";
import { runTakeover } from "../support/takeover.ts";
import { onLab, SOURCE, useTarget } from "../support/target.ts";

const target = useTarget();
const incumbent = process.env.FREEHOLD_INCUMBENT;

runTakeover(target, defaultTags, {
  // The incumbent leaves out the ports that Nova made.
  differs: [/^openstack_compute_instance_v2\.this\.network\.\d\.port$/],
});

test.runIf(incumbent && onLab)("the incumbent opens state with default tags, and replaces nothing", async (context) => {
  const { workspace, env, tearDown } = await stage(target, defaultTags);
  const ours = workspace.env;
  context.onTestFinished(() => {
    workspace.env = ours;
    return tearDown();
  });
  workspace.write("main.tf", withDefaults(["a"]));
  await workspace.run("apply", "-auto-approve");

  const override = `${JSON.stringify(SOURCE)} = ${JSON.stringify(dirname(incumbent))}`;
  workspace.write("incumbent.tfrc", `provider_installation {\n  dev_overrides {\n    ${override}\n  }\n}\n`);
  workspace.write("main.tf", defaultTags.steps[0].hcl);
  workspace.env = { ...env, TF_CLI_CONFIG_FILE: `${workspace.dir}/incumbent.tfrc` };
  const plan = await workspace.plan();
  // On these it takes every tag for its own, and so removes the defaults.
  expect(plan.actions, plan.transcript).toEqual({
    "openstack_images_image_v2.this": "updated",
    "openstack_lb_loadbalancer_v2.this": "updated",
    "openstack_lb_pool_v2.this": "updated",
  });
});
