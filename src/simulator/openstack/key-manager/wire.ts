import { BodyError, isObject, readJson } from "../../core/json.ts";
import { type Call, ok, type Reply } from "../api/call.ts";
import { ApiError, badRequest } from "../api/errors.ts";
import { type Schema, SchemaError } from "../api/schema.ts";
import type { Barbican } from "./state.ts";

const DEFAULT_PAGE = 10;
const LARGEST_PAGE = 100;

export function invalid(schema: string, reason: string): ApiError {
  return badRequest(`Provided object does not match schema '${schema}': ${reason}`);
}

/** A JSON body. Barbican strips the white space around every string in it, a payload included. */
export async function readBody<T>({ request }: Call, name: string, schema: Schema<T>): Promise<T> {
  if (mediaTypeOf(request) !== "application/json") throw unexpectedType("'application/json'");
  try {
    return schema(stripped(await readJson(request)), "");
  } catch (error) {
    if (error instanceof BodyError && error.kind === "syntax") throw badRequest("Malformed JSON");
    throw error instanceof SchemaError ? invalid(name, error.reason) : error;
  }
}

function stripped(value: unknown): unknown {
  if (typeof value === "string") return value.trim();
  if (Array.isArray(value)) return value.map(stripped);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, stripped(inner)]));
}

export function mediaTypeOf({ headers }: Request): string {
  return (headers.get("Content-Type") ?? "").replace(/\s*;.*/, "").toLowerCase();
}

export function unexpectedType(expected: string): ApiError {
  return new ApiError(415, `Unexpected content type. Expected content types are: [${expected}]`);
}

/** One page. As in Barbican, the link to the next has lost the request's filters. */
export function pageOf({ url, region }: Barbican, { query }: Call, plural: string, all: readonly object[]): Reply {
  const offset = Math.max(Math.trunc(Number(query.get("offset"))) || 0, 0);
  const asked = Math.max(Math.trunc(Number(query.get("limit") ?? DEFAULT_PAGE)) || DEFAULT_PAGE, 1);
  const limit = Math.min(asked, LARGEST_PAGE, region.settings.pageSize);
  const next = all.length > offset + limit ? `${url}/${plural}?limit=${limit}&offset=${offset + limit}` : undefined;
  return ok({ [plural]: all.slice(offset, offset + limit), next, total: all.length });
}

/** SQL's LIKE, which ignores case. No pattern lets everything pass. */
export function isLike(text: string | null, pattern: string | null): boolean {
  if (!pattern) return true;
  const source = pattern.replace(/\\?./gs, (token) => {
    if (token === "%") return ".*";
    return token === "_" ? "." : token.slice(-1).replace(/[^\w\s]/, "\\$&");
  });
  return text !== null && new RegExp(`^${source}$`, "is").test(text);
}
