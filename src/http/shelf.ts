import { Batcher } from "./batcher.ts";
import { StoppedError } from "./errors.ts";

export interface Page<T> {
  readonly items: readonly T[];
  /** What asks for the following page. The last has none. */
  readonly next?: string;
}

/** How to read one collection. */
export interface Stock<T> {
  /** `limit` is a wish. */
  page(limit: number, next: string | undefined, signal: AbortSignal): Promise<Page<T>>;
  /** The fields, other than `id`, by which objects are wanted, and `id` too if the API can filter by many at once. */
  readonly filters?: readonly string[];
  /** Lists the objects whose field, one of `filters`, has any of these values. */
  matching?(field: string, values: readonly string[], signal: AbortSignal): Promise<readonly T[]>;
  valueOf(object: T, field: string): unknown;
}

interface Want {
  readonly field: string;
  readonly value: string;
}

/** This many wants are left to single reads, so that a small configuration never waits for company or for a list. */
const FEW = 4;
/** A listed object costs a service about this fraction of a single read. */
const LISTED_PER_WANT = 25;
const SMALLEST_PAGE = 100;
const LARGEST_PAGE = 1000;

/**
 * Serves many reads of one collection from few requests, and remembers what it has listed.
 *
 * It lists a page more only as the number of wants pays for it, so a few objects in a vast project never list them all.
 * It only ever says that an object is there: `undefined` sends the caller to a read of its own, whatever the reason.
 */
export class Shelf<T> {
  readonly #stock: Stock<T>;
  readonly #batcher: Batcher<Want, readonly T[] | undefined>;
  readonly #wanted = new Set<string>();
  readonly #byId = new Map<unknown, T>();
  readonly #indexes = new Map<string, Map<unknown, T[]>>();
  #listed = 0;
  #next: string | undefined;
  #listing: "open" | "whole" | "failed" = "open";
  #isListing = false;

  /** `what` completes "waiting for …". */
  constructor(what: string, stock: Stock<T>) {
    this.#stock = stock;
    this.#batcher = new Batcher(what, (wants, signal) => this.#serve(wants, signal));
  }

  async find(id: string, signal: AbortSignal): Promise<T | undefined> {
    return (await this.where("id", id, signal))?.[0];
  }

  /** The objects whose field has this value. */
  async where(field: string, value: string, signal: AbortSignal): Promise<readonly T[] | undefined> {
    const want = { field, value };
    const known = this.#known(want);
    if (known || this.#listing === "whole") return known;

    this.#wanted.add(`${field}=${value}`);
    const canShare = this.#isListing || this.#pageSize() > 0 || this.#stock.filters?.includes(field);
    return this.#wanted.size > FEW && canShare ? this.#batcher.add(want, signal) : undefined;
  }

  #known({ field, value }: Want): readonly T[] | undefined {
    if (field === "id") {
      const object = this.#byId.get(value);
      return object && [object];
    }
    if (this.#listing !== "whole") return undefined;
    const index = this.#indexes.get(field) ?? this.#groupBy(field, this.#byId.values());
    this.#indexes.set(field, index);
    return index.get(value);
  }

  /** 0 if no page is to be read now. Pages grow with what is listed, so that a long list takes few of them. */
  #pageSize(): number {
    const allowance = this.#wanted.size * LISTED_PER_WANT - this.#listed;
    const least = Math.min(Math.max(SMALLEST_PAGE, this.#listed / 2), LARGEST_PAGE);
    return this.#listing === "open" && allowance >= least ? Math.min(allowance, LARGEST_PAGE) : 0;
  }

  async #serve(wants: readonly Want[], signal: AbortSignal): Promise<Promise<readonly T[] | undefined>[]> {
    const open = (): Want[] => wants.filter((want) => !this.#known(want));
    while (this.#pageSize() > 0 && open().length > 0) await this.#listPage(signal);

    const filtered = new Map<string, Promise<Map<unknown, T[]> | undefined>>();
    for (const field of this.#listing === "whole" ? [] : (this.#stock.filters ?? [])) {
      const values = open().flatMap((want) => (want.field === field ? want.value : []));
      if (values.length > 0) filtered.set(field, this.#filter(field, [...new Set(values)], signal));
    }
    return wants.map(async (want) => this.#known(want) ?? (await filtered.get(want.field))?.get(want.value));
  }

  async #listPage(signal: AbortSignal): Promise<void> {
    this.#isListing = true;
    try {
      const { items, next } = await this.#stock.page(this.#pageSize(), this.#next, signal);
      for (const object of items) this.#byId.set(this.#stock.valueOf(object, "id"), object);
      // A page is charged for even if it is empty, so that a list without end is given up.
      this.#listed += Math.max(items.length, LISTED_PER_WANT);
      this.#next = next;
      if (!next) this.#listing = "whole";
    } catch (error) {
      if (error instanceof StoppedError) throw error;
      // A policy may allow single reads and refuse the list.
      this.#listing = "failed";
    } finally {
      this.#isListing = false;
    }
  }

  async #filter(field: string, values: readonly string[], signal: AbortSignal): Promise<Map<unknown, T[]> | undefined> {
    const found = await this.#stock.matching?.(field, values, signal).catch(() => undefined);
    return found && this.#groupBy(field, found);
  }

  #groupBy(field: string, objects: Iterable<T>): Map<unknown, T[]> {
    const groups = new Map<unknown, T[]>();
    for (const object of objects) {
      const value = this.#stock.valueOf(object, field);
      const group = groups.get(value) ?? [];
      group.push(object);
      groups.set(value, group);
    }
    return groups;
  }
}
