import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { resultOf } from "../packaged/world.ts";
import { heldIn, violations } from "./compare.ts";

/** For the engine to tell the provider to stop. */
const STOP_PASSED_ON_MS = 500;

/** The request that makes a machine, those that wait for it, and the collection that it is in. */
const MACHINES = {
  openstack: { create: "/compute/v2.1/servers", poll: "/compute/v2.1/servers/*", collection: "servers/" },
  oxide: { create: "/v1/instances", poll: "/v1/instances*", collection: "instances/" },
  nutanix: { create: "/api/vmm/v4.2/ahv/config/vms", poll: "/api/prism/*/tasks*", collection: "vms/" },
};

export const CASES = [
  { signal: "SIGINT", during: "create" },
  { signal: "SIGTERM", during: "wait" },
  { signal: "SIGTERM", during: "create" },
  { signal: "SIGINT", during: "wait" },
];

/**
 * Stops a real engine in the middle of an example, and expects cloud and state to agree.
 * `prepare` gets the cloud's variables, and gives a world in whose project the example is initialised.
 */
export async function interruptApply({ example, signal, during }, prepare) {
  const { create, poll, collection } = MACHINES[example.cloud];
  const simulator = await startSimulator();
  onTestFinished(() => simulator.close());
  const before = await example.list(simulator.env);
  const world = await prepare({ ...simulator.env, FREEHOLD_SIM: "1", TF_VAR_servers: "2" });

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
}
