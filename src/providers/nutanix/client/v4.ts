import { randomUUID } from "node:crypto";
import { collision } from "../../../http/advice.ts";
import { isRecord } from "../../../http/message.ts";
import type { Query } from "../../../http/paths.ts";
import { lossOf, Unclaimed } from "../../../http/recover.ts";
import { lingering, repeatWhile } from "../../../http/wait.ts";
import { InDoubt, PrismError, toMessages, unlessDenied, unlessGone, unnamed } from "./errors.ts";
import type { Answer, Call, Session } from "./session.ts";
import { awaitTask, LINGER_MS, type Observer, type Task, whileStale } from "./tasks.ts";
import type { Namespace, Versions } from "./versions.ts";

const PAGE_SIZE = 100;
const MOST_PAGES = 10_000;
/** How long a repeat goes on chasing an ETag that keeps changing. */
const CHASE_MS = 30_000;

/** A collection of v4 objects. `T` is one object as Prism returns it. */
export interface Kind<T> {
  /** What messages call one object: "VM". */
  readonly noun: string;
  readonly namespace: Namespace;
  /** The collection's path segments below the version: `["ahv", "config", "vms"]`. */
  readonly path: readonly string[];
  /** How tasks refer to it: `vmm:ahv:config:vm`. Without it, a create is expected to answer with the object. */
  readonly rel?: string;
  /** For a kind without tasks: the fields that no two objects share, by which a create whose reply is lost is known. */
  readonly naturalKey?: readonly string[];
  /** Set where the documents give a list's entries the type of a single read. A refresh may then be served from lists. */
  readonly listed?: boolean;
  /** For a part of another object, such as a disk: the noun and id of that one, whose turn its writes take. */
  readonly partOf?: string;
  /** Never set: it ties the kind to its object's type. */
  readonly object?: T;
}

/** With `page` or `limit`, a list is that one page. Otherwise it is every page. */
export interface Listing {
  readonly filter?: string | null;
  readonly order_by?: string | null;
  readonly select?: string | null;
  readonly expand?: string | null;
  readonly apply?: string | null;
  readonly page?: number | null;
  readonly limit?: number | null;
}

/** A request about one object. */
export interface Write {
  readonly method: "POST" | "PUT" | "DELETE";
  /** Segments below the object: `["$actions", "power-on"]`. */
  readonly below?: readonly string[];
  readonly body?: unknown;
}

/** Text as a literal in a `filter`. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** The v4 API, for the length of one operation. Every write waits for its task. */
export class V4 {
  readonly #session: Session;
  readonly #versions: Versions;
  readonly #signal: AbortSignal;
  readonly #isRefresh: boolean;

  constructor(session: Session, versions: Versions, signal: AbortSignal, isRefresh = false) {
    this.#session = session;
    this.#versions = versions;
    this.#signal = signal;
    this.#isRefresh = isRefresh;
  }

  /** The version in use, such as "v4.0". */
  version(namespace: Namespace): Promise<string> {
    return this.#versions.of(namespace, this.#signal);
  }

  /** `undefined` means that Prism itself said there is no such object. */
  find<T>(kind: Kind<T>, id: string, query?: Query): Promise<T | undefined> {
    return this.get(kind, id, query).catch(unlessGone);
  }

