import { inject, test } from "vitest";
import { copyExample, EXAMPLES } from "../faults/examples.ts";
import { CASES, interruptApply } from "../faults/interrupt.ts";
import { isThorough } from "../faults/seeds.ts";
import { Job } from "./job.ts";

// In a sample each engine gets both signals, with its clouds in turn.
const cases = inject("release").engines.flatMap((engine) => {
  const examples = EXAMPLES.filter(({ cloud }) => engine.providers.includes(cloud));
  if (isThorough) return examples.flatMap((example) => CASES.map((each) => ({ ...each, example, engine })));
  const sample = CASES.slice(0, Math.max(examples.length, 2));
  return sample.map((each, index) => ({ ...each, example: examples[index % examples.length], engine }));
});

test.for(cases)("$engine.name, $example.cloud: $signal during a $during leaves every object in state", (each) =>
  interruptApply(each, (env) => {
    const job = Job.with(each.example.cloud, each.engine, env);
    copyExample(each.example, job.dir);
    return job;
  }),
);
