import { isDeepStrictEqual } from "node:util";
import { collision, importAdvice } from "../../../http/advice.ts";
import { TransportError } from "../../../http/errors.ts";
import type { Query } from "../../../http/paths.ts";
import { ApiError } from "./api-error.ts";
import type { Kind, Rack } from "./rack.ts";

const MOST_ATTEMPTS = 3;

export interface Named {
  readonly id: string;
  readonly name: string;
}

export interface Order<T> {
  readonly body: { readonly name: string } & Readonly<Record<string, unknown>>;
  /** The parent, such as `{ project: id }`. */
  readonly parent?: Query;
  /** Whether an object has everything that the body asks for. By default each field must come back under its own name. */
  readonly isAsSent?: (object: T) => boolean | Promise<boolean>;
}

/** Something of which there can be only one, such as the holder of a name or a link between two objects. */
export interface Unique<T> {
  /** What messages call it: `VPC "main"`. */
  readonly label: string;
  /** Where the label is unique, if not in the whole silo. */
  readonly parent?: Query;
  find(): Promise<T | undefined>;
  send(): Promise<T>;
  isAsSent(object: T): boolean | Promise<boolean>;
  importId(object: T): string;
}

/** Creates an object whose name is unique in its parent, as `createUnique` does. */
export function createNamed<T extends Named>(rack: Rack, kind: Kind<T>, order: Order<T>): Promise<T> {
  const { body, parent, isAsSent = (object) => hasFields(object, body) } = order;
  return createUnique(rack, {
    label: `${kind.noun} ${JSON.stringify(body.name)}`,
    parent,
    find: () => rack.find(kind, body.name, parent),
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

  // Two resources with one name must not both find it free.
  return rack.inTurn(`${label} ${JSON.stringify(parent ?? {})}`, async () => {
    const existing = await find();
    if (existing) throw collision(`The ${label}`, importId(existing));

    let lost: Error | undefined;
    for (let attempt = 1; ; attempt++) {
      try {
        return await send();
      } catch (error) {
        const isTaken = error instanceof ApiError && error.code === "ObjectAlreadyExists";
        if (isLost(error)) lost = error;
        // Once a reply is lost, any refusal may be caused by what the earlier request made.
        else if (!isTaken && !lost) throw error;

        const found = await find().catch(() => Promise.reject(lost ? unsettled(label, lost) : error));
        if (found && !lost) throw collision(`The ${label}`, importId(found));
        if (found && (await isAsSent(found))) return found;
        if (found) throw unclaimed(label, importId(found), lost);
        // A second request cannot make a second object: one of the two finds the place taken.
        if (!isLost(error) || attempt >= MOST_ATTEMPTS) throw error;
      }
    }
  });
}

/** Whether the object has each of these fields, with the same value. */
export function hasFields(object: object, fields: object): boolean {
  const actual = new Map(Object.entries(object));
  return Object.entries(fields).every(
    ([name, value]) => value === undefined || isDeepStrictEqual(actual.get(name) ?? null, value),
  );
}

function isLost(error: unknown): error is Error {
  return error instanceof TransportError ? error.sent : error instanceof ApiError && error.isUncertain;
}

function unclaimed(label: string, id: string, lost: Error | undefined): Error {
  return new Error(
    `The reply to the request for ${label} was lost. One exists now, but cannot be shown to be the one ` +
      `that was asked for.\n\n${lost?.message}\n\nIf it is yours, ${importAdvice(id)}`,
  );
}

function unsettled(label: string, lost: Error): Error {
  return new Error(
    `The reply to the request for ${label} was lost, and the rack could not be asked whether it exists. If it does, ` +
      `the next apply will say how to import it.\n\n${lost.message}`,
  );
}
