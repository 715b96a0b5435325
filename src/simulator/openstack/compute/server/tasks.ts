/** The work on a server that goes on after the reply. */
import type { Call } from "../../api/call.ts";
import { ApiError, conflict } from "../../api/errors.ts";
import { preciseTimestamp } from "../../api/values.ts";
import type { InstanceAction, Server, VmState } from "../model.ts";
import type { Nova } from "../state.ts";

/** Refuses unless the server is in one of the states. */
export function requireVmState(server: Server, verb: string, states: readonly VmState[]): void {
  if (!states.includes(server.vmState))
    throw conflict(`Cannot '${verb}' instance ${server.id} while it is in vm_state ${server.vmState}`);
}

/** Refuses unless the server is in one of the states and has no task. */
export function requireIdle(server: Server, verb: string, states: readonly VmState[]): void {
  requireVmState(server, verb, states);
  if (server.taskState)
    throw conflict(`Cannot '${verb}' instance ${server.id} while it is in task_state ${server.taskState}`);
}

export function recordAction(nova: Nova, { requestId, caller }: Call, server: Server, action: string): InstanceAction {
  const { userId, projectId } = caller;
  return nova.actions.add({
    id: requestId,
    server,
    action,
    userId,
    projectId,
    startedAt: preciseTimestamp(),
    finishedAt: null,
    failure: null,
  });
}

export function finishAction(nova: Nova, action: InstanceAction, failure: string | null = null): void {
  nova.actions.update(action, { finishedAt: preciseTimestamp(), failure });
}

export interface Step {
  /** What the server shows while the step is due. Some of Nova's work shows nothing. */
  readonly taskState: string | null;
  /** Returns the changes to the server. Throwing an `ApiError` fails the task. */
  run(): Partial<Server>;
}

/**
 * Records the action and runs its steps, one transition apart. A failure is recorded in the history, and
 * `onFailure` may add changes to the server. A deletion or a reset of the server's state cuts the task short.
 */
export function startTask(
  nova: Nova,
  call: Call,
  server: Server,
  task: { readonly action: string; readonly steps: readonly Step[]; onFailure?(reason: string): Partial<Server> },
): void {
  const action = recordAction(nova, call, server, task.action);

  function proceed([step, ...rest]: readonly Step[]): void {
    nova.change(server, { taskState: step?.taskState ?? null });
    if (!step) {
      finishAction(nova, action);
      return;
    }
    nova.region.clock.later(() => {
      if (!nova.servers.has(server) || server.taskState !== step.taskState) return;
      try {
        nova.change(server, step.run());
        proceed(rest);
      } catch (error) {
        const reason = error instanceof ApiError ? error.message : `The Freehold simulator failed: ${error}`;
        nova.change(server, { ...task.onFailure?.(reason), taskState: null });
        finishAction(nova, action, reason);
      }
    });
  }

  proceed(task.steps);
}

/** Like a task, but the server stays free for other calls meanwhile. */
export function inBackground(
  nova: Nova,
  call: Call,
  server: Server,
  name: string,
  work: () => string | undefined,
): void {
  const action = recordAction(nova, call, server, name);
  nova.region.clock.later(() => {
    if (nova.servers.has(server)) finishAction(nova, action, work());
  });
}
