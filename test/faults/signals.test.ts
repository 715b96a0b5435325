import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { resultOf, useBuild, World } from "../packaged/world.ts";
import { heldIn, violations } from "./compare.ts";
import { copyExample, EXAMPLES } from "./examples.ts";
import { isThorough } from "./seeds.ts";

const dist = useBuild();

/** For the engine to tell the provider to stop. */
const STOP_PASSED_ON_MS = 500;

/** The request that makes a machine, those that wait for it, and the collection that it is in. */
const MACHINES = {
  openstack: { create: "/compute/v2.1/servers", poll: "/compute/v2.1/servers/*", collection: "servers/" },
  oxide: { create: "/v1/instances", poll: "/v1/instances*", collection: "instances/" },
  nutanix: { create: "/api/vmm/v4.2/ahv/config/vms", poll: "/api/prism/*/tasks*", collection: "vms/" },
};

const CASES = [
  { signal: "SIGINT", during: "create" },
  { signal: "SIGTERM", during: "wait" },
  { signal: "SIGTERM", during: "create" },
  { signal: "SIGINT", during: "wait" },
];

const cases = EXAMPLES.flatMap((example, index) =>
  (isThorough ? CASES : [CASES[index]]).map((each) => ({ ...each, example, cloud: example.cloud })),
);

test.for(cases)(
  "$cloud: $signal during a $during leaves every object in state",
  async ({ example, signal, during }) => {
    const { create, poll, collection } = MACHINES[example.cloud];
    const simulator = await startSimulator();
    onTestFinished(() => simulator.close());
    const before = await example.list(simulator.env);
    const world = new World(dist, { "home/.terraformrc": "" });
    Object.assign(world.env, simulator.env, { FREEHOLD_SIM: "1", TF_VAR_servers: "2" });
    copyExample(example, world.project);
    await world.ok("freehold install && $ENGINE init");

    const hold = (rule) => simulator.faults.set({ rules: [{ kind: "stall", count: 1, ...rule }], stall_ms: 3_600_000 });
    if (during === "create") hold({ when: "after", method: "POST", path: create });
    else {
      const stop = simulator.observe(({ request }) => {
        if (request.method !== "POST" || new URL(request.url).pathname !== create) return;
        hold({ method: "GET", path: poll });
        stop();
      });
    }

    const engine = world.start("exec $ENGINE apply -auto-approve");
    const result = resultOf(engine);
    const hasEnded = () => engine.exitCode !== null || engine.signalCode !== null;
    onTestFinished(() => void (hasEnded() || process.kill(-engine.pid, "SIGKILL")));
    await vi.waitUntil(() => simulator.faults.report().injected.stall || hasEnded(), { timeout: 100_000 });
    if (hasEnded()) expect.fail(`The engine ended before a request was held:\n${(await result).output}`);
    const acknowledged = new Promise((resolve) => {
      engine.stdout.on("data", (chunk) => String(chunk).includes("Interrupt received") && resolve(undefined));
    });
    // To the whole group, as from a terminal or a CI runner.
    process.kill(-engine.pid, signal);
    // A provider waits for the reply to a create even now. It gets none: the connection drops.
    await Promise.race([acknowledged.then(() => sleep(STOP_PASSED_ON_MS)), result]);
    simulator.faults.set({});
    const { output } = await result;
    expect(output).toContain("Interrupt received");

    const machines = async () => (await example.list(simulator.env)).filter(({ key }) => key.startsWith(collection));
    await vi.waitUntil(async () => (await machines()).length > 0, { timeout: 30_000 });
    const held = heldIn(example, world.project);
    const now = await example.list(simulator.env);
    expect(violations({ before, now, held, kept: held.map(({ key }) => key) }), output).toEqual([]);
  },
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
