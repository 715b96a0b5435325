import type { Cloud } from "../../client/index.ts";
import type { Server } from "../api.ts";
import { act, awaitServer, isWorking } from "../server-state.ts";

/** The action that brings a server from a status to ACTIVE. */
const WAKE: Readonly<Record<string, string>> = {
  SHUTOFF: "os-start",
  PAUSED: "unpause",
  SUSPENDED: "resume",
  SHELVED: "unshelve",
  SHELVED_OFFLOADED: "unshelve",
};

/** Whether a server in this status can be brought to any `power_state`. */
export function isSteerable(status: string): boolean {
  return status.toUpperCase() === "ACTIVE" || Object.hasOwn(WAKE, status.toUpperCase());
}

export async function setPowerState(cloud: Cloud, id: string, powerState: string): Promise<void> {
  const target = powerState.toUpperCase();
  const step = async (action: string, what: string, ...outcomes: string[]): Promise<Server> => {
    await act(cloud, id, { [action]: null }, (now) => isWorking(now) || [...outcomes, "ERROR"].includes(now.status));
    return awaitServer(cloud, id, what, ({ status }) => outcomes.includes(status));
  };

  let { status } = await awaitServer(cloud, id, "be idle", (server) => isSteerable(server.status));
  if (status === target) return;
  if (target === "SHELVED_OFFLOADED") {
    // Most clouds offload by themselves, and some only when asked.
    if (status !== "SHELVED") ({ status } = await step("shelve", "be shelved", "SHELVED", target));
    if (status === "SHELVED") await step("shelveOffload", "be offloaded", target);
    return;
  }
  const wake = WAKE[status];
  if (wake) await step(wake, "start", "ACTIVE");
  if (target === "SHUTOFF") await step("os-stop", "stop", target);
  if (target === "PAUSED") await step("pause", "pause", target);
}
