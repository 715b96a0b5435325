import { randomUUID } from "node:crypto";
import { isObject, type JsonObject } from "../../core/json.ts";
import { type Call, ok, type Reply } from "../api/call.ts";
import { type ApiError, badRequest } from "../api/errors.ts";
import { withQuery } from "../api/listing.ts";
import { type Schema, SchemaError } from "../api/schema.ts";
import { preciseTimestamp, repr } from "../api/values.ts";
import type { Designate, Row } from "./state.ts";

const DEFAULT_PAGE = 20;
const LARGEST_PAGE = 1000;

export const invalid = (message: string): ApiError => badRequest(message, "invalid_object");

export function errorReply({ status, type = "unknown", message }: ApiError): Reply {
  return { status, body: { code: status, type, ...(message && { message }), request_id: `req-${randomUUID()}` } };
}

export function newRow(project_id: string): Row {
  return { id: randomUUID(), project_id, created_at: preciseTimestamp(), updated_at: null };
}

type Shape = Readonly<Record<string, Schema<unknown>>>;

/** The fields of a body, which may have no others. `noun` is Designate's name for the object. */
export function readBody<S extends Shape>(call: Call, noun: string, shape: S): { [K in keyof S]?: ReturnType<S[K]> } {
  const { body } = call;
  if (!isObject(body)) throw badRequest("Request Body is empty", "empty_request_body");
  const unknown = Object.keys(body).filter((key) => !Object.hasOwn(shape, key));
  if (unknown.length > 0) {
    throw invalid(`Provided object does not match schema. Keys ${repr(unknown)} are not valid for ${noun}`);
  }
  try {
    return Object.fromEntries(Object.entries(body).map(([key, value]) => [key, shape[key]?.(value, key)])) as never;
  } catch (error) {
    throw error instanceof SchemaError ? invalid(`Provided object is not valid. ${error.message}`) : error;
  }
}

/** One page of the rows that pass the request's filters. */
export function listOf<T extends Row>(
  { region }: Designate,
  { url, query }: Call,
  { plural, filters, view }: { plural: string; filters: readonly string[]; view(row: T): object },
  rows: readonly T[],
): Reply {
  const given = [...query].filter(([name]) => name !== "limit" && name !== "marker");
  const unknown = given.map(([name]) => name).filter((name) => !filters.includes(name));
  if (unknown.length > 0) throw badRequest(`Invalid filters ${unknown.join(", ")}`, "bad_request");
  const passes = (row: T): boolean =>
    given.every(([name, pattern]) => {
      const value = (row as unknown as JsonObject)[name === "data" ? "records" : name];
      return [value].flat().some((item) => isLike(String(item ?? ""), pattern));
    });

  const asked = query.get("limit") === "max" ? LARGEST_PAGE : Number(query.get("limit") ?? DEFAULT_PAGE);
  if (!Number.isInteger(asked) || asked < 1) {
    throw badRequest(`limit should be an integer between 1 and ${LARGEST_PAGE}`, "invalid_limit");
  }
  const limit = Math.min(asked, region.settings.pageSize);
  const start = rows.findIndex(({ id }) => id === query.get("marker")) + 1;
  if (query.has("marker") && start === 0) throw badRequest("Marker could not be found", "marker_not_found");
  const page = rows.slice(start).filter(passes).slice(0, limit);
  const last = page[limit - 1];
  return ok({
    [plural]: page.map(view),
    links: { self: url.href, ...(last && { next: withQuery(url, { marker: last.id }).href }) },
    metadata: { total_count: rows.filter(passes).length },
  });
}

/** `*` and `%` match any text, and a leading `!` negates. */
function isLike(text: string, pattern: string): boolean {
  const [first = "", ...parts] = pattern.toLowerCase().split(/[*%]/);
  const lower = text.toLowerCase();
  const last = parts.pop();
  if (last === undefined) return first.startsWith("!") ? lower !== first.slice(1) : lower === first;
  let position = first.length;
  for (const part of parts) {
    const found = lower.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return lower.startsWith(first) && lower.slice(position).endsWith(last);
}
