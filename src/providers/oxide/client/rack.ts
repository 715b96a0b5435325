import type { Locks } from "../../../http/locks.ts";
import { type Effect, isRecord } from "../../../http/message.ts";
import { type Query, urlOf } from "../../../http/paths.ts";
import type { Shared } from "../../../http/shared.ts";
import type { Page, Shelf } from "../../../http/shelf.ts";
import type { Transport } from "../../../http/transport.ts";
import { lingering, poll, repeatWhile } from "../../../http/wait.ts";
import { ApiError, bodyOf, unlessGone } from "./api-error.ts";
import type { Commons } from "./commons.ts";
import { describeUse, utilizationOf } from "./utilization.ts";

/** Rack release 20. Without this header the server would answer in its newest version. */
export const API_VERSION: string = "2026060800.0.0";

const PAGE_SIZE = 1000;
const MOST_PAGES = 10_000;
const TIDYING_MS = 60_000;
/** How long to wait for an answer that only improves a message. */
const ASKING_MS = 5000;
/** The field of state that holds the parent, for each parameter by which a list is selected. */
const PARENT_FIELDS = { project: "project_id", vpc: "vpc_id", router: "vpc_router_id" } as const;

/** A collection of API objects. `T` is one object as the rack returns it. */
export interface Kind<T> {
  /** What messages call one object: "VPC subnet". */
  readonly noun: string;
  /** The collection's path segments below `/v1`. */
  readonly path: readonly string[];
  /** Set if a list shows objects just as single reads do, so that it can serve a refresh. */
  readonly listed?: {
    /** What selects the list. Without it, there is only one. */
    readonly by?: keyof typeof PARENT_FIELDS;
    /** The instance that has an object, for `heldBy`. */
    holderOf?(object: T): string | undefined;
  };
  /** Never set: it ties the kind to its object's type. */
  readonly object?: T;
}

export interface Call {
  readonly method: "GET" | "POST" | "PUT" | "DELETE";
  /** Segments below `/v1`. Each is escaped, so it stays one segment. */
  readonly path: readonly string[];
  readonly query?: Query;
  readonly body?: unknown;
  /** For a POST that may safely be sent twice, such as a start or a stop. */
  readonly repeatable?: boolean;
}

/** An object's state, as far as it says where the object is. An import has no parent yet. */
export type Stored = { readonly id: string } & {
  readonly [Field in (typeof PARENT_FIELDS)[keyof typeof PARENT_FIELDS]]?: string | null;
};

/** What all of a provider's operations share. */
export interface Connection {
  readonly transport: Transport;
  readonly host: URL;
  readonly token: string;
  readonly locks: Locks;
  readonly commons: Commons;
  readonly silo: Shared<string>;
}

/** A silo of a rack, for the length of one operation. Resources use nothing else. */
export class Rack {
  readonly #connection: Connection;
  readonly #signal: AbortSignal;
  readonly #sharesReads: boolean;

  constructor(connection: Connection, signal: AbortSignal, isRefresh = false) {
    this.#connection = connection;
    this.#signal = signal;
    this.#sharesReads = isRefresh && connection.transport.switches.sharing;
  }

  /** For undoing a step: a client that works for a little longer after Ctrl-C or a timeout. */
  tidying(): Rack {
    return this.#under(lingering(this.#signal, TIDYING_MS));
  }

  /** A client that asks the rack even in a refresh. */
  fresh(): Rack {
    return this.#under(this.#signal);
  }

  /** The silo that the token belongs to. */
  siloId(): Promise<string> {
    return this.#connection.silo.get(this.#signal);
  }

  /** Reads one object, by its id alone or by its name with its parents in `query`. `undefined` means that there is none. */
  find<T>(kind: Kind<T>, nameOrId: string, query?: Query): Promise<T | undefined> {
    return this.get(kind, nameOrId, query).catch(unlessGone);
  }