  async get<T>(kind: Kind<T>, id: string, query?: Query): Promise<T> {
    const listed = kind.listed && !query && this.#isSharing ? await this.#fromShelf(kind, id) : undefined;
    return listed ?? objectIn(kind, await this.#share(kind.namespace, [...kind.path, id], query));
  }

  async list<T>(kind: Kind<T>, listing: Listing = {}): Promise<T[]> {
    const { filter, order_by, select, expand, apply, page, limit } = listing;
    const options = { $filter: filter, $orderby: order_by, $select: select, $expand: expand, $apply: apply };
    const query = Object.fromEntries(Object.entries(options).filter(([, value]) => value));
    const readPage = async (paging: Query) =>
      pageIn(kind, await this.#share(kind.namespace, kind.path, { ...query, ...paging }));
    if (typeof page === "number" || limit) return (await readPage({ $page: page, $limit: limit || null })).items;

    const all: T[] = [];
    for (let $page = 0; $page < MOST_PAGES; $page++) {
      const { items, total } = await readPage({ $page, $limit: PAGE_SIZE });
      all.push(...items);
      if (total === undefined ? items.length < PAGE_SIZE : all.length >= total) return all;
      if (items.length === 0) throw new Error(`The list of ${kind.noun}s ends after ${all.length} of ${total}.`);
    }
    throw new Error(`The list of ${kind.noun}s has more than ${MOST_PAGES} pages.`);
  }

  /** Calls `saveId` as soon as Prism names the new object, which may be before its task fails. */
  async create<T>(kind: Kind<T>, body: object, saveId: (id: string) => void = () => {}): Promise<string> {
    if (!kind.rel) {
      const made = await this.#createWithoutTask(kind, body);
      saveId(made);
      return made;
    }

    let id: string | undefined;
    const observe: Observer = ({ entities }) => {
      id ??= entities.find(({ rel }) => rel === kind.rel)?.id;
      if (id) saveId(id);
      return id !== undefined;
    };
    const call = await this.#callFor(kind.namespace, kind.path, { method: "POST", body });
    const answer = await this.#submit(call).catch(async (error: Error) => {
      throw error instanceof InDoubt ? await this.#unnamed(kind, body, error.message) : error;
    });
    await this.#finish(answer, observe).catch(async (error: Error) => {
      throw id || error instanceof PrismError ? error : await this.#unnamed(kind, body, error.message);
    });
    if (!id) throw await this.#unnamed(kind, body, `Prism did not name the new ${kind.noun}.`);
    return id;
  }

  /** PUTs what `edit` makes of the object as it is now, so unknown fields survive. Nothing is sent for `undefined`. */
  async update<T>(kind: Kind<T>, id: string, edit: (object: T) => object | undefined): Promise<void> {
    await this.change(kind, id, (object) => {
      const body = edit(object);
      return body && { method: "PUT", body };
    });
  }

  /** Runs an action, such as "power-on". Most take no body, not even an empty one. */
  async act<T>(kind: Kind<T>, id: string, action: string, body?: object): Promise<void> {
    await this.change(kind, id, () => ({ method: "POST", below: ["$actions", action], body }));
  }

  /** That the object is already gone is success. */
  async remove<T>(kind: Kind<T>, id: string): Promise<void> {
    await this.change(kind, id, () => ({ method: "DELETE" })).catch(async (error: unknown) => {
      // Another's delete may have overtaken this one's task.
      const isTask = error instanceof PrismError && error.status === undefined;
      if (!isTask || (await this.find(kind, id))) unlessGone(error);
    });
  }

  /**
   * Reads the object, sends what `plan` asks for under the object's ETag, and waits for the task. Writes to one
   * object take turns, and one that loses a race with another program starts again from the read.
   */
  async change<T>(
    kind: Kind<T>,
    id: string,
    plan: (object: T) => Write | undefined,
    observe?: Observer,
  ): Promise<void> {
    const path = [...kind.path, id];
    const read = (signal?: AbortSignal): Promise<Answer> => this.#read(kind.namespace, path, undefined, signal);
    const attempt = async (): Promise<void> => {
      const answer = await read();
      const write = plan(objectIn(kind, answer));
      if (!write) return;
      const call = await this.#callFor(kind.namespace, path, write, answer.etag);
      // A PUT's body is made from what was read, so it must not go out under a later ETag. It can be planned twice.
      await this.#finish(await this.#submit(call, write.method === "PUT" ? undefined : read), observe);
    };
    const key = kind.partOf ?? `${kind.noun} ${id}`;
    await this.#session.locks.inTurn(key, this.#signal, () => whileStale(attempt, this.#signal));
  }

  get #isSharing(): boolean {
    return this.#isRefresh && this.#session.reads.servesRefreshes;
  }

  #fromShelf<T>(kind: Kind<T>, id: string): Promise<T | undefined> {
    const shelf = this.#session.reads.shelf<T>([kind.namespace, ...kind.path].join("/"), {
      page: async (_, next = "0", signal) => {
        const paging = { $page: next, $limit: PAGE_SIZE };
        const { items, total } = pageIn(kind, await this.#read(kind.namespace, kind.path, paging, signal));
        const following = Number(next) + 1;
        const isLast = items.length < PAGE_SIZE || following * PAGE_SIZE === total;
        return { items, next: isLast ? undefined : String(following) };
      },
      valueOf: idOf,
    });
    return shelf.find(id, this.#signal);
  }

  #share(namespace: Namespace, below: readonly string[], query?: Query): Promise<Answer> {
    const read = (signal: AbortSignal): Promise<Answer> => this.#read(namespace, below, query, signal);
    const key = JSON.stringify([namespace, below, query]);
    return this.#isSharing ? this.#session.reads.refresh(key, read, this.#signal) : read(this.#signal);
  }

  async #read(namespace: Namespace, below: readonly string[], query?: Query, signal = this.#signal): Promise<Answer> {
    const path = [namespace, await this.#versions.of(namespace, signal), ...below];
    return this.#session.send({ method: "GET", path, query, effect: "none" }, signal);
  }

  async #callFor(namespace: Namespace, object: readonly string[], write: Write, etag?: string): Promise<Call> {
    const { method, below = [], body } = write;
    const path = [namespace, await this.version(namespace), ...object, ...below];
    return { method, path, body, headers: { "ntnx-request-id": randomUUID(), "if-match": etag }, effect: "once" };
  }

  /**
   * Prism knows a repeat by its request id, and answers with the same task. So asking again is how a lost reply is
   * looked for, even after a stop. The ETag may have been outdated by the lost request itself: given `reread`, the
   * repeat takes the new one and keeps its id, where a fresh attempt would add a device twice.
   */
  async #submit(call: Call, reread?: (signal: AbortSignal) => Promise<Answer>): Promise<Answer> {
    try {
      return await this.#session.send(call, this.#signal);
    } catch (error) {
      if (!lossOf(error)) throw error;
    }

    const signal = lingering(this.#signal, LINGER_MS);
    const isChased = (error: unknown): boolean => Boolean(reread) && error instanceof PrismError && error.isStale;
    let repeats = 0;
    const repeat = async (): Promise<Answer> => {
      const latest = repeats++ > 0 && { "if-match": (await reread?.(signal))?.etag };
      return this.#session.send({ ...call, effect: "idempotent", headers: { ...call.headers, ...latest } }, signal);
    };
    return repeatWhile(repeat, isChased, signal, CHASE_MS).catch((error: Error) => {
      throw error instanceof PrismError && error.isVerdict && !isChased(error) ? error : new InDoubt(error);
    });
  }

  /** Without a task, the request id promises nothing. An object is ours if its key was free and it is as we asked. */
  #createWithoutTask<T>(kind: Kind<T>, body: object): Promise<string> {
    const { noun, naturalKey = [] } = kind;
    const label = `${noun} ${naturalKey.map((field) => JSON.stringify(fieldOf(body, field))).join(": ")}`;
    return this.#session.locks.inTurn(label, this.#signal, async () => {
      const before = await this.#alike(kind, body, naturalKey, this.#signal).catch(unlessDenied);
      if (before?.[0]) throw collision(`The ${label}`, idOf(before[0]));

      const send = async (): Promise<string> => {
        const call = await this.#callFor(kind.namespace, kind.path, { method: "POST", body });
        const id = idOf(objectIn(kind, await this.#session.send(call, this.#signal)));
        if (!id) throw await this.#unnamed(kind, body, `Prism did not name the new ${noun}.`);
        return id;
      };
      const look = async (signal: AbortSignal): Promise<string | undefined> => {
        const [found] = await this.#alike(kind, body, naturalKey, signal);
        if (!found) return undefined;
        const isAsAsked = (fieldOf(found, "description") || "") === (fieldOf(body, "description") || "");
        if (before && isAsAsked) return idOf(found);
        throw new Unclaimed(noun, [idOf(found)]);
      };
      return this.#session.once({ send, look, clue: `It would be the ${label}.` }, this.#signal);
    });
  }

  /** The objects that have the same text as `body` in these fields. */
  async #alike<T>(kind: Kind<T>, body: object, fields: readonly string[], signal: AbortSignal): Promise<T[]> {
    if (fields.length === 0 || fields.some((field) => typeof fieldOf(body, field) !== "string")) return [];
    const filter = fields.map((field) => `${field} eq ${quoted(String(fieldOf(body, field)))}`).join(" and ");
    const found = await new V4(this.#session, this.#versions, signal).list(kind, { filter });
    return found.filter((each) => fields.every((field) => fieldOf(each, field) === fieldOf(body, field)));
  }

  /** The error for a create that may have made an object whose id was never learnt. */
  async #unnamed<T>(kind: Kind<T>, body: object, cause: string): Promise<Error> {
    const signal = AbortSignal.timeout(LINGER_MS);
    const namesakes = await this.#alike(kind, body, kind.naturalKey ?? ["name"], signal).catch(() => []);
    return unnamed(kind.noun, cause, namesakes.map(idOf));
  }

  /** Waits for the task that a write answered with, if it did. */
  async #finish({ body }: Answer, observe?: Observer): Promise<void> {
    const data = isRecord(body) && isRecord(body.data) ? body.data : {};
    const id = String(data.extId);
    // Only a task's id has a prefix.
    if (!String(data.$objectType).endsWith(".TaskReference") && !id.includes(":")) return;
    const read = async (signal: AbortSignal): Promise<Task> =>
      toTask(objectIn(TASKS, await this.#read("prism", [...TASKS.path, id], undefined, signal)));
    await awaitTask(id, read, { signal: this.#signal, minutes: this.#session.taskMinutes }, observe);
  }
}

interface WireTask {
  readonly status?: string;
  readonly errorMessages?: unknown;
  readonly legacyErrorMessage?: string;
  readonly entitiesAffected?: readonly { readonly rel?: string; readonly extId?: string }[];
}

const TASKS: Kind<WireTask> = { noun: "task", namespace: "prism", path: ["config", "tasks"] };

function toTask({ status = "", errorMessages, legacyErrorMessage, entitiesAffected = [] }: WireTask): Task {
  const legacy = legacyErrorMessage ? [{ codes: [], text: legacyErrorMessage }] : [];
  const entities = entitiesAffected.map(({ rel, extId }) => ({ rel, id: extId }));
  return { status, entities, messages: [...toMessages(errorMessages), ...legacy] };
}

function fieldOf(object: unknown, field: string): unknown {
  return isRecord(object) ? object[field] : undefined;
}

function idOf(object: unknown): string {
  return String(fieldOf(object, "extId") ?? "");
}

function objectIn<T>({ noun }: Kind<T>, { body }: Answer): T {
  if (!isRecord(body) || !isRecord(body.data)) throw new Error(`The reply holds no ${noun}. Check endpoint and port.`);
  return body.data as T;
}

/** An empty page has no `data`. */
function pageIn<T>({ noun }: Kind<T>, { body }: Answer): { items: T[]; total?: number } {
  const { data = [], metadata } = isRecord(body) && (body.data || body.metadata) ? body : { data: null, metadata: {} };
  if (!Array.isArray(data)) throw new Error(`The reply holds no list of ${noun}s. Check endpoint and port.`);
  const total = isRecord(metadata) ? metadata.totalAvailableResults : undefined;
  return { items: data, total: typeof total === "number" ? total : undefined };
}
