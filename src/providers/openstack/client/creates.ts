import { randomUUID } from "node:crypto";
import { Batcher, type BatchWork } from "../../../http/batcher.ts";
import { lossOf, Unclaimed, type Write } from "../../../http/recover.ts";
import { lingering } from "../../../http/wait.ts";
import type { Access } from "./access.ts";
import type { Connection } from "./api.ts";
import { bodyOf, unexpectedReply } from "./api-error.ts";
import type { CreateOptions, Kind, Need } from "./cloud.ts";
import { Ledger } from "./ledger.ts";
import { Marker } from "./marker.ts";
import type { ByKey, ByMarker, Fields, NoProof } from "./proof.ts";
import { objectIn, updateOf, wrapped } from "./reads.ts";

export type Warn = (summary: string, detail: string) => void;

/** How long tidying may go on after Ctrl-C or a timeout. */
const TIDYING_MS = 10_000;
/** How long a duplicate may refuse to be deleted because it is still being built. */
const DUPLICATE_PATIENCE_MS = 120_000;

/** A create, with all that it needs to be sent and recognised. */
interface Order<T> {
  readonly kind: Kind<T>;
  readonly fields: Fields;
  readonly options: CreateOptions<T>;
  readonly ledger: Ledger;
}

/** One operation's creates. Each makes exactly one object and returns it, whatever becomes of the replies. */
export class Creates {
  readonly #access: Access;
  readonly #connection: Connection;
  readonly #leftToDo: ((access: Access, warn: Warn) => Promise<void>)[] = [];
  readonly #earlyUnmarks = new Map<string, () => Promise<unknown>>();
  readonly #unmarked = new Set<string>();

  constructor(access: Access, connection: Connection) {
    this.#access = access;
    this.#connection = connection;
  }

  async create<T>(kind: Kind<T>, fields: Fields, options: CreateOptions<T> = {}): Promise<T> {
    const order = { kind, fields, options, ledger: await this.ledgerOf(kind) };
    const proof = options.proof ?? kind.proof ?? { by: "nothing" };
    switch (proof.by) {
      case "id":
        return this.#byId(order);
      case "key":
        return this.#byKey(order, proof);
      case "marker":
        return (await this.#canMark(kind, proof)) ? this.#byMarker(order, proof) : this.#unproven(order, proof);
      case "nothing":
        return this.#unproven(order, proof);
    }
  }

  async unmarkEarly<T>(id: string, isBuilt: (object: T) => boolean): Promise<T | undefined> {
    const unmark = this.#earlyUnmarks.get(id);
    this.#earlyUnmarks.delete(id);
    const object = (await unmark?.().catch(() => undefined)) as T | undefined;
    // An update during the build may be overwritten, so `finish` then sends another.
    if (!object || !isBuilt(object)) return undefined;
    this.#unmarked.add(id);
    return object;
  }

  /** Takes markers off, and deletes what a lost request made too late to be found. It warns, and never throws. */
  async finish(warn: Warn): Promise<void> {
    if (this.#leftToDo.length === 0) return;
    const access = this.#access.under(lingering(this.#access.signal, TIDYING_MS));
    for (const step of this.#leftToDo.splice(0)) await step(access, warn);
  }

  async ledgerOf(kind: Kind<unknown>): Promise<Ledger> {
    const key = String(await this.#access.api.urlOf(kind.service, kind));
    return this.#connection.commons.ledgers.ensure(key, () => new Ledger());
  }

  #once<T>(write: Write<T>, { signal }: Access = this.#access): Promise<T> {
    return this.#connection.transport.once(write, signal);
  }

  async #byId<T>(given: Order<T>): Promise<T> {
    const id = typeof given.fields.id === "string" && given.fields.id ? given.fields.id : randomUUID();
    const order = { ...given, fields: { ...given.fields, id } };
    const proof: ByKey<T> = {
      by: "key",
      around: async (cloud) => [(await cloud.find(order.kind, id)) ?? []].flat() as T[],
      holds: () => true,
    };
    // An id that the user chose may be taken already.
    const before = id === given.fields.id ? await proof.around(this.#access.cloud, [order.fields]) : [];
    return this.#keyed(this.#access, order, proof, before);
  }

  async #byKey<T>(order: Order<T>, proof: ByKey<T>): Promise<T> {
    const { kind, fields, options } = order;
    const { api, cloud, signal, under } = this.#access;
    const isPlain = Object.keys(options).length === 0;
    const group = isPlain && this.#connection.transport.switches.sharing ? proof.bulkGroupOf?.(fields) : undefined;
    if (group === undefined) return this.#keyed(this.#access, order, proof, await proof.around(cloud, [fields]));

    const work: BatchWork<Fields, unknown> = (requests, shared) => this.#inBulk(under(shared), order, proof, requests);
    const key = `${await api.urlOf(kind.service, kind)} ${group}`;
    const bulk = this.#connection.commons.bulks.ensure(key, () => new Batcher(`other new ${kind.plural}`, work));
    return bulk.add(fields, signal) as Promise<T>;
  }

  async #inBulk<T>(
    access: Access,
    like: Order<T>,
    proof: ByKey<T>,
    requests: readonly Fields[],
  ): Promise<Promise<T>[]> {
    const before = await proof.around(access.cloud, requests);
    // A request that is bound to collide would fail the whole transaction.
    const together = requests.filter((fields) => !before.some((object) => proof.holds(object, fields)));
    const made = together.length > 1 ? postMany(access, like, together) : undefined;

    return requests.map((fields) => {
      const order = { ...like, fields };
      const place = together.indexOf(fields);
      if (!made || place < 0) return this.#keyed(access, order, proof, before);
      // A refusal does not say whose fault it is, so each is then sent by itself.
      const first = made.then(
        (objects) => objects[place] as T,
        (error: unknown) => (lossOf(error) ? Promise.reject(error) : post(access, order)),
      );
      return this.#keyed(access, order, proof, before, first);
    });
  }

  /** `first` stands for the first request, if that has been sent already. */
  #keyed<T>(access: Access, order: Order<T>, proof: ByKey<T>, before: readonly T[], first?: Promise<T>): Promise<T> {
    const { kind, fields, ledger } = order;
    const older = new Set(before.map((object) => idOf(kind, object)));
    const unsent = first ? [first] : [];
    const look = async (signal: AbortSignal): Promise<T | undefined> => {
      const found = await proof.around(access.under(signal).cloud, [fields]);
      await ledger.settled();
      const isNew = (object: T): boolean => !older.has(idOf(kind, object)) && !ledger.has(idOf(kind, object));
      const holders = found.filter((object) => proof.holds(object, fields) && isNew(object));
      const [holder] = holders;
      if (!holder) return undefined;
      if (holders.length > 1 || !(proof.isAsSent ?? hasSameLabels)(holder, fields)) throw unclaimed(order, holders);
      ledger.take(idOf(kind, holder));
      return holder;
    };
    return this.#once({ send: () => unsent.pop() ?? post(access, order), look }, access);
  }

