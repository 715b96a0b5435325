import { Table } from "../../core/table.ts";
import type { Call } from "./call.ts";
import { alreadyExists, invalidRequest, malformed, notFound } from "./errors.ts";
import type { Router } from "./router.ts";
import { type Identity, type IdentityUpdate, isUuid, nameOrId } from "./shapes.ts";

export interface Named extends Identity {
  readonly id: string;
  readonly time_created: string;
  time_modified: string;
}

/** What a collection needs to know of its parent's. */
interface Ancestor {
  /** The query parameter that names one of its objects. */
  readonly selector: string;
  readonly ancestors: readonly Ancestor[];
  selected(call: Call): Named;
}

export interface CollectionOptions<Row> {
  /** The type's name in error messages. */
  kind: string;
  selector?: string;
  /** Names are unique among the rows with one value in `field`. */
  parent?: { collection: Ancestor; field: keyof Row };
  newId(): string;
}

/** RFC 3339 with microseconds, as the server's database keeps them. */
export function now(): string {
  const microseconds = Math.floor((performance.timeOrigin + performance.now()) * 1000);
  const fraction = String(microseconds % 1000).padStart(3, "0");
  return new Date(Math.floor(microseconds / 1000)).toISOString().replace("Z", `${fraction}Z`);
}

/** The objects of one type, which a request finds by id alone, or by name with its parents in the query. */
export class Collection<Row extends Named> extends Table<Row> {
  readonly kind: string;
  readonly selector: string;
  readonly ancestors: readonly Ancestor[];
  readonly #options: CollectionOptions<Row>;

  constructor(options: CollectionOptions<Row>) {
    super();
    const parent = options.parent?.collection;
    this.kind = options.kind;
    this.selector = options.selector ?? options.kind;
    this.ancestors = parent ? [parent, ...parent.ancestors] : [];
    this.#options = options;
  }

  /** The children of one parent; all rows if the type has no parent. */
  in(parentId?: string | null): Row[] {
    const field = this.#options.parent?.field;
    return field ? this.where(field, parentId as Row[keyof Row]) : this.all();
  }

  byId(id: string): Row {
    const row = this.get(id.toLowerCase());
    if (!row) throw notFound(this.kind, id);
    return row;
  }

  /** Resolves a reference in a body. An id is found under any parent. */
  find(reference: string, parentId?: string | null): Row {
    if (isUuid(reference)) return this.byId(reference);
    const row = this.in(parentId).find(({ name }) => name === reference);
    if (!row) throw notFound(this.kind, reference);
    return row;
  }

  /** The object that a path parameter names. */
  at(call: Call, parameter = "id"): Row {
    return this.#locate(call, call.param(parameter));
  }

  /** The object that the query names, as the parent of what is listed or created. */
  selected(call: Call): Row {
    const reference = call.query(this.selector, nameOrId);
    if (reference === undefined) throw malformed(`unable to parse query string: missing field \`${this.selector}\``);
    return this.#locate(call, reference);
  }

  create(fields: Omit<Row, "id" | "time_created" | "time_modified">): Row {
    const time = now();
    const row = { id: this.#options.newId(), ...fields, time_created: time, time_modified: time } as Row;
    this.#requireFreeName(row);
    return this.add(row);
  }

  /** Null leaves the name or the description as it is. */
  modify(row: Row, { name, description }: IdentityUpdate, changes: Partial<Row> = {}): Row {
    const all = { ...changes, name: name ?? row.name, description: description ?? row.description };
    this.#requireFreeName({ ...row, ...all });
    return this.update(row, { ...all, time_modified: now() });
  }

  deleteIn(parentId: string): void {
    for (const row of this.in(parentId)) this.delete(row);
  }

  /** Serves the list and the view, which are alike for most types. */
  serveReads(api: Router, path: string): void {
    api.get(path, (call) => call.page(this.in(this.ancestors[0]?.selected(call).id)));
    api.get(`${path}/:id`, (call) => this.at(call));
  }

  #locate(call: Call, reference: string): Row {
    const given = this.ancestors.filter(({ selector }) => call.query(selector, nameOrId) !== undefined);
    const [parent] = this.ancestors;
    if (isUuid(reference)) {
      if (given.length === 0) return this.byId(reference);
      const selectors = given.map(({ selector }) => selector).join(", ");
      throw invalidRequest(`when providing ${this.kind} as an ID ${selectors} should not be specified`);
    }
    if (parent && !given.includes(parent)) {
      throw invalidRequest(`${this.kind} should either be UUID or ${parent.selector} should be specified`);
    }
    return this.find(reference, parent?.selected(call).id);
  }

  #requireFreeName(row: Row): void {
    const field = this.#options.parent?.field;
    const siblings = field ? this.where(field, row[field]) : this.all();
    if (siblings.some(({ id, name }) => name === row.name && id !== row.id)) throw alreadyExists(this.kind, row.name);
  }
}
