/** One service's limits by project. A limit of -1 is no limit. */
export class Quotas<Name extends string> {
  readonly defaults: Readonly<Record<Name, number>>;
  readonly #changed = new Map<string, Partial<Record<Name, number>>>();

  constructor(defaults: Readonly<Record<Name, number>>) {
    this.defaults = defaults;
  }

  get names(): Name[] {
    return Object.keys(this.defaults) as Name[];
  }

  of(projectId: string): Record<Name, number> {
    return { ...this.defaults, ...this.#changed.get(projectId) };
  }

  allows(projectId: string, name: Name, total: number): boolean {
    const limit = this.of(projectId)[name];
    return limit < 0 || total <= limit;
  }

  set(projectId: string, limits: Partial<Record<Name, number>>): void {
    this.#changed.set(projectId, { ...this.#changed.get(projectId), ...limits });
  }

  /** Moves what each project has set for one limit to another. */
  protected rename(from: Name, to: Name): void {
    for (const limits of this.#changed.values()) {
      if (limits[from] === undefined || from === to) continue;
      limits[to] = limits[from];
      delete limits[from];
    }
  }

  reset(projectId: string): void {
    this.#changed.delete(projectId);
  }

  /** An object with a value for each limit's name. */
  map<Value>(value: (name: Name) => Value): Record<Name, Value> {
    return Object.fromEntries(this.names.map((name) => [name, value(name)])) as Record<Name, Value>;
  }
}
