import { isRecord } from "../../../http/message.ts";
import type { Page } from "../../../http/shelf.ts";
import type { Api } from "./api.ts";
import { type Answer, bodyOf, isGone, unexpectedReply } from "./api-error.ts";
import type { Call, CallOptions, Kind } from "./cloud.ts";

const mostPages = 10_000;

/** Every read of an object or a collection passes through here. */
export class Reads {
  readonly #api: Api;
  #kept: { kind: Kind<unknown>; id: string; object: unknown; writes: number } | undefined;

  constructor(api: Api) {
    this.#api = api;
  }

  async find<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<T | undefined> {
    const kept = this.#kept;
    if (kept?.kind === kind && kept.id === id) {
      this.#kept = undefined;
      if (kept.writes === this.#api.writes) return kept.object as T;
    }
    const answer = await this.#read(kind, [...kind.path, id], options);
    return isGone(answer) ? undefined : objectIn(answer, kind);
  }

  async get<T>(kind: Kind<T>, id: string, options?: CallOptions): Promise<T> {
    return objectIn(await this.#read(kind, [...kind.path, id], options), kind);
  }

  async list<T>(kind: Kind<T>, options?: CallOptions): Promise<T[]> {
    const pages: (readonly T[])[] = [];
    const followed = new Set<string>();
    for (let search: string | undefined; ; ) {
      const { items, next, answer } = await this.page(kind, options, search);
      pages.push(items);
      if (next === undefined) return pages.flat();
      if (followed.has(next)) throw unexpectedReply(answer, "links to a page that was already read");
      if (pages.length >= mostPages) throw new Error(`The list of ${kind.plural} has more than ${mostPages} pages.`);
      followed.add(next);
      search = next;
    }
  }

  /** `search` is a query string, as is the `next` of a page. */
  async page<T>(kind: Kind<T>, options?: CallOptions, search?: string): Promise<Page<T> & { answer: Answer }> {
    const answer = await this.#read(kind, kind.listPath ?? kind.path, options, search);
    const body = bodyOf(answer);
    const items = isRecord(body) ? body[kind.plural] : undefined;
    if (!isRecord(body) || !Array.isArray(items) || !items.every(isRecord)) {
      throw unexpectedReply(answer, `has no "${kind.plural}" list`);
    }
    if (body.truncated === true) {
      throw new Error(`The cloud cut the list of ${kind.plural} short at ${items.length}. Narrow the search.`);
    }
    const link = nextLink(body, kind);
    // The link may name a host that only the cloud can reach, and the token must not go there.
    const next = link ? /\?[^#]*/.exec(link)?.[0] : undefined;
    if (link && !next) throw unexpectedReply(answer, "links to a page that was already read");
    return { items: items.map((item) => unwrapped(item, kind)), next, answer };
  }

  keep<T>(kind: Kind<T>, id: string, object: T): void {
    this.#kept = { kind, id, object, writes: this.#api.writes };
  }

  #read<T>(kind: Kind<T>, path: readonly string[], options?: CallOptions, search?: string): Promise<Answer> {
    const query = { fields: kind.fields, ...options?.query };
    return this.#api.send(kind.service, { ...options, query, method: "GET", path, wishes: kind.readWith, search });
  }
}

export function wrapped(kind: Kind<unknown>, fields: object): object {
  return kind.singular ? { [kind.singular]: fields } : fields;
}

export function updateOf(kind: Kind<unknown>, id: string, fields: object): Call {
  return { method: kind.updatedBy ?? "PUT", path: [...kind.path, id], body: wrapped(kind, fields), repeatable: true };
}

export function objectIn<T>(answer: Answer, kind: Kind<T>): T {
  const body = bodyOf(answer);
  const object = kind.singular && isRecord(body) ? body[kind.singular] : body;
  // Without a wrapper, only its id tells an object from any other JSON.
  if (!isRecord(object) || (!kind.singular && object[kind.idField ?? "id"] === undefined)) {
    throw unexpectedReply(answer, `holds no ${kind.noun}`);
  }
  return object as T;
}

/** Nova wraps each key pair in a list as it wraps a single one. */
function unwrapped<T>(item: Record<string, unknown>, kind: Kind<T>): T {
  const inner = kind.singular && Object.keys(item).length === 1 ? item[kind.singular] : undefined;
  return (isRecord(inner) ? inner : item) as T;
}

function nextLink(body: Record<string, unknown>, { plural, singular }: Kind<unknown>): string | undefined {
  // Cinder's volume types and Octavia's flavor profiles name their links in the singular.
  // Trove's have no prefix.
  const links = body[`${plural}_links`] ?? body[`${singular}_links`] ?? body.links;
  const candidates = [
    Array.isArray(links) && links.filter(isRecord).find((link) => link.rel === "next")?.href,
    body.next,
    isRecord(body.links) && body.links.next,
  ];
  return candidates.find((link) => typeof link === "string");
}
