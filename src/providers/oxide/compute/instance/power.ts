import type { Rack } from "../../client/index.ts";
import { type Instance, instances } from "../api.ts";

const RUNNING = new Set(["starting", "running", "rebooting", "migrating", "repairing"]);

/** The states in which the rack takes neither a start nor a stop. */
const BUSY = new Set(["creating", "stopping", "migrating", "repairing"]);

/** Whether the guest runs, or is about to. */
export function isRunning({ run_state = "" }: Instance): boolean {
  return RUNNING.has(run_state);
}

/** Runs `work` when no other operation of this provider changes the instance. Not re-entrant. */
export function inTurnOf<T>(rack: Rack, instanceId: string, work: () => Promise<T>): Promise<T> {
  return rack.inTurn(`instance ${instanceId.toLowerCase()}`, work);
}

/** Takes the instance's turn and runs `work` while it is stopped. If it ran, it is started again whatever happens. */
export function whileStopped<T>(rack: Rack, instanceId: string, work: () => Promise<T>): Promise<T> {
  return inTurnOf(rack, instanceId, () => stopFor(rack, instanceId, work));
}

/** `whileStopped` for a caller that has the turn. */
export async function stopFor<T>(rack: Rack, instanceId: string, work: () => Promise<T>): Promise<T> {
  const wasRunning = isRunning(await rack.get(instances, instanceId));
  let result: T;
  try {
    await stop(rack, instanceId);
    result = await work();
  } catch (error) {
    if (wasRunning) await restart(rack, instanceId, error);
    throw error;
  }
  if (wasRunning) await restart(rack, instanceId);
  return result;
}

export async function stop(rack: Rack, instanceId: string): Promise<void> {
  if ((await whenReady(rack, instanceId)).run_state === "stopped") return;
  await send(rack, instanceId, "stop");
  await waitUntil(rack, instanceId, "to stop", (state) => state === "stopped" || state === "failed");
}

export async function start(rack: Rack, instanceId: string): Promise<void> {
  const instance = await whenReady(rack, instanceId);
  if (instance.run_state === "running") return;
  if (!isRunning(instance)) await send(rack, instanceId, "start");
  const ends = ["running", "stopped", "failed"];
  const { name, run_state } = await waitUntil(rack, instanceId, "to start", (state) => ends.includes(state));
  if (run_state !== "running") {
    throw new Error(`The instance "${name}" did not start: its state is ${run_state}. See its serial console.`);
  }
}

/** Waits until the rack has no change of its own under way. */
export function whenReady(rack: Rack, instanceId: string): Promise<Instance> {
  return waitUntil(rack, instanceId, "to settle", (state) => !BUSY.has(state));
}

/** Ctrl-C or the timeout may come before this or in the middle of it, and must not leave the instance stopped. */
async function restart(rack: Rack, instanceId: string, failure?: unknown): Promise<void> {
  try {
    await start(rack.tidying(), instanceId);
  } catch (error) {
    const summary = `The instance ${instanceId} was stopped for this change, and could not be started again.`;
    const reasons = [failure, summary, error].filter(Boolean);
    throw new Error(reasons.map((reason) => (reason instanceof Error ? reason.message : reason)).join("\n\n"));
  }
}

async function send(rack: Rack, instanceId: string, action: "start" | "stop"): Promise<void> {
  await rack.call({ method: "POST", path: [...instances.path, instanceId, action], repeatable: true });
}

function waitUntil(rack: Rack, instanceId: string, goal: string, isEnd: (state: string) => boolean): Promise<Instance> {
  return rack.waitFor(`instance ${instanceId} ${goal}`, async () => {
    const instance = await rack.get(instances, instanceId);
    return isEnd(instance.run_state ?? "") ? instance : undefined;
  });
}
