import { StoppedError } from "../../../http/errors.ts";
import { poll, repeatWhile } from "../../../http/wait.ts";
import { type Message, PrismError, taskFailure } from "./errors.ts";

const LAST_LOOK_MS = 10_000;

/** A task of either generation of the API. */
export interface Task {
  readonly status: string;
  readonly messages: readonly Message[];
  /** The objects that it has touched so far, each with its `rel` or kind. */
  readonly entities: readonly { readonly rel?: string; readonly id?: string }[];
}

/**
 * Waits for a task, and throws its reason unless it succeeds. `observe` sees every reading, and one more after a stop
 * or a timeout, so that the id of what the task is making can be saved.
 */
export async function awaitTask(
  id: string,
  read: (signal: AbortSignal) => Promise<Task>,
  { signal, minutes = Number.POSITIVE_INFINITY }: { signal: AbortSignal; minutes?: number },
  observe?: (task: Task) => void,
): Promise<Task> {
  const end = performance.now() + minutes * 60_000;

  async function probe(): Promise<Task | undefined> {
    const task = await read(signal);
    observe?.(task);
    if (/^(FAILED|CANCELED|ABORTED)$/.test(task.status)) throw taskFailure(id, task.status, task.messages);
    if (task.status === "SUCCEEDED") return task;
    if (performance.now() > end)
      throw new Error(`Task ${id} is still ${task.status} after wait_timeout (${minutes}m).`);
    return undefined;
  }

  try {
    return await poll(`task ${id}`, probe, signal);
  } catch (error) {
    if (observe && error instanceof StoppedError) await read(AbortSignal.timeout(LAST_LOOK_MS)).then(observe, () => {});
    throw error;
  }
}

/** Repeats a read-modify-write while its call or its task fails because someone else wrote in between. */
export function whileStale<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return repeatWhile(attempt, (error) => error instanceof PrismError && error.isStale, signal);
}
