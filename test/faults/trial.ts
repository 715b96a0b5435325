import { setTimeout as sleep } from "node:timers/promises";
import { reattach } from "../support/reattach.ts";
import { onLab, uniqueName } from "../support/target.ts";
import { Workspace } from "../support/workspace.ts";
import { heldIn, violations } from "./compare.ts";
import { copyExample } from "./examples.ts";
import { openSite } from "./site.ts";

const MOST_RUNS = 40;
const TIMES = { stall_ms: 300, late_ms: 1000 };
/** For the cloud to finish what a failed run has begun. */
const SETTLING_MS = onLab ? 5000 : 200;

/** A workspace whose provider runs in this process, with `env`. */
async function openReattached(example, env) {
  const plugin = await reattach(example.provider, `freehold.internal/freehold/${example.cloud}`, env);
  return { workspace: new Workspace({ ...plugin.env, TF_VAR_name: uniqueName() }), close: () => plugin.close() };
}

/**
 * Applies and destroys an example while one request in ten fails, repeating each command until it succeeds. Cloud and
 * state are compared after every run. The first violation ends the trial.
 */
export async function trial(example, seed: number, kinds: readonly string[], open = openReattached) {
  const result = { seed, injected: [], reruns: [], violations: [] };
  const site = await openSite();
  const { workspace, close } = await open(example, site.env);
  copyExample(example, workspace.dir);
  const held = () => heldIn(example, workspace.dir);
  const before = await example.list(site.directEnv);

  async function underFaults(command: string) {
    // With the same seed, every rerun would meet the same fault.
    site.faults.set({ ...TIMES, random: { seed: seed * 1000 + result.injected.length, kinds } });
    const run = await workspace.attempt(command, "-auto-approve");
    const { injected } = site.faults.report();
    site.faults.set({});
    result.injected.push(injected);
    await sleep(SETTLING_MS + (injected.late ? TIMES.late_ms : 0));
    return run;
  }

  async function converge(command: "apply" | "destroy") {
    for (let runs = 1; result.violations.length === 0; runs++) {
      const sound = held().filter(({ isTainted }) => !isTainted);
      const { status, output } = await underFaults(command);
      const kept = command === "destroy" ? [] : [...sound, ...(status === 0 ? held() : [])];
      const now = await example.list(site.directEnv);
      const found = violations({ before, now, held: held(), kept: [...new Set(kept.map(({ key }) => key))] });
      const errors = output.slice(Math.max(output.indexOf("Error: "), 0)).slice(0, 900);
      if (status !== 0) result.reruns.push(`${command}: ${errors}`);
      if (status !== 0 && runs === MOST_RUNS) found.push("no run succeeded");
      if (found.length > 0 && status !== 0) found.push(`the engine said: ${errors}`);
      result.violations.push(...found.map((violation) => `${command} ${runs}: ${violation}`));
      if (status === 0) return;
    }
  }

  function expectState(resources: number) {
    if (result.violations.length > 0 || held().length === resources) return;
    result.violations.push(`state has ${held().length} resources, not ${resources}`);
  }

  try {
    await converge("apply");
    // A second apply refreshes everything under faults, and must keep it all.
    await converge("apply");
    expectState(example.resources);
    if (result.violations.length === 0) {
      const { status, transcript } = await workspace.attempt("plan", "-detailed-exitcode");
      if (status !== 0) result.violations.push(`the plan is not empty: ${transcript}`);
    }
    await converge("destroy");
    expectState(0);
    return result;
  } finally {
    if (onLab && held().length > 0) await workspace.attempt("destroy", "-auto-approve");
    close();
    workspace.remove();
    await site.close();
  }
}

export function summaryOf(title: string, results, { withReruns }) {
  const totals = {};
  for (const [kind, { before, after }] of results.flatMap(({ injected }) => injected.flatMap(Object.entries))) {
    totals[kind] = (totals[kind] ?? 0) + before + after;
  }
  const lines = (field: string) =>
    results.flatMap(({ seed, [field]: all }) => all.map((text) => `  seed ${seed}, ${text}`));
  const faults = Object.values(totals).reduce((sum, count) => sum + count, 0);
  const [reruns, violations] = [lines("reruns"), lines("violations")];
  const text = [
    `${title}: seeds ${results.length}, faults ${faults}, reruns ${reruns.length}, violations ${violations.length}`,
    `  ${Object.entries(totals)
      .sort()
      .map(([kind, count]) => `${kind} (${count})`)
      .join(", ")}`,
    ...(withReruns ? reruns : []),
    ...violations,
  ].join("\n");
  return { faults, violations, text };
}
