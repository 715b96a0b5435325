import { randomUUID } from "node:crypto";
import { isRecord } from "../../../http/message.ts";
import type { Query } from "../../../http/paths.ts";
import { toMessages, unlessGone } from "./errors.ts";
import type { Answer, Session } from "./session.ts";
import { awaitTask, type Task, whileStale } from "./tasks.ts";
import type { Namespace, Versions } from "./versions.ts";

const PAGE_SIZE = 100;
const MOST_PAGES = 10_000;

/** A collection of v4 objects. `T` is one object as Prism returns it. */
export interface Kind<T> {
  /** What messages call one object: "VM". */
  readonly noun: string;
  readonly namespace: Namespace;
  /** The collection's path segments below the version: `["ahv", "config", "vms"]`. */
  readonly path: readonly string[];
  /** How tasks refer to it: `vmm:ahv:config:vm`. Without it, a create is expected to answer with the object. */
  readonly rel?: string;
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

  constructor(session: Session, versions: Versions, signal: AbortSignal) {
    this.#session = session;
    this.#versions = versions;
    this.#signal = signal;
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
    return objectIn(kind, await this.#read(kind.namespace, [...kind.path, id], query));
  }

  async list<T>(kind: Kind<T>, listing: Listing = {}): Promise<T[]> {
    const { filter, order_by, select, expand, apply, page, limit } = listing;
    const options = { $filter: filter, $orderby: order_by, $select: select, $expand: expand, $apply: apply };
    const query = Object.fromEntries(Object.entries(options).filter(([, value]) => value));
    const readPage = async (paging: Query) =>
      pageIn(kind, await this.#read(kind.namespace, kind.path, { ...query, ...paging }));
    if (typeof page === "number" || limit) return (await readPage({ $page: page, $limit: limit || null })).items;

    const all: T[] = [];
    for (let $page = 0; $page < MOST_PAGES; $page++) {
      const { items, total } = await readPage({ $page, $limit: PAGE_SIZE });
      all.push(...items);
      if (items.length === 0 || (total === undefined ? items.length < PAGE_SIZE : all.length >= total)) return all;
    }
    throw new Error(`The list of ${kind.noun}s has more than ${MOST_PAGES} pages.`);
  }

  /** Calls `saveId` as soon as Prism names the new object, which may be before its task fails. */
  async create<T>(kind: Kind<T>, body: object, saveId: (id: string) => void = () => {}): Promise<string> {
    const answer = await this.#write(kind.namespace, kind.path, { method: "POST", body }, undefined, !kind.rel);
    let id = kind.rel ? undefined : (objectIn(kind, answer) as { extId?: string }).extId;
    if (id) saveId(id);
    await this.#finish(answer, ({ entities }) => {
      id ??= entities.find(({ rel }) => rel === kind.rel)?.id;
      if (id) saveId(id);
    });
    if (!id) throw new Error(`Prism did not name the new ${kind.noun}. It may exist: look for it, and import it.`);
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
    await this.change(kind, id, () => ({ method: "DELETE" })).catch(unlessGone);
  }

  /**
   * Reads the object, sends what `plan` asks for under the object's ETag, and waits for the task. Writes to one
   * object take turns, and one that loses a race with another program starts again from the read.
   */
  change<T>(kind: Kind<T>, id: string, plan: (object: T) => Write | undefined): Promise<Task | undefined> {
    const path = [...kind.path, id];
    const attempt = async (): Promise<Task | undefined> => {
      const answer = await this.#read(kind.namespace, path);
      const write = plan(objectIn(kind, answer));
      return write && this.#finish(await this.#write(kind.namespace, path, write, answer.etag));
    };
    const key = kind.partOf ?? `${kind.noun} ${id}`;
    return this.#session.locks.inTurn(key, this.#signal, () => whileStale(attempt, this.#signal));
  }

  async #read(namespace: Namespace, below: readonly string[], query?: Query, signal = this.#signal): Promise<Answer> {
    const path = [namespace, await this.#versions.of(namespace, signal), ...below];
    return this.#session.send({ method: "GET", path, query, effect: "none" }, signal);
  }

  /** Prism knows a resent request by its id, and answers with the same task. Without a task there is no such promise. */
  async #write(
    namespace: Namespace,
    object: readonly string[],
    { method, below = [], body }: Write,
    etag?: string,
    isOnce = false,
  ): Promise<Answer> {
    const path = [namespace, await this.version(namespace), ...object, ...below];
    const headers = { "ntnx-request-id": randomUUID(), "if-match": etag };
    return this.#session.send({ method, path, body, headers, effect: isOnce ? "once" : "idempotent" }, this.#signal);
  }

  /** Waits for the task that a write answered with, if it did. */
  async #finish({ body }: Answer, observe?: (task: Task) => void): Promise<Task | undefined> {
    const data = isRecord(body) && isRecord(body.data) ? body.data : {};
    const id = String(data.extId);
    // Only a task's id has a prefix.
    if (!String(data.$objectType).endsWith(".TaskReference") && !id.includes(":")) return undefined;
    const read = async (signal: AbortSignal): Promise<Task> =>
      toTask(objectIn(TASKS, await this.#read("prism", [...TASKS.path, id], undefined, signal)));
    return awaitTask(id, read, { signal: this.#signal, minutes: this.#session.taskMinutes }, observe);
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
