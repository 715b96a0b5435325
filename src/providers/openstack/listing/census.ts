import { isRefusal } from "../errors.ts";
import { LISTINGS } from "./index.ts";
import type { Found, Key, Listing, Word } from "./listing.ts";
import { stackedObjects } from "./stacks.ts";
import type { Survey } from "./survey.ts";

export interface Entry {
  readonly listing: Listing;
  readonly found: Found;
}

/** An object, and the attribute of its resource that a key names. */
export interface Referent {
  readonly entry: Entry;
  readonly attribute: string;
}

export interface Filter {
  /** Patterns with `*`, of which a name must match one. */
  readonly names?: readonly string[];
  /** Tags that it must all have. */
  readonly tags?: readonly string[];
}

/** Longer than any real chain of parents, so that a cloud's wrong answer cannot make one endless. */
const DEEPEST = 8;

/** A project's objects, with the links between them. */
export class Census {
  readonly #referents = new Map<string, Referent[]>();

  private constructor(
    readonly entries: readonly Entry[],
    /** By type, why the cloud would not list it. */
    readonly refusals: ReadonlyMap<string, string>,
    private readonly stacks: ReadonlyMap<string, string>,
  ) {
    for (const entry of entries) {
      const { listing, found } = entry;
      // A port that Nova made is referred to through its server.
      const isOwnHandle = listing.target && !(found.leftOut && listing.target === "port");
      const own = isOwnHandle ? [[listing.target, found.id, "id"] as const] : [];
      for (const [target, text, attribute] of [...own, ...(found.handles ?? [])]) {
        const key = `${target} ${text}`;
        if (text) this.#referents.set(key, [...(this.#referents.get(key) ?? []), { entry, attribute }]);
      }
    }
  }

  static async take(
    survey: Survey,
    listings: readonly Listing[] = Object.values(LISTINGS).flat(),
    onListing?: (listing: Listing) => void,
  ): Promise<Census> {
    const refusals = new Map<string, string>();
    const unlessRefused = (type: string) => (error: unknown) => {
      if (!isRefusal(error, 403)) throw error;
      refusals.set(type, error.reason);
      return undefined;
    };
    const entries: Entry[][] = [];
    for (const listing of listings) {
      onListing?.(listing);
      if (!(await survey.offers(listing.service, listing.extension))) continue;
      const found = await listing.find(survey).catch(unlessRefused(listing.type));
      entries.push((found ?? []).map((object) => ({ listing, found: object })));
    }
    const stacks = await stackedObjects(survey).catch(unlessRefused("openstack_orchestration_stack_v1"));
    return new Census(entries.flat(), refusals, stacks ?? new Map());
  }

  /** Every object that a key may mean. A name or an address need not be unique. */
  referentsOf([target, text]: Key): readonly Referent[] {
    return this.#referents.get(`${target} ${text}`) ?? [];
  }

  find(key: Key | undefined): Referent | undefined {
    const [referent, other] = key ? this.referentsOf(key) : [];
    return other ? undefined : referent;
  }

  /** Why an object is not the user's to manage, if it is not. */
  reasonToLeave(entry: Entry): string | undefined {
    for (const { found } of this.#lineOf(entry)) {
      const stack = this.stacks.get(found.id);
      if (stack !== undefined) return `Heat manages it, in the stack ${JSON.stringify(stack)}`;
      if (found.leftOut && (found === entry.found || !found.hasUserParts)) return found.leftOut;
    }
    return undefined;
  }

  /** Whether an object, or one that it is a part of, passes the filter. */
  matches(entry: Entry, { names = [], tags = [] }: Filter): boolean {
    return this.#lineOf(entry).some(
      ({ found }) =>
        (names.length === 0 || names.some((pattern) => matchesPattern(pattern, found.name ?? ""))) &&
        tags.every((tag) => found.tags?.includes(tag)),
    );
  }

  /** An object's name, or else words that describe it. It may be empty. */
  titleOf({ found }: Entry, depth = 0): string {
    return (
      found.name ||
      (found.words ?? [])
        .map((word) => this.spell(word, depth))
        .filter(Boolean)
        .join(" ")
    );
  }

  spell(word: Word, depth = 0): string {
    if (typeof word !== "object" || word === null) return String(word ?? "");
    const referent = depth < DEEPEST ? this.find(word) : undefined;
    return referent ? this.titleOf(referent.entry, depth + 1) : "";
  }

  /** An object, its parent, and so on. */
  #lineOf(entry: Entry): Entry[] {
    const line: Entry[] = [];
    for (
      let next: Entry | undefined = entry;
      next && line.length < DEEPEST;
      next = this.find(next.found.parent)?.entry
    ) {
      line.push(next);
    }
    return line;
  }
}

/** Whether a text matches a pattern in which `*` stands for any text. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  let position = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const start = position < 0 ? -1 : text.indexOf(part, position);
    position = start < 0 ? -1 : start + part.length;
  }
  return position >= 0 && text.slice(position).endsWith(last);
}
