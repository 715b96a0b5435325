import { isDeepStrictEqual } from "node:util";
import { collision } from "../../../http/advice.ts";
import type { Query } from "../../../http/paths.ts";
import { Unclaimed } from "../../../http/recover.ts";
import { ApiError } from "./api-error.ts";
import type { Kind, Rack } from "./rack.ts";

export interface Named {
  readonly id: string;
  readonly name: string;
}

export interface Order<T> {
  readonly body: { readonly name: string } & Readonly<Record<string, unknown>>;
  /** The parent, such as `{ project: id }`. */
  readonly parent?: Query;
  /** Whether an object has everything that the body asks for. By default each field must come back under its own name. */
  readonly isAsSent?: (object: T, rack: Rack) => boolean | Promise<boolean>;
}

/**
 * Something of which there can be only one, such as the holder of a name or a link between two objects.
 * `find` and `isAsSent` must use the client that they are given, which works on after Ctrl-C.
 */
export interface Unique<T> {
  /** What messages call it: `VPC "main"`. */
  readonly label: string;
  /** Where the label is unique, if not in the whole silo. */
  readonly parent?: Query;
  find(rack: Rack): Promise<T | undefined>;
  send(): Promise<T>;
  isAsSent(object: T, rack: Rack): boolean | Promise<boolean>;
  importId(object: T): string;
}

/** Creates an object whose name is unique in its parent, as `createUnique` does. */
export function createNamed<T extends Named>(rack: Rack, kind: Kind<T>, order: Order<T>): Promise<T> {
  const { body, parent, isAsSent = (object) => hasFields(object, body) } = order;
  return createUnique(rack, {
    label: `${kind.noun} ${JSON.stringify(body.name)}`,
    parent,
    find: (looking) => looking.find(kind, body.name, parent),
    send: () => rack.create(kind, body, parent),
    isAsSent,
    importId: ({ id }) => id,
  });
}

/**
 * The API has no idempotency key, so after a lost reply the object in that place is ours only if the place was free
 * before and the object has everything that was sent.
 */
export function createUnique<T>(rack: Rack, unique: Unique<T>): Promise<T> {
  const { label, parent, find, send, isAsSent, importId } = unique;

  async function look(looking: Rack): Promise<T | undefined> {
    const found = await find(looking);
    if (found && !(await isAsSent(found, looking))) throw new Unclaimed(label, [importId(found)]);
    return found;
  }

  // Two resources with one name must not both find it free.
  return rack.inTurn(`${label} ${JSON.stringify(parent ?? {})}`, async () => {
    const existing = await find(rack);
    if (existing) throw collision(`The ${label}`, importId(existing));

    // A second request cannot make a second object: one of the two finds the place taken.
    const clue = `If the ${label} exists, the next apply will say how to import it.`;
    return rack.once(send, look, clue).catch(async (error: unknown) => {
      const isTaken = error instanceof ApiError && error.code === "ObjectAlreadyExists";
      const holder = isTaken ? await find(rack).catch(() => undefined) : undefined;
      throw holder ? collision(`The ${label}`, importId(holder)) : error;
    });
  });
}

/** Whether the object has each of these fields, with the same value. */
export function hasFields(object: object, fields: object): boolean {
  const actual = new Map(Object.entries(object));
  return Object.entries(fields).every(
    ([name, value]) => value === undefined || isDeepStrictEqual(actual.get(name) ?? null, value),
  );
}
