import { isRecord } from "../../../http/message.ts";
import { lossOf } from "../../../http/recover.ts";
import { DEFAULT_RETRIES } from "../../../http/retry.ts";
import { poll } from "../../../http/wait.ts";
import { PrismError, unlessDenied, unlessGone, unnamed } from "./errors.ts";
import type { Call, Session } from "./session.ts";
import { awaitTask, LINGER_MS, type Task, whileStale } from "./tasks.ts";

const PAGE_SIZE = 250;
const MOST_PAGES = 10_000;
const RESERVATION_MINUTES = 24 * 60;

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
  readonly #isRefresh: boolean;

  constructor(session: Session, signal: AbortSignal, isRefresh = false) {
    this.#session = session;
    this.#signal = signal;
    this.#isRefresh = isRefresh;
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
      if (all.length === 0 && Number(total) > 0) throw new Error(`The list of ${kind.noun}s has none of its ${total}.`);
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
    const uuid = await this.#reserveId();
    const body = { metadata: { ...metadata, kind: kind.kind, uuid }, spec };
    const call = { method: "POST", path: [kind.path], body } as const;
    let isLost = false;
    const look = (v3: V3, id: string): Promise<T | undefined> => {
      isLost = true;
      return v3.find(kind, id);
    };
    const sent = uuid
      ? this.once(call, (v3) => look(v3, uuid)).catch((error: unknown) => {
          // Whatever comes to have this id is ours. If nothing does, the next refresh drops it.
          if (isLost) saveId(uuid);
          throw error;
        })
      : this.call<T | undefined>({ ...call, effect: "once" }).catch(async (error: Error) => {
          throw lossOf(error) ? await this.#unnamed(kind, spec, error.message) : error;
        });
    const reply = await sent;
    const id = reply?.metadata?.uuid ?? uuid;
    if (!id) throw await this.#unnamed(kind, spec, `Prism did not name the new ${kind.noun}.`);
    saveId(id);
    await this.#finish(reply);
    if (isLost) await this.settled(kind, id);
    return id;
  }

  /**
   * PUTs the object as it is now, with the parts that `edit` returns. Nothing is sent for `undefined`. Writes to one
   * object take turns, and one that loses a race with another program starts again from the read. So does one whose
   * reply is lost while the object changes: `edit` is then also given what was sent, which may have taken effect.
   */
  update<T extends Intent>(
    kind: V3Kind<T>,
    id: string,
    edit: (object: T, lost?: Edit) => Edit | undefined,
  ): Promise<void> {
    let lost: Edit | undefined;
    let losses = 0;
    const attempt = async (): Promise<void> => {
      const object = await (lost ? this.settled(kind, id) : this.get(kind, id));
      const edited = edit(object, lost);
      if (!edited) return;
      const body = { api_version: object.api_version, metadata: object.metadata, spec: object.spec, ...edited };
      const reply = await this.once({ method: "PUT", path: [kind.path, id], body }, async (v3) => {
        lost = edited;
        const now = await v3.get(kind, id);
        return isPending(now) || now.metadata?.spec_version !== object.metadata?.spec_version ? OVERTAKEN : undefined;
      });
      if (reply !== OVERTAKEN) return this.#finish(reply);
      if (++losses > DEFAULT_RETRIES)
        throw new Error(`The replies to ${losses} updates of ${kind.noun} ${id} were lost.`);
      return attempt();
    };
    return this.#inTurn(kind, id, attempt);
  }

  /** That the object is already gone is success. */
  remove<T extends Intent>(kind: V3Kind<T>, id: string): Promise<void> {
    const call = { method: "DELETE", path: [kind.path, id], effect: "idempotent" } as const;
    return this.#inTurn(kind, id, async () => {
      const reply = await this.call(call).catch(unlessGone);
      await this.#finish(reply).catch(async (error: unknown) => {
        // A repeat's task fails if the first one's has done the work.
        if (!(error instanceof PrismError) || (await this.find(kind, id))) throw error;
      });
    });
  }

  /** Waits out a write for which no reply named a task. The object's own status does, and says why it failed. */
  settled<T extends Intent>(kind: V3Kind<T>, id: string): Promise<T> {
    const probe = async (): Promise<T | undefined> => {
      const object = await this.get(kind, id);
      const { state, message_list, execution_context }: Status = object.status ?? {};
      if (state === "ERROR") {
        const reason = message_list?.map(({ message }) => message).join("; ") || "no reason given";
        throw new Error(`Prism did not carry out the change to ${kind.noun} ${id}: ${reason}`);
      }
      for (const task of [execution_context?.task_uuid ?? []].flat()) await this.#awaitTask(task);
      return isPending(object) ? undefined : object;
    };
    return poll(`the change to ${kind.noun} ${id}`, probe, this.#signal);
  }

  /** Sends a write. If its reply is lost, `look` gives what stands in for it, or `undefined` to have it sent again. */
  async once<T>(call: Omit<Call, "effect">, look: (v3: V3) => Promise<T | undefined>): Promise<T | undefined> {
    const send = (): Promise<T | undefined> => this.call({ ...call, effect: "once" });
    return this.#session.once({ send, look: (signal) => look(new V3(this.#session, signal)) }, this.#signal);
  }

  /** Any other call. Its path starts below `/api/nutanix/v3`. */
  async call<T = unknown>(call: Call, signal: AbortSignal = this.#signal): Promise<T> {
    const { reads } = this.#session;
    const send = (own: AbortSignal) => this.#session.send({ ...call, path: ["nutanix", "v3", ...call.path] }, own);
    const isShared = this.#isRefresh && call.effect === "none" && reads.servesRefreshes;
    return (await (isShared ? reads.refresh(JSON.stringify(call), send, signal) : send(signal))).body as T;
  }

  /** v3 takes a client's id for a new object only if it has issued that id. A role may not allow asking for one. */
  async #reserveId(): Promise<string | undefined> {
    const body = { count: 1, valid_duration_in_minutes: RESERVATION_MINUTES };
    const call = { method: "POST", path: ["idempotence_identifiers"], body, effect: "idempotent" } as const;
    const reply = await this.call<{ uuid_list?: readonly string[] } | undefined>(call).catch(unlessDenied);
    return reply?.uuid_list?.[0];
  }

  /** The error for a create without a reserved id. Lists lack what is still being made, so it cannot be repeated. */
  async #unnamed(kind: V3Kind<Intent>, spec: object | undefined, cause: string): Promise<Error> {
    const nameIn = (part: unknown): unknown => (isRecord(part) ? part.name : undefined);
    const all = await new V3(this.#session, AbortSignal.timeout(LINGER_MS)).list(kind).catch(() => []);
    const namesakes = all.filter((each) => nameIn(each.spec) === nameIn(spec));
    return unnamed(
      kind.noun,
      cause,
      namesakes.flatMap(({ metadata }) => metadata?.uuid ?? []),
    );
  }

  #inTurn({ noun }: V3Kind<Intent>, id: string, attempt: () => Promise<void>): Promise<void> {
    return this.#session.locks.inTurn(`${noun} ${id}`, this.#signal, () => whileStale(attempt, this.#signal));
  }

  /** Waits for the task that a write answered with, if it did. */
  async #finish(reply: unknown): Promise<void> {
    const context = isRecord(reply) && isRecord(reply.status) ? reply.status.execution_context : undefined;
    const id = isRecord(context) ? context.task_uuid : undefined;
    if (typeof id === "string") await this.#awaitTask(id);
  }

  async #awaitTask(id: string): Promise<void> {
    const read = async (signal: AbortSignal): Promise<Task> =>
      toTask(await this.call<WireTask>({ method: "GET", path: ["tasks", id], effect: "none" }, signal));
    await awaitTask(id, read, { signal: this.#signal, minutes: this.#session.taskMinutes });
  }
}

/** Stands in for the lost reply to an update, if the object has changed since it was read. */
const OVERTAKEN = Symbol("overtaken");

interface Status {
  readonly state?: string;
  readonly message_list?: readonly { readonly message?: string }[];
  readonly execution_context?: { readonly task_uuid?: string | readonly string[] };
}

function isPending({ status }: Intent): boolean {
  return (status as Status | undefined)?.state === "PENDING";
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
