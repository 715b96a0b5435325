import type { Reply } from "../api/call.ts";
import { ApiError, unsupported } from "../api/errors.ts";
import { byBytes, type Stored } from "./state.ts";
import { textReply, type Visit } from "./wire.ts";

export interface Row {
  readonly name: string;
  readonly version_id?: string;
  readonly [fact: string]: unknown;
}

export function listedTime(timestamp: string): string {
  return new Date(Number(timestamp) * 1000).toISOString().replace("Z", "000");
}

/** Answers a GET or a HEAD of an account or a container. `rows` come in the order of their names. */
export function listing(visit: Visit, headers: Stored, rows: () => Row[]): Reply {
  const { request, query, swift } = visit;
  const format = query.get("format") ?? (request.headers.get("Accept")?.includes("json") ? "json" : "plain");
  const type = { "content-type": `${format === "json" ? "application/json" : "text/plain"}; charset=utf-8` };
  if (request.method === "HEAD") return { status: 204, headers: { ...headers, ...type } };
  if (format === "xml" || query.has("reverse") || query.has("path")) throw unsupported("this kind of listing");

  const limit = Number(query.get("limit") || 10_000);
  if (limit > 10_000) throw new ApiError(412, "Maximum limit is 10000");
  const page = folded(
    rows().filter((row) => isInRange(row, query)),
    query,
  ).slice(0, Math.min(limit, swift.region.settings.pageSize));
  if (format === "json") return textReply(200, JSON.stringify(page), { ...headers, ...type });
  if (page.length === 0) return { status: 204, headers };
  const lines = page.map((row) => `${"subdir" in row ? row.subdir : row.name}\n`);
  return textReply(200, lines.join(""), { ...headers, ...type });
}

function isInRange({ name, version_id }: Row, query: URLSearchParams): boolean {
  const end = query.get("end_marker");
  if (!name.startsWith(query.get("prefix") ?? "") || (end && byBytes(name, end) >= 0)) return false;
  const order = byBytes(name, query.get("marker") ?? "");
  return order > 0 || (order === 0 && Number(version_id) < Number(query.get("version_marker")));
}

/** Names that go on past the delimiter become one row. */
function folded(rows: Row[], query: URLSearchParams): (Row | { subdir: string })[] {
  const delimiter = query.get("delimiter");
  if (!delimiter) return rows;
  const seen = new Set([query.get("marker")]);
  return rows.flatMap((row): (Row | { subdir: string })[] => {
    const at = row.name.indexOf(delimiter, query.get("prefix")?.length);
    if (at < 0) return [row];
    const subdir = row.name.slice(0, at + delimiter.length);
    if (seen.has(subdir)) return [];
    seen.add(subdir);
    return [{ subdir }];
  });
}