  async #canMark(kind: Kind<unknown>, { microversion, extension }: ByMarker): Promise<boolean> {
    const { api } = this.#access;
    if (!this.#connection.transport.switches.markers) return false;
    if (microversion && !(await api.supports(kind.service, microversion))) return false;
    return !extension || api.hasExtension(extension);
  }

  async #byMarker<T>({ kind, fields, options: given, ledger }: Order<T>, proof: ByMarker): Promise<T> {
    const marker = new Marker(proof, fields);
    const needs: Need[] = proof.microversion ? [{ microversion: proof.microversion, feature: "a marker" }] : [];
    const options = { ...given, needs: [...(given.needs ?? []), ...needs] };
    const { headers } = given;
    const carriers = async ({ reads }: Access): Promise<T[]> =>
      (await reads.list(kind, { query: marker.query, needs, headers })).filter((object) => marker.isOn(object));

    const since = proof.isUpdateWhole;
    const isWhole = typeof since === "string" ? await this.#access.api.supports(kind.service, since) : since;

    let sent = 0;
    const object = await this.#once({
      send: () => {
        sent++;
        return post(this.#access, { kind, fields: marker.marked, options, ledger });
      },
      look: async (signal) => (await carriers(this.#access.under(signal)))[0],
      mayLookEarly: true,
      clue: `It has ${marker.text} in its ${proof.field}.`,
    });
    const id = idOf(kind, object);
    ledger.take(id);

    const exchange = async ({ api }: Access): Promise<T> => {
      const call = { ...updateOf(kind, id, marker.removal), needs, headers, wishes: kind.readWith };
      return objectIn(await api.send(kind.service, call), kind);
    };
    if (isWhole) this.#earlyUnmarks.set(id, () => exchange(this.#access));

    this.#leftToDo.push(async (access, warn) => {
      if (this.#unmarked.has(id)) return;
      const unmark = async (): Promise<void> =>
        isWhole
          ? this.#access.reads.keep(kind, id, await exchange(access))
          : access.cloud.update(kind, id, marker.removal, { needs, headers });
      await (given.whenChangeable?.(access.cloud, id, unmark) ?? unmark()).catch((error: Error) =>
        warn(
          `The new ${kind.noun} still has its marker`,
          `${marker.text} could not be taken out of the ${proof.field} of ${id}. Freehold ignores it, but other tools ` +
            `will show it. FREEHOLD_MARKERS=off turns markers off.\n\n${error.message}`,
        ),
      );
    });
    if (sent > 1) this.#leftToDo.push((access, warn) => removeDuplicates(access, kind, id, carriers, marker, warn));
    return object;
  }

  #unproven<T>(order: Order<T>, proof: ByMarker | NoProof<T>): Promise<T> {
    const { kind, fields, ledger } = order;
    const look = async (signal: AbortSignal): Promise<undefined> => {
      const { cloud } = this.#access.under(signal);
      const query = proof.by === "marker" && proof.filter ? proof.filter(fields) : nameFilter(kind, fields);
      const found =
        proof.by === "nothing" && proof.candidates
          ? await proof.candidates(cloud, fields)
          : (await cloud.list(kind, { query, headers: order.options.headers })).filter((object) =>
              resembles(object, fields),
            );
      await ledger.settled();
      const candidates = found.filter((object) => !ledger.has(idOf(kind, object)));
      if (candidates.length > 0) throw unclaimed(order, candidates);
      return undefined;
    };
    return this.#once({ send: () => post(this.#access, order), look });
  }
}

