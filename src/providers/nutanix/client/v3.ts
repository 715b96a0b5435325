import { isRecord } from "../../../http/message.ts";
import { unlessGone } from "./errors.ts";
import type { Call, Session } from "./session.ts";
import { awaitTask, type Task, whileStale } from "./tasks.ts";

const PAGE_SIZE = 250;
const MOST_PAGES = 10_000;

export interface Metadata {
  readonly uuid?: string;
  readonly spec_version?: number;
  readonly entity_version?: string;
  readonly categories?: Readonly<Record<string, string>>;
  readonly categories_mapping?: Readonly<Record<string, readonly string[]>>;
  readonly [field: string]: unknown;
}

/** What every v3 object looks like. `spec` is what was asked for, and `status` what there is. */
export interface Intent<Spec = object, Status = object> {
  readonly api_version?: string;
  readonly metadata?: Metadata;
  readonly spec?: Spec;
  readonly status?: Status;
}

/** A collection of v3 objects. */
export interface V3Kind<T extends Intent> {
  /** What messages call one object. Under the same noun as in v4, both generations' writes take turns. */
  readonly noun: string;
  /** Its `metadata.kind`: "vm". */
  readonly kind: string;
  /** Its path segment: "vms". */
  readonly path: string;
  /** Never set: it ties the kind to its object's type. */
  readonly object?: T;
}

export type Edit = Pick<Intent, "metadata" | "spec">;

/** The v3 API, for the length of one operation. Every write waits for its task. */
export class V3 {
  readonly #session: Session;
  readonly #signal: AbortSignal;

  constructor(session: Session, signal: AbortSignal) {
    this.#session = session;
    this.#signal = signal;
  }

  /** `undefined` means that Prism itself said there is no such object. */
  find<T extends Intent>(kind: V3Kind<T>, id: string): Promise<T | undefined> {
    return this.get(kind, id).catch(unlessGone);
  }

  async get<T extends Intent>(kind: V3Kind<T>, id: string): Promise<T> {
    const body = await this.call({ method: "GET", path: [kind.path, id], effect: "none" });
    if (!isRecord(body) || !isRecord(body.metadata)) throw new Error(`The reply holds no ${kind.noun}.`);
    return body as T;
  }

  /**
   * Reads every page. `options` go in the request's body: `filter`, `sort_attribute` and the like. `below` names the
   * object whose parts are listed.
   */
  async list<T extends Intent>(kind: V3Kind<T>, options: object = {}, below: readonly string[] = []): Promise<T[]> {
    const all: T[] = [];
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const body = { ...options, kind: kind.kind, offset: all.length, length: PAGE_SIZE };
      const page = await this.call({ method: "POST", path: [kind.path, ...below, "list"], body, effect: "none" });
      if (!isRecord(page) || !isRecord(page.metadata)) throw new Error(`The reply holds no list of ${kind.noun}s.`);
      const items = Array.isArray(page.entities) ? page.entities : [];
      all.push(...items);
      const total = page.metadata.total_matches;
      // The vendor's document gives lists of categories no total.
      if (items.length === 0 || (typeof total === "number" ? all.length >= total : items.length < PAGE_SIZE))
        return all;
    }
    throw new Error(`The list of ${kind.noun}s has more than ${MOST_PAGES} pages.`);
  }

  /** Calls `saveId` before the task is waited for. */
  async create<T extends Intent>(
    kind: V3Kind<T>,
    { metadata, spec }: Edit,
    saveId: (id: string) => void,
  ): Promise<string> {
    const body = { metadata: { ...metadata, kind: kind.kind }, spec };
    const reply = await this.call<Intent | undefined>({ method: "POST", path: [kind.path], body, effect: "once" });
    const id = reply?.metadata?.uuid;
    if (!id) throw new Error(`Prism did not name the new ${kind.noun}. It may exist: look for it, and import it.`);
    saveId(id);
    await this.#finish(reply);
    return id;
  }

  /**
   * PUTs the object as it is now, with the parts that `edit` returns. Nothing is sent for `undefined`. Writes to one
   * object take turns, and one that loses a race with another program starts again from the read.
   */
  update<T extends Intent>(kind: V3Kind<T>, id: string, edit: (object: T) => Edit | undefined): Promise<void> {
    return this.#inTurn(kind, id, async () => {
      const object = await this.get(kind, id);
      const edited = edit(object);
      if (!edited) return;
      const body = { api_version: object.api_version, metadata: object.metadata, spec: object.spec, ...edited };
      await this.#finish(await this.call({ method: "PUT", path: [kind.path, id], body, effect: "idempotent" }));
    });
  }

  /** That the object is already gone is success. */
  remove<T extends Intent>(kind: V3Kind<T>, id: string): Promise<void> {
    const call = { method: "DELETE", path: [kind.path, id], effect: "idempotent" } as const;
    return this.#inTurn(kind, id, async () => this.#finish(await this.call(call).catch(unlessGone)));
  }

  /** Any other call. Its path starts below `/api/nutanix/v3`. */
  async call<T = unknown>(call: Call, signal: AbortSignal = this.#signal): Promise<T> {
    return (await this.#session.send({ ...call, path: ["nutanix", "v3", ...call.path] }, signal)).body as T;
  }

  #inTurn({ noun }: V3Kind<Intent>, id: string, attempt: () => Promise<void>): Promise<void> {
    return this.#session.locks.inTurn(`${noun} ${id}`, this.#signal, () => whileStale(attempt, this.#signal));
  }

  async #finish(reply: unknown): Promise<void> {
    const context = isRecord(reply) && isRecord(reply.status) ? reply.status.execution_context : undefined;
    const id = isRecord(context) ? context.task_uuid : undefined;
    if (typeof id !== "string") return;
    const read = async (signal: AbortSignal): Promise<Task> =>
      toTask(await this.call<WireTask>({ method: "GET", path: ["tasks", id], effect: "none" }, signal));
    await awaitTask(id, read, { signal: this.#signal, minutes: this.#session.taskMinutes });
  }
}

interface WireTask {
  readonly status?: string;
  readonly error_code?: string;
  readonly error_detail?: string;
}

function toTask({ status = "", error_code, error_detail }: WireTask = {}): Task {
  const messages = error_detail ? [{ codes: error_code ? [error_code] : [], text: error_detail }] : [];
  return { status, messages, entities: [] };
}
