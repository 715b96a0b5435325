import { StoppedError } from "./errors.ts";

interface Run<T> {
  readonly result: Promise<T>;
  readonly controller: AbortController;
  waiters: number;
}

/**
 * A value that is fetched once for everyone who needs it. A failure is not kept. The fetch has a signal of its
 * own, which fires only when every waiter has left, so that one operation's end cannot fail another.
 */
export class Shared<T> {
  readonly #what: string;
  readonly #fetch: (signal: AbortSignal) => Promise<T>;
  #run: Run<T> | undefined;
  #kept: { readonly value: T } | undefined;

  /** `what` completes "waiting for …". */
  constructor(what: string, fetch: (signal: AbortSignal) => Promise<T>) {
    this.#what = what;
    this.#fetch = fetch;
  }

  async get(signal: AbortSignal): Promise<T> {
    if (this.#kept) return this.#kept.value;
    const stopped = () => new StoppedError(signal, `while waiting for ${this.#what}`);
    if (signal.aborted) throw stopped();

    const run = this.#run ?? this.#start();
    run.waiters++;
    return new Promise((resolve, reject) => {
      const leave = () => {
        reject(stopped());
        if (--run.waiters > 0) return;
        if (this.#run === run) this.#run = undefined;
        run.controller.abort(signal.reason);
      };
      signal.addEventListener("abort", leave, { once: true });
      run.result.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
    });
  }

  /** Drops `stale`, unless another caller has already had it replaced. */
  forget(stale: T): void {
    if (this.#kept?.value === stale) this.#kept = undefined;
  }

  #start(): Run<T> {
    const controller = new AbortController();
    const result = this.#fetch(controller.signal)
      .then((value) => {
        if (this.#run === run) this.#kept = { value };
        return value;
      })
      .finally(() => {
        if (this.#run === run) this.#run = undefined;
      });
    const run: Run<T> = { result, controller, waiters: 0 };
    this.#run = run;
    return run;
  }
}
