import { pause } from "./wait.ts";

interface Waiter {
  readonly id: string;
  readonly since: number;
  readonly release: (isStillListed: boolean) => void;
}

/** A service may ignore the list's filter, so after this long each waiter looks at its own object. */
const TRUST_MS = 60_000;
const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;
/** The pause between polls, as a share of the time that the longest wait has lasted. */
const PAUSE_SHARE = 0.15;

/**
 * One poller for everyone who waits for objects to leave a passing state. It polls a list of the objects that are in
 * that state. The list can only prolong a wait: how it ended is for a read of the object itself to say.
 */
export class Watch {
  readonly #listIds: (signal: AbortSignal) => Promise<readonly string[]>;
  readonly #waiters = new Set<Waiter>();
  #polling: AbortController | undefined;

  constructor(listIds: (signal: AbortSignal) => Promise<readonly string[]>) {
    this.#listIds = listIds;
  }

  /**
   * Resolves to false once the list lacks `id` or cannot be read, or the signal fires, and to true if it is time to look
   * although it is still listed. `since` is when the caller's wait began, by `performance.now()`.
   */
  whileListed(id: string, since: number, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const release = (isStillListed: boolean): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", leave);
        if (this.#waiters.delete(waiter) && this.#waiters.size === 0) this.#stop();
        resolve(isStillListed);
      };
      const leave = (): void => release(false);
      const timer = setTimeout(release, TRUST_MS, true);
      const waiter = { id, since, release };
      signal.addEventListener("abort", leave);
      this.#waiters.add(waiter);
      if (!this.#polling) void this.#poll();
    });
  }

  #stop(): void {
    this.#polling?.abort();
    this.#polling = undefined;
  }

  async #poll(): Promise<void> {
    this.#polling = new AbortController();
    const { signal } = this.#polling;
    while (!signal.aborted) {
      // A list that began before a waiter came says nothing of its object.
      const asking = [...this.#waiters];
      const start = performance.now();
      const listed = new Set(await this.#listIds(signal).catch(() => []));
      for (const waiter of asking) if (!listed.has(waiter.id)) waiter.release(false);

      const now = performance.now();
      const longestWait = Math.max(0, ...[...this.#waiters].map(({ since }) => now - since));
      // A service that is slow to list is left at least as long in peace.
      const ms = Math.max(longestWait * PAUSE_SHARE, now - start, SHORTEST_PAUSE_MS);
      await pause(Math.min(ms, LONGEST_PAUSE_MS), signal);
    }
  }
}
