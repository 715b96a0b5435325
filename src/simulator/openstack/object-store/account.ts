import { noContent, type Reply } from "../api/call.ts";
import { listedTime, listing } from "./listing.ts";
import { byBytes, usageOf } from "./state.ts";
import { refusal, type Visit, withMetadata } from "./wire.ts";

export function serveAccount(visit: Visit): Reply {
  const { request, account } = visit;
  if (request.method === "POST") {
    account.headers = withMetadata(account.headers, request.headers, "account");
    return noContent();
  }
  if (request.method !== "GET" && request.method !== "HEAD") throw refusal(405);

  const rows = [...account.containers]
    .map(([name, container]) => ({ name, ...usageOf(container), last_modified: listedTime(container.timestamp) }))
    .sort((a, b) => byBytes(a.name, b.name));
  const total = (field: "count" | "bytes") => String(rows.reduce((sum, row) => sum + row[field], 0));
  const headers = {
    ...account.headers,
    "x-timestamp": account.timestamp,
    "x-account-container-count": String(rows.length),
    "x-account-object-count": total("count"),
    "x-account-bytes-used": total("bytes"),
  };
  return listing(visit, headers, () => rows);
}
