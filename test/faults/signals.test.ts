import { expect, test } from "vitest";
import { useBuild, World } from "../packaged/world.ts";
import { copyExample, EXAMPLES } from "./examples.ts";
import { CASES, interruptApply } from "./interrupt.ts";
import { isThorough } from "./seeds.ts";

const dist = useBuild();

const cases = EXAMPLES.flatMap((example, index) =>
  (isThorough ? CASES : [CASES[index]]).map((each) => ({ ...each, example, cloud: example.cloud })),
);

test.for(cases)("$cloud: $signal during a $during leaves every object in state", (each) =>
  interruptApply(each, async (env) => {
    const world = new World(dist, { "home/.terraformrc": "" });
    Object.assign(world.env, env);
    copyExample(each.example, world.project);
    await world.ok("freehold install && $ENGINE init");
    return world;
  }),
);

test("freehold sim --faults says its seed and what it injected, and refuses a bad spec", async () => {
  const world = new World(dist, { "project/get.mjs": "console.log((await fetch(process.env.OS_AUTH_URL)).status);" });
  expect(await world.ok("freehold sim --faults -- true")).toMatch(/the rate 0\.1, with the seed \d+\./);
  const output = await world.ok(`freehold sim --faults '{"rules":[{"kind":503}]}' -- node get.mjs`);
  expect(output.trim().split("\n").sort()).toEqual(["# Injected faults: 503 (1).", "503"]);
  expect(await world.sh(`freehold sim --faults '{"random":{"rate":10}}' -- true`)).toEqual({
    status: 1,
    output: "freehold: In the fault spec, random.rate must be a number from 0 to 1.\n",
  });
  expect((await world.sh("freehold sim --faults true")).output).toContain("Put -- before a command.");
});
