import { randomUUID } from "node:crypto";
import { Table } from "../../core/table.ts";
import { type Caller, owns } from "../api/call.ts";
import { type ApiError, notFound } from "../api/errors.ts";
import { timestamp } from "../api/values.ts";
import type { Standard } from "./model.ts";

/** The standard fields of a new object. */
export function standardFields(projectId: string, id: string = randomUUID()): Standard {
  const now = timestamp();
  return { id, project_id: projectId, description: "", tags: [], created_at: now, updated_at: now, revision_number: 1 };
}

/** A table of Neutron objects, which knows who may see each and counts revisions. */
export class Collection<Row extends Standard> extends Table<Row> {
  /** Each is run before the API deletes an object, and throws to refuse that. */
  readonly guards: ((row: Row) => void)[] = [];
  /** Each is run once an object has gone, for whatever reason, and deletes what goes with it. */
  readonly cascades: ((row: Row) => void)[] = [];
  readonly #type: string;
  readonly #missing: string;
  readonly #isShared: (row: Row, caller: Caller) => boolean;

  /** `missing` is the not-found message, with `{id}` and perhaps `{parent}` in it. `isShared` shows an object beyond its project. */
  constructor(type: string, missing: string, isShared: (row: NoInfer<Row>, caller: Caller) => boolean = () => false) {
    super();
    this.#type = type;
    this.#missing = missing;
    this.#isShared = isShared;
  }

  isVisible(row: Row, caller: Caller): boolean {
    return owns(caller, row.project_id) || this.#isShared(row, caller);
  }

  visibleTo(caller: Caller): Row[] {
    return this.all().filter((row) => this.isVisible(row, caller));
  }

  notFound(id: string, parentId = ""): ApiError {
    const message = this.#missing.replace(/\{(id|parent)\}/g, (_, name) => (name === "id" ? id : parentId));
    return notFound(message, `${this.#type}NotFound`);
  }

  /** The object, or a 404 if it does not exist or the caller may not see it. */
  find(id: string, caller: Caller): Row {
    const row = this.get(id);
    if (!row || !this.isVisible(row, caller)) throw this.notFound(id);
    return row;
  }

  /** An object that another one refers to, whoever owns it. */
  referenced(id: string): Row {
    const row = this.get(id);
    if (!row) throw this.notFound(id);
    return row;
  }

  override delete(row: Row): void {
    if (!this.has(row)) return;
    super.delete(row);
    for (const cascade of this.cascades) cascade(row);
  }

  /** Changes the object as a new revision. */
  revise(row: Row, changes: Partial<Row> = {}): Row {
    return this.update(row, { ...changes, revision_number: row.revision_number + 1, updated_at: timestamp() });
  }
}
