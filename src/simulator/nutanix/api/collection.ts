import { createHash } from "node:crypto";
import { Table } from "../../core/table.ts";
import { invalid, notFound } from "./errors.ts";

/** What every stored object has, whichever generation of the API made it. */
export interface Row {
  readonly id: string;
  name: string;
  /** Counts changes. The v4 ETag and v3's `spec_version` both follow from it. */
  revision: number;
  readonly createTime: string;
  updateTime: string;
  /** The categories that it carries or, for a policy, refers to. These cannot be deleted. */
  categoryIds: readonly string[];
  projectId?: string;
}

export type NewRow<R extends Row> = Omit<R, Exclude<keyof Row, "name">> &
  Partial<Pick<Row, "id" | "categoryIds" | "projectId">>;

export interface Kind {
  /** v3's `kind`, such as `storage_container`. Messages use it too. */
  readonly name: string;
  /** How a v4 task names it, such as `vmm:ahv:config:vm`. */
  readonly rel: string;
  /** How a category's associations name it, if it can have categories. */
  readonly resourceType?: string;
  readonly notFoundCode?: string;
}

/** An object that a task touched. */
export interface Affected {
  readonly kind: Kind;
  readonly id: string;
  readonly name: string;
}

export class Collection<R extends Row> extends Table<R> {
  readonly kind: Kind;
  readonly #store: Store;

  constructor(store: Store, kind: Kind) {
    super();
    this.#store = store;
    this.kind = kind;
  }

  /** The object that a path names, or a 404. */
  find(id: string): R {
    const row = this.get(id);
    if (!row) throw notFound(`The ${this.kind.name} ${id}`, this.kind.notFoundCode);
    return row;
  }

  /** The object that a body refers to, or a 400. */
  referenced(id: string | undefined): R {
    if (id === undefined) throw invalid(`A reference to a ${this.kind.name} is required.`);
    const row = this.get(id);
    if (!row) throw invalid(`The request refers to the ${this.kind.name} ${id}, which does not exist.`);
    return row;
  }

  insert(fields: NewRow<R>): R {
    const now = new Date().toISOString();
    const { id = this.#store.newId(), categoryIds = [] } = fields;
    return this.add({ ...fields, id, categoryIds, revision: 0, createTime: now, updateTime: now } as unknown as R);
  }

  /** Like `update`, but makes earlier ETags and spec versions stale. */
  change(row: R, changes: Partial<R> = {}): R {
    return this.update(row, { ...changes, revision: row.revision + 1, updateTime: new Date().toISOString() });
  }

  affected({ id, name }: R): Affected {
    return { kind: this.kind, id, name };
  }
}

/** Makes the collections, and their ids, which are the same in every run. */
export class Store {
  readonly collections: { readonly kind: Kind; all(): Row[] }[] = [];
  #ids = 0;

  collection<R extends Row>(kind: Kind): Collection<R> {
    const collection = new Collection<R>(this, kind);
    this.collections.push(collection);
    return collection;
  }

  newId(): string {
    const hex = createHash("sha256")
      .update(`nutanix ${this.#ids++}`)
      .digest("hex");
    return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
  }
}

export function etagOf({ id, revision }: Row): string {
  return Buffer.from(`${id}:${revision}`).toString("base64url");
}
