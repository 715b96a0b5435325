import { setMaxListeners } from "node:events";
import { StoppedError } from "./errors.ts";

/** Does the work for several items, and gives a result for each, in order. Its signal fires once all of theirs have. */
export type BatchWork<Item, Result> = (items: readonly Item[], signal: AbortSignal) => Promise<Promise<Result>[]>;

interface Entry<Item, Result> {
  readonly item: Item;
  readonly signal: AbortSignal;
  /** Hands the caller its result. From then on it can no longer leave. */
  readonly commit: (result: Promise<Result>) => void;
}

const MOST_ITEMS = 50;
const SHORTEST_LINGER_MS = 5;
const LONGEST_LINGER_MS = 250;
/** The share of a batch's duration for which the next one waits for company. */
const LINGER_SHARE = 0.2;

/**
 * Gathers calls that come at about the same time into batches, and runs one batch at a time.
 *
 * The engine sends a new call for each one that is answered, so a batch waits a little for the successors of the last,
 * and starts as soon as they are all there.
 */
export class Batcher<Item, Result> {
  readonly #what: string;
  readonly #work: BatchWork<Item, Result>;
  #queue: Entry<Item, Result>[] = [];
  #isRunning = false;
  #timer: NodeJS.Timeout | undefined;
  #lingerMs = SHORTEST_LINGER_MS;
  #expected = MOST_ITEMS;

  /** `what` completes "waiting for …". */
  constructor(what: string, work: BatchWork<Item, Result>) {
    this.#what = what;
    this.#work = work;
  }

  /** A caller that is stopped leaves at once if its batch has not begun. Otherwise it hears the batch out. */
  add(item: Item, signal: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#queue = this.#queue.filter((other) => other !== entry);
        reject(new StoppedError(signal, `while waiting for ${this.#what}`));
      };
      const commit = (result: Promise<Result>): void => {
        signal.removeEventListener("abort", leave);
        resolve(result);
      };
      const entry = { item, signal, commit };
      if (signal.aborted) return leave();
      signal.addEventListener("abort", leave, { once: true });
      this.#queue.push(entry);
      this.#schedule();
    });
  }

  #schedule(): void {
    if (this.#isRunning || this.#queue.length === 0) return;
    clearTimeout(this.#timer);
    const ms = this.#queue.length >= this.#expected ? SHORTEST_LINGER_MS : this.#lingerMs;
    if (this.#queue.length >= MOST_ITEMS) void this.#run();
    else this.#timer = setTimeout(() => this.#run(), ms);
  }

  async #run(): Promise<void> {
    const batch = this.#queue.splice(0, MOST_ITEMS);
    if (batch.length === 0) return;
    this.#isRunning = true;
    const start = performance.now();

    const items = batch.map(({ item }) => item);
    const results = this.#work(items, whenAllFire(batch.map(({ signal }) => signal)));
    const own = batch.map(({ commit }, index) => {
      const result = results.then((all) => all[index] as Promise<Result>);
      commit(result);
      return result;
    });
    await Promise.allSettled(own);

    const lingerMs = (performance.now() - start) * LINGER_SHARE;
    this.#lingerMs = Math.min(Math.max(lingerMs, SHORTEST_LINGER_MS), LONGEST_LINGER_MS);
    this.#expected = batch.length + this.#queue.length;
    this.#isRunning = false;
    this.#schedule();
  }
}

function whenAllFire(signals: readonly AbortSignal[]): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  for (const signal of signals) {
    const check = (): void => {
      if (signals.every(({ aborted }) => aborted)) controller.abort(signal.reason);
    };
    signal.addEventListener("abort", check, { once: true });
  }
  return controller.signal;
}
