import type { Batcher } from "../../../http/batcher.ts";
import type { Shared } from "../../../http/shared.ts";
import type { Shelf } from "../../../http/shelf.ts";
import type { Watch } from "../../../http/watch.ts";
import type { Answer } from "./api-error.ts";
import type { Service } from "./cloud.ts";
import type { Ledger } from "./ledger.ts";
import type { Fields } from "./proof.ts";

/** A map that makes each value when it is first asked for. */
export class Registry<T> extends Map<string, T> {
  ensure<U extends T>(key: string, make: () => U): U {
    if (!this.has(key)) this.set(key, make());
    return this.get(key) as U;
  }
}

/**
 * What the operations of one login share. The engine configures a provider anew for each plan and each apply, so
 * nothing here outlives one of those. A login has one project, and every key holds the endpoint's URL.
 */
export class Commons {
  /** For refresh only. */
  readonly shelves: Registry<Shelf<unknown>> = new Registry();
  /** For refresh only. */
  readonly answers: Registry<Shared<Answer>> = new Registry();
  readonly watches: Registry<Watch> = new Registry();
  readonly ledgers: Registry<Ledger> = new Registry();
  readonly bulks: Registry<Batcher<Fields, unknown>> = new Registry();
  readonly #lookups = new Registry<Registry<Shared<unknown>>>();

  /** The names that have been resolved in the collection at `path`. */
  lookupsIn(service: Service, path: readonly string[]): Registry<Shared<unknown>> {
    return this.#lookups.ensure(`${service} ${path[0]}`, () => new Registry());
  }

  /** Forgets what a write to `path` may have made untrue. */
  invalidate(service: Service, path: readonly string[]): void {
    // A write reaches other collections and services too: booting a server makes ports and volumes.
    this.shelves.clear();
    this.answers.clear();
    this.#lookups.delete(`${service} ${path[0]}`);
  }
}
