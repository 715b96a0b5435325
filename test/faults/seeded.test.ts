import { test } from "vitest";
import { ALL_KINDS, PASSING_KINDS } from "../../src/simulator/faults/kinds.ts";
import { onLab } from "../support/target.ts";
import { EXAMPLES } from "./examples.ts";
import { inParallel, SEEDS } from "./seeds.ts";
import { summaryOf, trial } from "./trial.ts";

/** For each test. A trial spends most of its time in the pauses between retries. */
const TRIALS_AT_ONCE = onLab ? 2 : 12;
const timeout = 900_000 * Math.ceil(SEEDS.length / TRIALS_AT_ONCE);
const examples = EXAMPLES.filter(({ cloud }) => !onLab || cloud === "openstack");

const cases = [
  { mode: "passing faults", kinds: PASSING_KINDS },
  { mode: "all faults", kinds: ALL_KINDS },
].flatMap((mode) => examples.map((example) => ({ ...mode, example, cloud: example.cloud })));

test.concurrent.for(cases)(
  "$cloud, $mode: nothing is orphaned, made twice or lost",
  { timeout },
  async ({ example, mode, kinds }, { expect }) => {
    const results = await inParallel(SEEDS, TRIALS_AT_ONCE, (seed) => trial(example, seed, kinds));
    const summary = summaryOf(`${example.cloud}, ${mode}`, results, { withReruns: kinds === PASSING_KINDS });
    process.stdout.write(`${summary.text}\n`);
    expect(summary.violations).toEqual([]);
    expect(summary.faults).toBeGreaterThan(0);
  },
);