function post<T>({ api }: Access, { kind, fields, options, ledger }: Order<T>): Promise<T> {
  const { query, headers, needs, beside, send } = options;
  const call = {
    method: "POST",
    path: kind.path,
    query,
    headers,
    needs,
    body: { ...wrapped(kind, fields), ...beside },
  } as const;
  const request = send ? send(fields) : api.send(kind.service, call).then((answer) => objectIn(answer, kind));
  return ledger.follow(request, (object) => [idOf(kind, object)]);
}

function postMany<T>({ api }: Access, { kind, ledger }: Order<T>, requests: readonly Fields[]): Promise<T[]> {
  const send = async (): Promise<T[]> => {
    const answer = await api.send(kind.service, { method: "POST", path: kind.path, body: { [kind.plural]: requests } });
    const made = (bodyOf(answer) as Fields | undefined)?.[kind.plural];
    if (Array.isArray(made) && made.length === requests.length) return made;
    throw unexpectedReply(answer, `does not hold the ${requests.length} new ${kind.plural}`);
  };
  return ledger.follow(send(), (made) => made.map((object) => idOf(kind, object)));
}

/** They carry this create's own marker, and nothing else has been told of them. */
async function removeDuplicates<T>(
  access: Access,
  kind: Kind<T>,
  keptId: string,
  carriers: (access: Access) => Promise<T[]>,
  marker: Marker,
  warn: Warn,
): Promise<void> {
  const { cloud } = access;
  try {
    for (const id of (await carriers(access)).map((object) => idOf(kind, object))) {
      const isBuilding = ({ status }: { status: number }): boolean => status === 400 || status === 409;
      if (id !== keptId) await cloud.whileBusy(() => cloud.remove(kind, id), isBuilding, DUPLICATE_PATIENCE_MS);
    }
  } catch (error) {
    warn(
      `A second ${kind.noun} may exist`,
      `The create was repeated after its reply was lost. Delete any ${kind.noun} other than ${keptId} that is marked ` +
        `${marker.text}.\n\n${(error as Error).message}`,
    );
  }
}

function idOf<T>(kind: Kind<T>, object: T): string {
  return String((object as Fields)[kind.idField ?? "id"]);
}

function unclaimed<T>({ kind, options }: Order<T>, candidates: readonly T[]): Unclaimed {
  const ids = candidates.map((object) => idOf(kind, object));
  return new Unclaimed(kind.noun, options.importIdOf ? ids.map(options.importIdOf) : ids);
}

/** Nova's collections refuse a filter that they do not know. */
function nameFilter(kind: Kind<unknown>, { name }: Fields): { name?: string } {
  return typeof name === "string" && name && kind.service !== "compute" ? { name } : {};
}

function hasSameLabels(object: unknown, fields: Fields): boolean {
  return ["name", "description"].every((key) => agrees(object, fields, key));
}

/** Errs on the side of a match, since an object that is passed over here would be made a second time. */
function resembles(object: unknown, fields: Fields): boolean {
  return Object.keys(fields)
    .filter((key) => key === "name" || (key.endsWith("_id") && fields[key]))
    .every((key) => agrees(object, fields, key));
}

/** Some services trim text, and none need show every field. */
function agrees(object: unknown, fields: Fields, key: string): boolean {
  const actual = (object as Fields)[key];
  return actual === undefined || String(actual ?? "").trim() === String(fields[key] ?? "").trim();
}
