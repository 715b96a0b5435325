/** Drives the work that a cloud finishes after it has replied. */
export interface Clock {
  /** Runs the step one transition from now. Steps run in the order in which they were added. */
  later(step: () => void): void;
  /** Aborted when the simulator closes. */
  readonly stopped: AbortSignal;
}

/** Long enough that a client which does not wait is refused, short enough for tests. */
const TRANSITION_MS = 30;

export class RealClock implements Clock {
  readonly #stop = new AbortController();
  readonly stopped: AbortSignal = this.#stop.signal;

  later(step: () => void): void {
    setTimeout(() => {
      if (!this.stopped.aborted) step();
    }, TRANSITION_MS).unref();
  }

  stop(): void {
    this.#stop.abort();
  }
}