  /** `find` for a resource's read. A refresh may take the object from a list, but never learns from one that it is gone. */
  async findStored<T>(kind: Kind<T>, state: Stored): Promise<T | undefined> {
    return (await this.#shelfOf(kind, state)?.find(state.id, this.#signal)) ?? this.find(kind, state.id);
  }

  /** What an instance has of its project's objects, if a refresh has listed those. `undefined` says nothing. */
  async heldBy<T>(kind: Kind<T>, instance: Stored): Promise<readonly T[] | undefined> {
    return this.#shelfOf(kind, instance)?.where("holder", instance.id, this.#signal);
  }

  /** Reads one object that must exist. */
  async get<T>(kind: Kind<T>, nameOrId: string, query?: Query): Promise<T> {
    return asObject(kind, await this.call({ method: "GET", path: [...kind.path, nameOrId], query }));
  }

  /** Reads every page of a collection. To conclude that it lacks something, see `lists.ts`. */
  async list<T>(kind: Kind<T>, query?: Query): Promise<T[]> {
    const pages: (readonly T[])[] = [];
    let next: string | undefined;
    do {
      if (pages.length >= MOST_PAGES) throw new Error(`The list of ${kind.noun}s has more than ${MOST_PAGES} pages.`);
      const page = await this.#page(kind, { ...query, limit: PAGE_SIZE, page_token: next });
      pages.push(page.items);
      next = page.next;
    } while (next);
    return pages.flat();
  }

  /** Sends one POST. An object with a name is made with `createNamed`, which survives a lost reply. */
  async create<T>(kind: Kind<T>, body: object, query?: Query): Promise<T> {
    return asObject(kind, await this.call({ method: "POST", path: kind.path, query, body }));
  }

  async update<T>(kind: Kind<T>, id: string, body: object): Promise<void> {
    await this.call({ method: "PUT", path: [...kind.path, id], body });
  }

  /** That the object is already gone is success. */
  async remove<T>(kind: Kind<T>, id: string, query?: Query): Promise<void> {
    const send = (): Promise<unknown> => this.call({ method: "DELETE", path: [...kind.path, id], query });
    await this.whileBusy(send, ({ reason }) => /concurrent modification/i.test(reason)).catch(unlessGone);
  }

  /** Any other call. Resolves to the parsed reply, or `undefined` for an empty one. A refusal is an `ApiError`. */
  call<T = undefined>(call: Call): Promise<T> {
    if (call.method !== "GET")
      return this.#write(call, call.method === "POST" && !call.repeatable ? "once" : "idempotent");
    if (!this.#sharesReads) return this.#send(call, "none");
    const read = (signal: AbortSignal): Promise<T> => this.#under(signal).call(call);
    return this.#connection.commons.answer(this.#urlOf(call).href, read).get(this.#signal);
  }

  /**
   * A write that the rack would refuse, or that would do harm, the second time. If its reply is lost, it is sent again
   * only when `isDone` sees no effect.
   */
  async change(call: Call, isDone: (rack: Rack) => Promise<boolean>): Promise<void> {
    await this.once(
      () => this.#write(call, "once").then(() => true),
      async (looking) => (await isDone(looking)) || undefined,
    );
  }

  /** See `Transport.once`. `look` is given a client that works on after Ctrl-C. */
  once<T>(send: () => Promise<T>, look: (rack: Rack) => Promise<T | undefined>, clue?: string): Promise<T> {
    return this.#connection.transport.once({ send, look: (signal) => look(this.#under(signal)), clue }, this.#signal);
  }

  /** For a question that only improves a message: `undefined` if the rack refuses it, or is slow to answer. */
  ifAnswered<T>(ask: (rack: Rack) => Promise<T>): Promise<T | undefined> {
    const patience = new AbortController();
    const giveUp = (): void => patience.abort();
    const timer = setTimeout(giveUp, this.#signal.aborted ? 0 : ASKING_MS);
    this.#signal.addEventListener("abort", giveUp);
    return ask(this.#under(patience.signal))
      .catch(() => undefined)
      .finally(() => {
        clearTimeout(timer);
        this.#signal.removeEventListener("abort", giveUp);
      });
  }

  /** Asks once for the whole run, so the answer may be stale: it serves warnings only. `what` names the question. */
  hint<T>(what: string, ask: (rack: Rack) => Promise<T>): Promise<T> {
    const { commons, transport } = this.#connection;
    if (!transport.switches.sharing) return ask(this);
    return commons.hint(what, (signal) => ask(this.#under(signal))).get(this.#signal);
  }

  /** Calls `probe` at once, then with growing pauses, until it returns something. `what` completes "waiting for …". */
  waitFor<T>(what: string, probe: () => Promise<T | undefined>): Promise<T> {
    return poll(what, probe, this.#signal);
  }

  /** Repeats `action` while `isBusy` accepts its refusal. When time runs out, the last refusal is thrown. */
  whileBusy<T>(action: () => Promise<T>, isBusy: (error: ApiError) => boolean, patienceMs?: number): Promise<T> {
    return repeatWhile(action, (error) => error instanceof ApiError && isBusy(error), this.#signal, patienceMs);
  }

  /** Runs `work` when no other operation of this provider works on `what`, such as "instance ID". Not re-entrant. */
  inTurn<T>(what: string, work: () => Promise<T>): Promise<T> {
    return this.#connection.locks.inTurn(what, this.#signal, work);
  }

  #under(signal: AbortSignal): Rack {
    return new Rack(this.#connection, signal);
  }

  #urlOf({ path, query }: Pick<Call, "path" | "query">): URL {
    return urlOf(`${this.#connection.host.href.replace(/\/+$/, "")}/v1`, path, query);
  }

  async #send<T>(call: Call, effect: Effect): Promise<T> {
    const { transport, token } = this.#connection;
    const request = {
      method: call.method,
      effect,
      url: this.#urlOf(call),
      headers: { authorization: `Bearer ${token}`, "api-version": API_VERSION },
      json: call.body,
      signal: this.#signal,
    };
    return bodyOf(request, await transport.send(request)) as T;
  }

  async #write<T>(call: Call, effect: Effect): Promise<T> {
    const { commons } = this.#connection;
    commons.invalidate();
    try {
      return await this.#send<T>(call, effect);
    } catch (error) {
      if (error instanceof ApiError && error.status === 507) {
        const utilization = await utilizationOf(this);
        if (utilization) error.message += `\n${describeUse(utilization)}`;
      }
      throw error;
    } finally {
      // What was read meanwhile may show the time before the write.
      commons.invalidate();
    }
  }

  async #page<T>({ noun, path }: Kind<T>, query: Query): Promise<Page<T>> {
    const page = await this.call<unknown>({ method: "GET", path, query });
    if (!isRecord(page) || !Array.isArray(page.items)) throw new Error(`The reply holds no list of ${noun}s.`);
    return { items: page.items, next: typeof page.next_page === "string" ? page.next_page : undefined };
  }

  #shelfOf<T>(kind: Kind<T>, state: Stored): Shelf<T> | undefined {
    if (!this.#sharesReads || !kind.listed) return undefined;
    const { by, holderOf } = kind.listed;
    const parent = by && state[PARENT_FIELDS[by]]?.toLowerCase();
    if (by && !parent) return undefined;
    const query: Query = by ? { [by]: parent } : {};
    return this.#connection.commons.shelf<T>(this.#urlOf({ path: kind.path, query }).href, {
      page: (limit, page_token, signal) => this.#under(signal).#page(kind, { ...query, limit, page_token }),
      valueOf: (object, field) => (field === "holder" ? holderOf?.(object) : (object as Stored).id),
    });
  }
}

function asObject<T>({ noun }: Kind<T>, body: unknown): T {
  if (!isRecord(body) || Object.keys(body).length === 0) throw new Error(`The reply holds no ${noun}. Check the host.`);
  return body as T;
}
