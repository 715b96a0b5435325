/** What this run has created in one collection, so that a create which lost its reply never takes a sibling's object. */
export class Ledger {
  readonly #taken = new Set<string>();
  readonly #underWay = new Set<Promise<unknown>>();

  /** Follows a create request, and notes the ids in its reply. */
  follow<T>(request: Promise<T>, idsIn: (reply: T) => readonly string[]): Promise<T> {
    const followed = request
      .then((reply) => {
        for (const id of idsIn(reply)) this.#taken.add(id);
        return reply;
      })
      .finally(() => this.#underWay.delete(followed));
    this.#underWay.add(followed);
    return followed;
  }

  /** Waits until every request that could have made an object that is visible by now has had its reply, or lost it. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }

  has(id: string): boolean {
    return this.#taken.has(id);
  }

  take(id: string): void {
    this.#taken.add(id);
  }

  /** Some ids are names, and can come again. */
  release(id: string): void {
    this.#taken.delete(id);
  }
}
