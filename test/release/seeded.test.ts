import { inject, test } from "vitest";
import { PASSING_KINDS } from "../../src/simulator/faults/kinds.ts";
import { EXAMPLES } from "../faults/examples.ts";
import { inParallel, SEEDS } from "../faults/seeds.ts";
import { summaryOf, trial } from "../faults/trial.ts";
import { Job } from "./job.ts";

const cases = inject("release").engines.flatMap((engine) =>
  EXAMPLES.filter(({ cloud }) => engine.providers.includes(cloud)).map((example) => ({ engine, example })),
);

test.concurrent.for(cases)(
  "$engine.name, $example.cloud: passing faults fail no run, and nothing is orphaned, made twice or lost",
  { timeout: 600_000 * SEEDS.length },
  async ({ engine, example }, { expect }) => {
    const open = (_, env) => ({ workspace: Job.with(example.cloud, engine, env), close() {} });
    const results = await inParallel(SEEDS, 2, (seed) => trial(example, seed, PASSING_KINDS, open));
    const summary = summaryOf(`${engine.name}, ${example.cloud}`, results, { withReruns: true });
    process.stdout.write(`${summary.text}\n`);
    expect(summary.violations).toEqual([]);
    expect(results.flatMap(({ reruns }) => reruns)).toEqual([]);
    expect(summary.faults).toBeGreaterThan(0);
  },
);
