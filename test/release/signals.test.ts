import { inject, test } from "vitest";
import { copyExample, EXAMPLES } from "../faults/examples.ts";
import { CASES, interruptApply } from "../faults/interrupt.ts";
import { isThorough } from "../faults/seeds.ts";
import { Job } from "./job.ts";

// Each engine gets both signals, and the two engines share the moments between them.
const cases = inject("release").engines.flatMap((engine, turn) =>
  EXAMPLES.flatMap((example, index) =>
    (isThorough ? CASES : [CASES[(index + 2 * turn) % CASES.length]]).map((each) => ({ ...each, example, engine })),
  ),
);

test.for(cases)("$engine.name, $example.cloud: $signal during a $during leaves every object in state", (each) =>
  interruptApply(each, (env) => {
    const job = Job.with(each.example.cloud, each.engine, env);
    copyExample(each.example, job.dir);
    return job;
  }),
);
