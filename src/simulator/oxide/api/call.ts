import { z } from "zod";
import { malformed } from "./errors.ts";
import { nameOrId } from "./shapes.ts";

const DEFAULT_PAGE_SIZE = 100;

const sortMode = z.enum(["name_ascending", "name_descending", "id_ascending"]);
const pageToken = z.object({ query: z.record(z.string(), z.string()), last_seen: z.string() });

export interface Page<Item> {
  items: Item[];
  next_page: string | null;
}

export interface CallParts {
  readonly version: number;
  readonly path: Readonly<Record<string, string>>;
  readonly query: Readonly<Record<string, string>>;
  readonly body: unknown;
  readonly maxPageSize: number;
}

/** One request, as a handler sees it. */
export class Call {
  /** The leading number of the `api-version`. */
  readonly version: number;
  readonly #parts: CallParts;
  readonly #query: Readonly<Record<string, string>>;
  readonly #lastSeen: string | undefined;

  constructor(parts: CallParts) {
    const { page_token, limit: _, ...query } = parts.query;
    // A token carries the first page's parameters, and those sent beside it count for nothing.
    const token = page_token === undefined ? undefined : readToken(page_token);
    this.version = parts.version;
    this.#parts = parts;
    this.#query = token?.query ?? query;
    this.#lastSeen = token?.last_seen;
  }

  /** A name or id in the path. */
  param(key: string): string {
    return parse(nameOrId, this.#parts.path[key], "bad parameter in URL path");
  }

  query<Value>(key: string, shape: z.ZodType<Value>): Value | undefined {
    return parse(shape.optional(), this.#query[key], `unable to parse query string: ${key}`);
  }

  body<Body>(shape: z.ZodType<Body>): Body {
    return parse(shape, this.#parts.body, "unable to parse JSON body");
  }

  /** The page asked for, by name unless `sort_by` says otherwise. */
  page<Row extends { id: string; name: string }>(rows: readonly Row[]): Page<Row> {
    const mode = this.query("sort_by", sortMode);
    return this.pageBy(rows, (row) => (mode === "id_ascending" ? row.id : row.name), mode === "name_descending");
  }

  /** As on the server, every page with items has a token: only an empty page ends a list. */
  pageBy<Row>(rows: readonly Row[], keyOf: (row: Row) => string, isDescending = false): Page<Row> {
    const limit = parse(z.coerce.number().int().min(1).optional(), this.#parts.query.limit, "unable to parse limit");
    const follows = (key: string, other: string) => (isDescending ? key < other : key > other);
    const items = rows
      .filter((row) => this.#lastSeen === undefined || follows(keyOf(row), this.#lastSeen))
      .sort((a, b) => (follows(keyOf(a), keyOf(b)) ? 1 : -1))
      .slice(0, Math.min(limit ?? DEFAULT_PAGE_SIZE, this.#parts.maxPageSize));
    const last = items.at(-1);
    if (last === undefined) return { items, next_page: null };
    const token = JSON.stringify({ query: this.#query, last_seen: keyOf(last) });
    return { items, next_page: Buffer.from(token).toString("base64url") };
  }
}

function parse<Value>(shape: z.ZodType<Value>, value: unknown, failure: string): Value {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw malformed([failure, issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}

function readToken(text: string): z.infer<typeof pageToken> {
  try {
    return pageToken.parse(JSON.parse(Buffer.from(text, "base64url").toString()));
  } catch {
    throw malformed("unable to parse query string: failed to parse pagination token");
  }
}
