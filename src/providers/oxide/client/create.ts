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

/**
 * Creates an object whose name is unique in its parent. The API has no idempotency key, so after a lost reply the
 * object under that name is ours only if the name was free before and it has everything that was sent.
 */
export function createNamed<T extends Named>(rack: Rack, kind: Kind<T>, order: Order<T>): Promise<T> {
  const { body, parent, isAsSent = (object) => hasFields(object, body) } = order;
  const label = `${kind.noun} ${JSON.stringify(body.name)}`;
  const findByName = (): Promise<T | undefined> => rack.find(kind, body.name, parent);

  // Two resources with one name must not both find it free.
  return rack.inTurn(`${label} ${JSON.stringify(parent ?? {})}`, async () => {
    const existing = await findByName();
    if (existing) throw collision(`The ${label}`, existing.id);

    let lost: Error | undefined;
    for (let attempt = 1; ; attempt++) {
      try {
        return await rack.create(kind, body, parent);
      } catch (error) {
        const isTaken = error instanceof ApiError && error.code === "ObjectAlreadyExists";
        if (isLost(error)) lost = error;
        else if (!isTaken) throw error;

        const found = await findByName().catch(() => Promise.reject(lost ?? error));
        if (found && !lost) throw collision(`The ${label}`, found.id);
        if (found && (await isAsSent(found))) return found;
        if (found) throw unclaimed(label, found, lost);
        // A second request cannot make a second object: one of the two finds the name taken.
        if (isTaken || attempt >= MOST_ATTEMPTS) throw error;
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

function unclaimed(label: string, found: Named, lost: Error | undefined): Error {
  return new Error(
    `The reply to the request for ${label} was lost. An object has that name now, but cannot be shown to be the one ` +
      `that was asked for.\n\n${lost?.message}\n\nIf it is yours, ${importAdvice(found.id)}`,
  );
}
