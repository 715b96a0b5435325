// What Manila's controllers have in common.
import { isObject } from "../../core/json.ts";
import { type Call, listsProject } from "../api/call.ts";
import { ApiError } from "../api/errors.ts";
import { readCount } from "../api/listing.ts";
import { nullable, type Schema, string } from "../api/schema.ts";
import type { Owned } from "./state.ts";

export const text: Schema<string | null> = nullable(string());

export function bodyOf<T>({ body }: Call, key: string, schema: Schema<T>): T {
  if (!isObject(body) || !isObject(body[key])) throw new ApiError(422, "Unable to process the contained instructions");
  return schema(body[key], key);
}

export function invalidInput(reason: string): ApiError {
  return new ApiError(400, `Invalid input received: ${reason}.`);
}

export interface Listing<Row> {
  readonly rows: readonly Row[];
  /** The fields of the view by which the query can filter. Other parameters are ignored. */
  readonly filters: readonly string[];
  readonly view: (row: Row) => Record<string, unknown>;
  /** The fields of an entry in the short list. */
  readonly brief?: readonly string[];
  /** Lists an object of another project. */
  readonly isShared?: (row: Row) => boolean;
}

/** Serves both `/things` and `/things/detail`. Manila pages by `limit` and `offset`, and ignores `marker`. */
export function listed<Row extends Owned>(call: Call, listing: Listing<Row>): object[] {
  const { rows, filters, view, brief = ["id", "name"], isShared } = listing;
  const { query, url } = call;
  const found = rows
    .filter((row) => listsProject(call, row.project_id) || isShared?.(row))
    .map(view)
    .filter((shown) => filters.every((key) => !query.has(key) || String(shown[key] ?? "") === query.get(key)));
  const page = found.slice(readCount(query, "offset")).slice(0, readCount(query, "limit") || undefined);
  if (/\/detail\/?$/.test(url.pathname)) return page;
  return page.map((shown) => Object.fromEntries(brief.map((key) => [key, shown[key]])));
}
