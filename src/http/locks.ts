import { StoppedError } from "./errors.ts";

/** Lets one operation at a time work on each object, in the order in which they came. It binds this process only. */
export class Locks {
  /** The front of each line has the turn. Each waiter is called when it gets there. */
  readonly #lines = new Map<string, (() => void)[]>();
  readonly #width: number;

  /** `width` lets that many have the turn together. */
  constructor(width = 1) {
    this.#width = width;
  }

  /** `key` also completes "waiting for other changes to …". An operation that is stopped leaves the line at once. */
  async inTurn<T>(key: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const line = this.#lines.get(key) ?? [];
    this.#lines.set(key, line);
    let wake = (): void => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    signal.addEventListener("abort", wake);
    if (line.push(wake) <= this.#width || signal.aborted) wake();
    try {
      await woken;
      if (signal.aborted) throw new StoppedError(signal, `while waiting for other changes to ${key}`);
      return await work();
    } finally {
      signal.removeEventListener("abort", wake);
      line.splice(line.indexOf(wake), 1);
      line[this.#width - 1]?.();
      if (line.length === 0) this.#lines.delete(key);
    }
  }

  /** How many operations have the turn or wait for it. */
  count(key: string): number {
    return this.#lines.get(key)?.length ?? 0;
  }
}
