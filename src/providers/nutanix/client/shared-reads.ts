import { Shared } from "../../../http/shared.ts";
import { Shelf, type Stock } from "../../../http/shelf.ts";

type Fetch<T> = (signal: AbortSignal) => Promise<T>;

/** What one run remembers of its reads. No failure is kept, so neither is a 404. */
export class SharedReads {
  readonly #isOn: boolean;
  readonly #refreshed = new Map<string, Shared<unknown>>();
  readonly #shelves = new Map<string, Shelf<unknown>>();
  readonly #lookedUp = new Map<string, Shared<unknown>>();
  #hasWritten = false;

  constructor(isOn: boolean) {
    this.#isOn = isOn;
  }

  /** A task goes on changing things after its request, so the first write ends the sharing of refreshes for good. */
  get servesRefreshes(): boolean {
    return this.#isOn && !this.#hasWritten;
  }

  /** Reads once for all the refreshes that ask for the same `key`. */
  refresh<T>(key: string, fetch: Fetch<T>, signal: AbortSignal): Promise<T> {
    return shared(this.#refreshed, key, fetch).get(signal);
  }

  shelf<T>(key: string, stock: Stock<T>): Shelf<T> {
    const shelf = (this.#shelves.get(key) as Shelf<T> | undefined) ?? new Shelf(`the list of ${key}`, stock);
    this.#shelves.set(key, shelf as Shelf<unknown>);
    return shelf;
  }

  /** Reads once for all plans, until a write has `key` in its path. */
  lookUp<T>(key: string, fetch: Fetch<T>, signal: AbortSignal): Promise<T> {
    return this.#isOn ? shared(this.#lookedUp, key, fetch).get(signal) : fetch(signal);
  }

  noteWrite(path: readonly string[]): void {
    this.#hasWritten = true;
    this.#refreshed.clear();
    this.#shelves.clear();
    for (const segment of path) this.#lookedUp.delete(segment);
  }
}

function shared<T>(all: Map<string, Shared<unknown>>, key: string, fetch: Fetch<T>): Shared<T> {
  const value = all.get(key) ?? new Shared<unknown>("a shared read", fetch);
  all.set(key, value);
  return value as Shared<T>;
}
