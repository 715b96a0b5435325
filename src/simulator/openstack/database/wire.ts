import { type Call, ok, type Reply } from "../api/call.ts";
import { ApiError, badRequest, faultBody } from "../api/errors.ts";
import { readCount, withQuery } from "../api/listing.ts";
import { type Schema, SchemaError, string } from "../api/schema.ts";
import { timestamp } from "../api/values.ts";

const PAGE_SIZE = 20;

/** Text with at least one letter or digit. */
export const word: Schema<string> = string({ min: 1, pattern: /^.*[0-9a-zA-Z]+.*$/ });

export const unprocessable = (message: string): ApiError => new ApiError(422, message);

/** Such as `2025-04-02T10:00:00`. */
export const now = (): string => timestamp().slice(0, -1);

export function errorReply(thrown: ApiError): Reply {
  const error = thrown instanceof SchemaError ? badRequest(`Validation error: ${thrown.reason}`) : thrown;
  const { status, message } = error;
  return { status, body: status === 422 ? { unprocessableEntity: { code: status, message } } : faultBody(error) };
}

/** A page in the order of the keys. Only one that is followed by another has `links`. */
export function listOf<T>(
  { url, query }: Call,
  plural: string,
  rows: readonly T[],
  keyOf: (row: T) => string,
  view: (row: T) => object,
): Reply {
  const limit = Math.min(readCount(query, "limit") || PAGE_SIZE, PAGE_SIZE);
  const marker = query.get("marker") ?? "";
  const rest = rows.filter((row) => keyOf(row) > marker).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  const links = last && [{ rel: "next", href: withQuery(url, { marker: encodeURIComponent(keyOf(last)) }).href }];
  return ok({ [plural]: rest.slice(0, limit).map(view), links });
}
