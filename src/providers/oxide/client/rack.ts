import type { Locks } from "../../../http/locks.ts";
import { type Effect, isRecord } from "../../../http/message.ts";
import { type Query, urlOf } from "../../../http/paths.ts";
import type { Shared } from "../../../http/shared.ts";
import type { Transport } from "../../../http/transport.ts";
import { poll, repeatWhile } from "../../../http/wait.ts";
import { ApiError, bodyOf, unlessGone } from "./api-error.ts";

/** Rack release 20. Without this header the server would answer in its newest version. */
export const API_VERSION: string = "2026060800.0.0";

const PAGE_SIZE = 1000;
const MOST_PAGES = 10_000;
const TIDYING_MS = 60_000;

/** A collection of API objects. `T` is one object as the rack returns it. */
export interface Kind<T> {
  /** What messages call one object: "VPC subnet". */
  readonly noun: string;
  /** The collection's path segments below `/v1`. */
  readonly path: readonly string[];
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

/** What all of a provider's operations share. */
export interface Connection {
  readonly transport: Transport;
  readonly host: URL;
  readonly token: string;
  readonly locks: Locks;
  readonly silo: Shared<string>;
}

/** A silo of a rack, for the length of one operation. Resources use nothing else. */
export class Rack {
  readonly #connection: Connection;
  readonly #signal: AbortSignal;

  constructor(connection: Connection, signal: AbortSignal) {
    this.#connection = connection;
    this.#signal = signal;
  }

  /** For undoing a step: after Ctrl-C or a timeout, a client that works for a little longer. Otherwise this one. */
  tidying(): Rack {
    return this.#signal.aborted ? new Rack(this.#connection, AbortSignal.timeout(TIDYING_MS)) : this;
  }

  /** The silo that the token belongs to. */
  siloId(): Promise<string> {
    return this.#connection.silo.get(this.#signal);
  }

  /** Reads one object, by its id alone or by its name with its parents in `query`. `undefined` means that there is none. */
  find<T>(kind: Kind<T>, nameOrId: string, query?: Query): Promise<T | undefined> {
    return this.get(kind, nameOrId, query).catch(unlessGone);
  }

  /** Reads one object that must exist. */
  async get<T>(kind: Kind<T>, nameOrId: string, query?: Query): Promise<T> {
    return asObject(kind, await this.call({ method: "GET", path: [...kind.path, nameOrId], query }));
  }

  /** Reads every page of a collection. */
  async list<T>(kind: Kind<T>, query?: Query): Promise<T[]> {
    const pages: T[][] = [];
    let page_token: string | undefined;
    do {
      if (pages.length >= MOST_PAGES) throw new Error(`The list of ${kind.noun}s has more than ${MOST_PAGES} pages.`);
      const page = await this.call<unknown>({
        method: "GET",
        path: kind.path,
        query: { ...query, limit: PAGE_SIZE, page_token },
      });
      if (!isRecord(page) || !Array.isArray(page.items)) throw new Error(`The reply holds no list of ${kind.noun}s.`);
      pages.push(page.items);
      page_token = typeof page.next_page === "string" ? page.next_page : undefined;
    } while (page_token);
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
  async call<T = undefined>({ method, path, query, body, repeatable }: Call): Promise<T> {
    const { transport, host, token } = this.#connection;
    const effect: Effect = method === "GET" ? "none" : method === "POST" && !repeatable ? "once" : "idempotent";
    const request = {
      method,
      effect,
      url: urlOf(`${host.href.replace(/\/+$/, "")}/v1`, path, query),
      headers: { authorization: `Bearer ${token}`, "api-version": API_VERSION },
      json: body,
      signal: this.#signal,
    };
    return bodyOf(request, await transport.send(request)) as T;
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
}

function asObject<T>({ noun }: Kind<T>, body: unknown): T {
  if (!isRecord(body)) throw new Error(`The reply holds no ${noun}. Check the host.`);
  return body as T;
}
