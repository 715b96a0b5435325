import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { type Case, expectEmptyPlan, stage } from "./case.ts";
import { hasParts, onLab, SOURCE } from "./target.ts";

interface Takeover {
  /** The incumbent's executable. */
  incumbent?: string;
  /** Attributes, as `address.name`, that we read otherwise than the incumbent on purpose. */
  differs?: RegExp[];
}

/** Passes the state of a case's first step from the incumbent to us and back, and the other way round. */
export function runTakeover(target, testCase: Case, options: Takeover = {}) {
  const { incumbent, differs = [] } = { incumbent: process.env.FREEHOLD_INCUMBENT, ...options };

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

  const canRun = incumbent && (testCase.simulatorOnly ? !onLab : onLab) && hasParts(testCase.labParts);
  describe.runIf(canRun)(`${testCase.name}, with the incumbent`, () => {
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

      await expectEmptyPlan(withTheirs());
      await withOurs().run("destroy", "-auto-approve");
    });

    test("it takes over our state with an empty plan", async (context) => {
      const { withOurs, withTheirs } = await prepare(context.onTestFinished);
      await withOurs().run("apply", "-auto-approve");
      await expectEmptyPlan(withTheirs());
      await withTheirs().run("destroy", "-auto-approve");
    });
  });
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
