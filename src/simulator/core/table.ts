/**
 * The objects of one kind, in order of creation. A row changes only through `update`, which keeps the
 * indexes right; it changes in place, so whoever holds a row sees its present state.
 */
export class Table<Row extends { readonly id: string }> {
  readonly #rows = new Map<string, Row>();
  readonly #indexes = new Map<keyof Row, Map<unknown, Set<Row>>>();

  get(id: string | null | undefined): Row | undefined {
    return typeof id === "string" ? this.#rows.get(id) : undefined;
  }

  has(row: Row): boolean {
    return this.#rows.get(row.id) === row;
  }

  all(): Row[] {
    return [...this.#rows.values()];
  }

  /** The rows whose field holds the value. The first call for a field builds its index. */
  where<Field extends keyof Row>(field: Field, value: Row[Field]): Row[] {
    return [...(this.#index(field).get(value) ?? [])];
  }

  count<Field extends keyof Row>(field: Field, value: Row[Field]): number {
    return this.#index(field).get(value)?.size ?? 0;
  }

  add(row: Row): Row {
    this.#rows.set(row.id, row);
    for (const [field, index] of this.#indexes) enter(index, row[field], row);
    return row;
  }

  /** Undefined values change nothing. */
  update(row: Row, changes: Partial<Row>): Row {
    for (const field of Object.keys(changes) as (keyof Row)[]) {
      const value = changes[field];
      if (value === undefined || value === row[field]) continue;
      const index = this.has(row) ? this.#indexes.get(field) : undefined;
      if (index) {
        leave(index, row[field], row);
        enter(index, value, row);
      }
      Object.assign(row, { [field]: value });
    }
    return row;
  }

  delete(row: Row): void {
    if (!this.has(row)) return;
    this.#rows.delete(row.id);
    for (const [field, index] of this.#indexes) leave(index, row[field], row);
  }

  #index(field: keyof Row): Map<unknown, Set<Row>> {
    let index = this.#indexes.get(field);
    if (!index) {
      index = new Map();
      for (const row of this.#rows.values()) enter(index, row[field], row);
      this.#indexes.set(field, index);
    }
    return index;
  }
}

function enter<Row>(index: Map<unknown, Set<Row>>, value: unknown, row: Row): void {
  index.set(value, (index.get(value) ?? new Set<Row>()).add(row));
}

function leave<Row>(index: Map<unknown, Set<Row>>, value: unknown, row: Row): void {
  const rows = index.get(value);
  rows?.delete(row);
  if (rows?.size === 0) index.delete(value);
}
