import { isRecord } from "../../../http/message.ts";
import { Shared } from "../../../http/shared.ts";
import { Shelf, type Stock } from "../../../http/shelf.ts";
import { Watch } from "../../../http/watch.ts";
import type { Access } from "./access.ts";
import type { Busy, CallOptions, Cloud, Kind } from "./cloud.ts";
import type { Commons } from "./commons.ts";

/** The reads that one operation shares with others. Each has a plain way to fall back on. */
export class SharedReads {
  readonly #access: Access;
  readonly #commons: Commons;

  constructor(access: Access, commons: Commons) {
    this.#access = access;
    this.#commons = commons;
  }

  /** `undefined` says nothing about the object. */
  async find<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<T | undefined> {
    if (!kind.listed || options?.query || options?.needs || options?.headers) return undefined;
    return (await this.#shelfOf(kind)).find(id, this.#access.signal);
  }

  /** Serves a list that has one of the kind's filters and nothing else. `undefined` says nothing about the list. */
  async list<T>(kind: Kind<T>, options?: CallOptions): Promise<readonly T[] | undefined> {
    const [filter, ...others] = Object.entries(options?.query ?? {});
    const [field = "", value] = filter ?? [];
    const isServed = typeof value === "string" && kind.listed?.filters?.includes(field);
    if (!isServed || others.length > 0 || options?.needs || options?.headers) return undefined;
    return (await this.#shelfOf(kind)).where(field, value, this.#access.signal);
  }

  async lookUp<T>(kind: Kind<unknown>, name: string, find: (cloud: Cloud) => Promise<T>): Promise<T> {
    const { api, signal, under } = this.#access;
    const key = `${await api.urlOf(kind.service, kind)} ${name}`;
    const lookup = this.#commons
      .lookupsIn(kind.service, kind.path)
      .ensure(key, () => new Shared(`the ${kind.noun}`, (shared) => find(under(shared).cloud)));
    return lookup.get(signal);
  }

  /** Resolves to true if the object is still busy, and it is only time to make sure. */
  async whileBusy({ kind, id, query, needs }: Busy, since: number): Promise<boolean> {
    const { api, signal, under } = this.#access;
    // The short form of a list is far cheaper, and ids are all that is needed.
    const brief = { ...kind, listPath: undefined, readWith: undefined } as Kind<{ readonly id: string }>;
    const listIds = async (shared: AbortSignal): Promise<string[]> =>
      (await under(shared).reads.list(brief, { query, needs })).map((object) => object.id);
    const key = String(await api.urlOf(kind.service, kind, query));
    return this.#commons.watches.ensure(key, () => new Watch(listIds)).whileListed(id, since, signal);
  }

  async #shelfOf<T>(kind: Kind<T>): Promise<Shelf<T>> {
    const key = `${await this.#access.api.urlOf(kind.service, kind)} ${kind.readWith} ${kind.fields}`;
    const make = () => new Shelf(`a list of ${kind.plural}`, this.#stockOf(kind)) as Shelf<unknown>;
    return this.#commons.shelves.ensure(key, make) as Shelf<T>;
  }

  #stockOf<T>(kind: Kind<T>): Stock<T> {
    const { under } = this.#access;
    const { filters, isWhole = () => true } = kind.listed ?? {};
    return {
      filters,
      async page(limit, next, signal) {
        const search = new URLSearchParams(next);
        search.set("limit", String(limit));
        if (!search.has("fields")) for (const field of kind.fields ?? []) search.append("fields", field);
        const page = await under(signal).reads.page(kind, undefined, `?${search}`);
        return { ...page, items: page.items.filter(isWhole) };
      },
      matching(field, values, signal) {
        // Glance takes its values in one parameter.
        const query = { [field]: kind.service === "image" ? `in:${values.join(",")}` : values };
        return under(signal).reads.list(kind, { query });
      },
      valueOf: (object, field) => (isRecord(object) ? object[field] : undefined),
    };
  }
}
