import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { StoppedError } from "./errors.ts";

/** Resolves after `ms`, or as soon as the signal fires. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** A signal that fires `ms` after this one does, or after now if it has: time to record or tidy what was begun. */
export function lingering(signal: AbortSignal, ms: number): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => void setTimeout(() => controller.abort(signal.reason), ms).unref();
  if (signal.aborted) follow();
  else signal.addEventListener("abort", follow, { once: true });
  return controller.signal;
}

/** The pauses between polls: short while the end may be near, then five seconds. */
export function pollPause(polls: number): number {
  return Math.min(100 * 1.5 ** polls, 5000);
}

/** Calls `probe` at once, then with growing pauses, until it returns something other than `undefined`. */
export async function poll<T>(what: string, probe: () => Promise<T | undefined>, signal: AbortSignal): Promise<T> {
  for (let polls = 0; !signal.aborted; polls++) {
    try {
      const result = await probe();
      if (result !== undefined) return result;
    } catch (error) {
      if (!(error instanceof StoppedError)) throw error;
    }
    await pause(pollPause(polls), signal);
  }
  throw new StoppedError(signal, `while waiting for ${what}`);
}

/** Repeats `action` while `isBusy` accepts its error. When time runs out, the last such error is thrown. */
export async function repeatWhile<T>(
  action: () => Promise<T>,
  isBusy: (error: unknown) => boolean,
  signal: AbortSignal,
  patienceMs: number = Number.POSITIVE_INFINITY,
): Promise<T> {
  const end = performance.now() + patienceMs;
  let refusal: unknown;
  for (let tries = 0; ; tries++) {
    try {
      return await action();
    } catch (error) {
      if (error instanceof StoppedError) throw refusal ?? error;
      if (!isBusy(error)) throw error;
      refusal = error;
    }
    const left = end - performance.now();
    if (left <= 0) throw refusal;
    await pause(Math.min(pollPause(tries), left), signal);
    if (signal.aborted) throw refusal;
  }
}
