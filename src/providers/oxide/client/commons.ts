import { Shared } from "../../../http/shared.ts";
import { Shelf, type Stock } from "../../../http/shelf.ts";

type Fetch<T> = (signal: AbortSignal) => Promise<T>;

/**
 * The reads that the operations of one login share. The engine configures a provider anew for each plan and each
 * apply, so nothing here outlives one of those.
 */
export class Commons {
  readonly #shelves = new Map<string, Shelf<unknown>>();
  readonly #answers = new Map<string, Shared<unknown>>();
  readonly #hints = new Map<string, Shared<unknown>>();

  /** For refresh only. `url` is the list's. */
  shelf<T>(url: string, stock: Stock<T>): Shelf<T> {
    return ensure(this.#shelves, url, () => new Shelf(`GET ${url}`, stock) as Shelf<unknown>) as Shelf<T>;
  }

  /** For refresh only. */
  answer<T>(url: string, fetch: Fetch<T>): Shared<T> {
    return ensure(this.#answers, url, () => new Shared<unknown>(`GET ${url}`, fetch)) as Shared<T>;
  }

  /** For warnings only. Writes leave these in place, since an apply plans each object again. */
  hint<T>(what: string, fetch: Fetch<T>): Shared<T> {
    return ensure(this.#hints, what, () => new Shared<unknown>(what, fetch)) as Shared<T>;
  }

  /** A write reaches other collections too: making an instance changes its disks and floating IPs. */
  invalidate(): void {
    this.#shelves.clear();
    this.#answers.clear();
  }
}

function ensure<T>(map: Map<string, T>, key: string, make: () => T): T {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
