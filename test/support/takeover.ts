import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Case, expectEmptyPlan, stage } from "./case.ts";
import { onLab, SOURCE } from "./target.ts";

interface Takeover {
  /** The incumbent's executable. */
  incumbent?: string;
  /** Attributes, as `address.name`, that we read otherwise than the incumbent on purpose. */
  differs?: RegExp[];
  /**
   * Attributes that only we mark sensitive. On the way back the engine plans an update just to drop the mark from
   * state, so the test drops it first, and anything else still shows.
   */
  hides?: string[];
}

/** Passes the state of a case's first step from the incumbent to us and back, and the other way round. */
export function runTakeover(target, testCase: Case, options: Takeover = {}) {
  const { incumbent, differs = [], hides = [] } = { incumbent: process.env.FREEHOLD_INCUMBENT, ...options };

  async function prepare(onTestFinished) {
    const { workspace, env, tearDown } = await stage(target, testCase);
    const ours = workspace.env;
    onTestFinished(() => {
      workspace.env = ours;
      return tearDown();
    });
    const override = `${JSON.stringify(SOURCE)} = ${JSON.stringify(dirname(incumbent))}`;
    workspace.write("incumbent.tfrc", `provider_installation {\n  dev_overrides {\n    ${override}\n  }\n}\n`);
    workspace.write("main.tf", testCase.steps[0].hcl);
    const theirs = { ...env, TF_CLI_CONFIG_FILE: `${workspace.dir}/incumbent.tfrc` };
    const using = (providerEnv) => () => Object.assign(workspace, { env: providerEnv });
    return { withOurs: using(ours), withTheirs: using(theirs) };
  }

  describe.runIf(incumbent && (testCase.simulatorOnly ? !onLab : onLab))(`${testCase.name}, with the incumbent`, () => {
    test("we take over its state with an empty plan and the same values, and give it back", async (context) => {
      const { withOurs, withTheirs } = await prepare(context.onTestFinished);
      await withTheirs().run("apply", "-auto-approve");
      await expectEmptyPlan(withOurs());

      await withTheirs().run("apply", "-auto-approve", "-refresh-only");
      const theirs = valuesOf(withTheirs().state());
      await withOurs().run("apply", "-auto-approve", "-refresh-only");
      const ours = valuesOf(withOurs().state());
      const compared = Object.keys(theirs).filter((name) => !differs.some((pattern) => pattern.test(name)));
      const pick = (values) => Object.fromEntries(compared.map((name) => [name, values[name]]));
      expect(pick(ours)).toEqual(pick(theirs));

      await expectEmptyPlan(unmarked(withTheirs(), hides));
      await withOurs().run("destroy", "-auto-approve");
    });

    test("it takes over our state with an empty plan", async (context) => {
      const { withOurs, withTheirs } = await prepare(context.onTestFinished);
      await withOurs().run("apply", "-auto-approve");
      await expectEmptyPlan(unmarked(withTheirs(), hides));
      await withTheirs().run("destroy", "-auto-approve");
    });
  });
}

function unmarked(workspace, names: string[]) {
  if (names.length === 0) return workspace;
  const state = JSON.parse(readFileSync(join(workspace.dir, "terraform.tfstate"), "utf8"));
  for (const instance of state.resources.flatMap(({ instances }) => instances)) {
    instance.sensitive_attributes = instance.sensitive_attributes?.filter(([step]) => !names.includes(step.value));
  }
  workspace.write("terraform.tfstate", JSON.stringify(state));
  return workspace;
}

/** Every value that is not null, by its path, since any of them may feed an output or another resource. */
function valuesOf(value, path = "") {
  if (value === null) return {};
  if (typeof value !== "object") return { [path]: value };
  return Object.assign(
    {},
    ...Object.entries(value).map(([key, inner]) => valuesOf(inner, path ? `${path}.${key}` : key)),
  );
}
