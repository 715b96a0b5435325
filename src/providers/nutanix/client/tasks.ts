import { StoppedError } from "../../../http/errors.ts";
import { poll, repeatWhile } from "../../../http/wait.ts";
import { type Message, PrismError, taskFailure } from "./errors.ts";

/** How long an operation that has been stopped goes on learning what it made. */
export const LINGER_MS: number = 30_000;
const MOST_FAILED_READS = 3;

/** A task of either generation of the API. */
export interface Task {
  readonly status: string;
  readonly messages: readonly Message[];
  /** The objects that it has touched so far, each with its `rel` or kind. */
  readonly entities: readonly { readonly rel?: string; readonly id?: string }[];
}

/** Sees each reading of a task, and says whether it has learnt what the task is making. */
export type Observer = (task: Task) => boolean;

const hasFailed = ({ status }: Task): boolean => /^(FAILED|CANCELED|ABORTED)$/.test(status);
const hasEnded = (task: Task): boolean => task.status === "SUCCEEDED" || hasFailed(task);

/**
 * Waits for a task, and throws its reason unless it succeeds. Only that is a `PrismError`, so that a task which cannot
 * be read is never taken for a refusal. After a stop or a timeout it reads on for a while, until `observe` is content.
 */
export async function awaitTask(
  id: string,
  read: (signal: AbortSignal) => Promise<Task>,
  { signal, minutes = Number.POSITIVE_INFINITY }: { signal: AbortSignal; minutes?: number },
  observe?: Observer,
): Promise<Task> {
  const end = performance.now() + minutes * 60_000;
  let isContent = !observe;
  let failures = 0;

  function readUntil(isEnough: (task: Task) => boolean, signal: AbortSignal): Promise<Task> {
    async function probe(): Promise<Task | undefined> {
      const task = await read(signal).catch((error: Error) => {
        if (error instanceof StoppedError) throw error;
        if (++failures < MOST_FAILED_READS) return undefined;
        throw new Error(`Task ${id} was accepted, but cannot be followed. ${error.message}`, { cause: error });
      });
      if (!task) return undefined;
      failures = 0;
      if (observe?.(task)) isContent = true;
      return hasEnded(task) || isEnough(task) ? task : undefined;
    }
    return poll(`task ${id}`, probe, signal);
  }

  async function linger(): Promise<void> {
    if (!isContent) await readUntil(() => isContent, AbortSignal.timeout(LINGER_MS)).catch(() => undefined);
  }

  const task = await readUntil(() => performance.now() > end, signal).catch(async (error: unknown) => {
    if (error instanceof StoppedError) await linger();
    throw error;
  });
  if (hasFailed(task)) throw taskFailure(id, task.status, task.messages);
  if (hasEnded(task)) return task;
  await linger();
  throw new Error(`Task ${id} is still ${task.status} after wait_timeout (${minutes}m).`);
}

/** Repeats a read-modify-write while its call or its task fails because someone else wrote in between. */
export function whileStale<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return repeatWhile(attempt, (error) => error instanceof PrismError && error.isStale, signal);
}
