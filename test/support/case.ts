import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { deleteElsewhere, importIdOf, managed, pathOf, probeOf } from "./objects.ts";
import { reattach } from "./reattach.ts";
import { hasParts, onLab, uniqueName } from "./target.ts";
import { unexplained } from "./tolerated.ts";
import { Workspace } from "./workspace.ts";

/** What a step's functions are given. Addresses are written without the provider's name, as `networking_port_v2.web`. */
interface Scene {
  /** The cloud's own API, as the case's user and as the administrator. */
  api;
  admin;
  /** `var.name`, and what `setUp` returned. */
  vars: Record<string, string>;
  /** A resource's attributes in state: now, and before this step. */
  state(address: string);
  was(address: string);
  /** The object as the cloud shows it. */
  cloud(address: string);
}

export interface Step {
  name: string;
  /** Changes the cloud behind the engine's back. */
  behind?(scene: Scene): Promise<unknown>;
  /** The whole configuration. The last step's, if left out. */
  hcl?: string;
  /** Every change that the plan must show, after the first step. */
  plans?: Record<string, "created" | "updated" | "replaced" | "destroyed">;
  warns?: RegExp;
  check?(scene: Scene): Promise<unknown>;
}

export interface Case {
  name: string;
  asAdmin?: boolean;
  /** Why the lab cannot run it. */
  simulatorOnly?: string;
  /** The optional parts of the lab that it needs. On a lab without them it is skipped. */
  labParts?: string[];
  /** Makes what the provider cannot, and returns input variables. `undo` takes clean-ups, which run last first. */
  setUp?(tools: {
    api;
    admin;
    name: string;
    workspace: Workspace;
    undo(cleanUp: () => unknown): void;
  }): Promise<object>;
  /** The first step uses only what the incumbent has too, as it also serves to pass state back and forth. */
  steps: Step[];
  /** Resources that an import of the last step's objects must update, to record what the cloud cannot return. */
  recordsOnImport?: string[];
  /** Arguments that no case can set, such as `compute_instance_v2.personality` or `data.dns_zone_v2.ttl`, and why. */
  leavesOut?: Record<string, string>;
  /** Resources that exist only in state. An import's plan creates them. */
  withoutImport?: string[];
  /** Resources with nothing in the cloud that could be deleted. */
  withoutDeletion?: string[];
}

/** A case's folder and fixtures, in which our provider answers for the incumbent's address. */
export async function stage(target, testCase: Case) {
  const env = testCase.asAdmin ? target.adminEnv : target.env;
  const api = testCase.asAdmin ? target.admin : target.api;
  const workspace = new Workspace({});
  const plugin = await reattach(target.provider, target.source, {
    ...env,
    HOME: workspace.dir,
    PATH: process.env.PATH,
  });
  workspace.env = plugin.env;
  const cleanUps = [() => workspace.remove(), () => plugin.close()];
  const name = uniqueName();
  const undo = (cleanUp) => cleanUps.push(cleanUp);
  const vars = { name, ...(await testCase.setUp?.({ api, admin: target.admin, name, workspace, undo })) };

  const variable = Object.fromEntries(Object.entries(vars).map(([key, value]) => [key, { default: value }]));
  const required_providers = { [target.provider.definition.name]: { source: target.source } };
  const frame = JSON.stringify({ terraform: { required_providers }, variable });
  workspace.write("frame.tf.json", frame);
  return {
    api,
    env,
    vars,
    frame,
    workspace,
    async tearDown() {
      if (managed(workspace.state()).length > 0) await workspace.attempt("destroy", "-auto-approve");
      for (const cleanUp of cleanUps.toReversed()) await cleanUp();
    },
  };
}

const short = (address: string) => address.replace(/^(data\.)?[a-z]+_/, "$1");

function shortActions({ actions }) {
  return Object.fromEntries(Object.entries(actions).map(([address, action]) => [short(address), action]));
}

export async function expectEmptyPlan(workspace: Workspace) {
  const { isEmpty, transcript } = await workspace.plan();
  expect(isEmpty, transcript).toBe(true);
}

