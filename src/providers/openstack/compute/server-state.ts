import type { ApiFailure, Call, Cloud, Query } from "../client/index.ts";
import { type Server, servers, serversWithFlavorIds } from "./api.ts";

const PASSING_STATUSES = [
  "BUILD",
  "REBUILD",
  "RESIZE",
  "REVERT_RESIZE",
  "REBOOT",
  "HARD_REBOOT",
  "MIGRATING",
  "PASSWORD",
];

export function isWorking(server: Server): boolean {
  return Boolean(server["OS-EXT-STS:task_state"]) || PASSING_STATUSES.includes(server.status);
}

function isUp(server: Server): boolean {
  return server.status === "ACTIVE" && !isWorking(server);
}

/** Nova does one thing at a time to a server, and refuses the next with a conflict that names the task. */
export function isServerBusy({ status, reason }: ApiFailure): boolean {
  return status === 409 && /task_state (?!None)|vm_state building|is not ready/.test(reason);
}

/**
 * Sends an action. If its reply is lost, `hasBegun` tells from the server whether it arrived, and it is sent again
 * only if not. An action that does no harm twice is "repeatable".
 */
export async function act(
  cloud: Cloud,
  id: string,
  action: object,
  hasBegun: ((server: Server) => boolean) | "repeatable",
): Promise<void> {
  const call: Call = {
    method: "POST",
    path: [...servers.path, id, "action"],
    body: action,
    ...(hasBegun === "repeatable"
      ? { repeatable: true }
      : { tookEffect: async (looking) => hasBegun(await looking.get(serversWithFlavorIds, id)) }),
  };
  await cloud.whileBusy(() => cloud.call("compute", call), isServerBusy);
}

/**
 * Waits until Nova has finished its task, and fails with Nova's reason unless the server is then as `isDone` wants.
 * `what` completes "waiting for the server to". `busy` lists the servers that are at the same task.
 */
export async function awaitServer(
  cloud: Cloud,
  id: string,
  what: string,
  isDone: (server: Server) => boolean = () => true,
  busy?: Query,
): Promise<Server> {
  const probe = async (): Promise<Server | undefined> => {
    const now = (await cloud.unmarkEarly(servers, id, isUp)) ?? (await cloud.get(servers, id));
    return isWorking(now) ? undefined : now;
  };
  const server = await cloud.waitFor(`server ${id} to ${what}`, probe, busy && { kind: servers, id, query: busy });
  if (!isDone(server)) throw await serverFailure(cloud, server, what);
  return server;
}

export async function serverFailure(cloud: Cloud, server: Server, what: string): Promise<Error> {
  const reason = server.fault?.message ?? (await lastFailedAction(cloud, server.id).catch(() => undefined));
  return new Error(
    `Server ${server.id} did not ${what}; its status is ${server.status}. ${reason ?? "Nova gives no reason."}`,
  );
}

interface Action {
  readonly action?: string;
  readonly request_id: string;
  readonly message?: string | null;
  readonly events?: readonly { readonly result?: string; readonly details?: string | null }[];
}

function historyOf(id: string): string[] {
  return [...servers.path, id, "os-instance-actions"];
}

async function lastAction(cloud: Cloud, id: string): Promise<Action | undefined> {
  const reply = await cloud.call<{ instanceActions: Action[] }>("compute", { method: "GET", path: historyOf(id) });
  return reply.instanceActions[0];
}

/** Whether the server's latest action is this one, and has failed. A cloud may hide its history. */
export async function hasJustFailed(cloud: Cloud, id: string, action: string): Promise<boolean> {
  const last = await lastAction(cloud, id).catch(() => undefined);
  return last?.action === action && Boolean(last.message);
}

/** An action that Nova rolls back, as it does a resize without a host, leaves its reason only in the server's history. */
async function lastFailedAction(cloud: Cloud, id: string): Promise<string | undefined> {
  const last = await lastAction(cloud, id);
  if (!last) return undefined;
  let details: string | null | undefined;
  if (await cloud.supports("compute", "2.84")) {
    const { instanceAction } = await cloud.call<{ instanceAction: Action }>("compute", {
      method: "GET",
      path: [...historyOf(id), last.request_id],
      needs: [{ microversion: "2.84", feature: "the details of an action" }],
    });
    details = instanceAction.events?.find(({ result }) => result === "Error")?.details;
  }
  // By default Nova tells others no more than "Error".
  const reason = details ?? (last.message === "Error" ? "an administrator can look up why." : last.message);
  return reason ? `Nova's ${last.action} (${last.request_id}) failed: ${reason}` : undefined;
}