/** Takes a case through a real engine: its steps, import, deletion elsewhere, and destruction with nothing left. */
export function runCase(target, testCase: Case) {
  const long = (address: string) => address.replace(/^(data\.)?/, `$1${target.provider.definition.name}_`);

  describe.runIf(!(onLab && testCase.simulatorOnly) && hasParts(testCase.labParts))(testCase.name, () => {
    let staged: Awaited<ReturnType<typeof stage>>;
    let hcl = "";
    let hasFailed = false;
    /** For every object that has been in state, by its address and path, what tells whether it exists. */
    const seen = new Map<string, (api) => Promise<boolean>>();

    const except = (addresses: string[] = []) =>
      managed(staged.workspace.state()).filter(([address]) => !addresses.includes(short(address)));

    beforeAll(async () => {
      staged = await stage(target, testCase);
    });
    afterAll(() => staged?.tearDown());

    /** Each part builds on the last, so after a failure the rest are skipped. */
    function part(name: string, body: () => Promise<void>) {
      test(name, async ({ skip, onTestFailed }) => {
        if (hasFailed) skip("an earlier part failed");
        onTestFailed(() => {
          hasFailed = true;
        });
        await body();
        for (const [address, attributes] of except(testCase.withoutDeletion)) {
          seen.set(`${address} at ${pathOf(address, attributes)}`, probeOf(address, attributes));
        }
      });
    }

    for (const [index, step] of testCase.steps.entries()) {
      part(step.name, async () => {
        const { workspace, api, vars } = staged;
        const before = workspace.state();
        const state = (address: string) => workspace.state()[long(address)];
        const cloud = (address: string) => api.get(pathOf(long(address), state(address)));
        const scene = { api, admin: target.admin, vars, state, cloud, was: (address: string) => before[long(address)] };

        await step.behind?.(scene);
        hcl = step.hcl ?? hcl;
        workspace.write("main.tf", hcl);
        const plan = await workspace.plan();
        if (index > 0) expect(shortActions(plan), plan.transcript).toEqual(step.plans ?? {});
        if (step.warns) expect(plan.output).toMatch(step.warns);
        else expect(plan.output).not.toContain("Warning:");
        await workspace.apply();
        await expectEmptyPlan(workspace);
        await step.check?.(scene);
      });
    }

    part("imports, and then plans nothing", async () => {
      const copy = new Workspace(staged.workspace.env);
      try {
        const imports = except(testCase.withoutImport).map(
          ([to, attributes]) => `import {\n  to = ${to}\n  id = ${JSON.stringify(importIdOf(to, attributes))}\n}\n`,
        );
        copy.write("frame.tf.json", staged.frame);
        copy.write("main.tf", hcl + imports.join(""));
        const plan = await copy.plan();
        const recorded = Object.fromEntries((testCase.recordsOnImport ?? []).map((address) => [address, "updated"]));
        const created = Object.fromEntries((testCase.withoutImport ?? []).map((address) => [address, "created"]));
        expect(shortActions(plan), plan.transcript).toEqual({ ...recorded, ...created });

        const sent = target.simulator?.requests.length;
        await copy.apply();
        const writes = target.simulator?.requests
          .slice(sent)
          .filter(({ method, path }) => !/^(GET|HEAD|OPTIONS)$/.test(method) && !path.includes("/auth/tokens"));
        expect(writes ?? []).toEqual([]);
        await expectEmptyPlan(copy);
      } finally {
        copy.remove();
      }
    });

    part("plans again what was deleted elsewhere", async () => {
      const { workspace, api } = staged;
      const state = Object.fromEntries(except(testCase.withoutDeletion));
      await deleteElsewhere(api, state);
      const plan = await workspace.plan();
      expect(plan.actions, plan.transcript).toEqual(
        Object.fromEntries(managed(state).map(([address]) => [address, "created"])),
      );
      await workspace.apply();
    });

    part("destroys, and leaves nothing", async () => {
      const { workspace, api } = staged;
      await workspace.run("destroy", "-auto-approve");
      expect(managed(workspace.state())).toEqual([]);
      expect(seen.size).toBeGreaterThan(0);
      for (const [object, exists] of seen) expect(await exists(api), object).toBe(false);
    });

    part("leans on the legacy type system only in the explained ways", async () => {
      expect(unexplained(staged.workspace.tolerated)).toEqual([]);
    });
  });
}
