import { createHash } from "node:crypto";
import { extname } from "node:path";
import { accepted, noContent, type Reply } from "../api/call.ts";
import { badRequest, fail, unsupported } from "../api/errors.ts";
import { isTrue } from "../api/values.ts";
import {
  type Container,
  current,
  type Data,
  LARGEST_KEPT,
  namesIn,
  receive,
  type Stored,
  type SwiftObject,
} from "./state.ts";
import { remove, store } from "./versions.ts";
import { pathIn, refusal, type Visit, withMetadata } from "./wire.ts";

const KEPT_HEADERS = [
  "cache-control",
  "content-disposition",
  "content-encoding",
  "content-language",
  "content-type",
  "expires",
  "x-object-manifest",
  "x-robots-tag",
];
const TYPES: Readonly<Record<string, string>> = {
  ".css": "text/css",
  ".html": "text/html",
  ".jpg": "image/jpeg",
  ".js": "text/javascript",
  ".json": "application/json",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};
const LARGEST_OBJECT = 5_368_709_122;

export async function serveObject(visit: Visit, containerName: string, name: string): Promise<Reply> {
  const { request, account, query } = visit;
  if (request.headers.has("X-Symlink-Target")) throw unsupported("symlinks");
  if (/put|delete/.test(query.get("multipart-manifest") ?? "")) throw unsupported("static large objects");
  const container = account.containers.get(containerName) ?? fail(refusal(404));
  if (request.method === "PUT") return put(visit, container, name);
  if (request.method === "DELETE") return remove(visit, container, name) ? noContent() : fail(refusal(404));

  const wanted = query.get("version-id");
  const object = wanted
    ? container.objects.get(name)?.find(({ versionId }) => versionId === wanted)
    : current(container, name);
  if (!object || object.isDeleteMarker) throw refusal(404);
  if (request.method !== "POST") return show(visit, object);
  object.headers = headersAfter({ "content-type": object.headers["content-type"] ?? "" }, request.headers);
  return accepted();
}

function show(visit: Visit, object: SwiftObject): Reply {
  const data = visit.query.get("multipart-manifest") === "get" ? object.data : dataOf(visit, object);
  const isPublic = (name: string) => !name.startsWith("x-object-meta-") || name.startsWith("x-object-meta-public-");
  const isSigned = visit.query.has("temp_url_sig");
  // A version is reached through a symlink, which alone has the expiry.
  const isLinked = object.versionId !== "null" && visit.query.get("symlink") !== "get";
  const isShown = (name: string) => (!isSigned || isPublic(name)) && !(isLinked && name === "x-delete-at");
  const headers = {
    ...Object.fromEntries(Object.entries(object.headers).filter(([name]) => isShown(name))),
    ...(isLinked && { "content-location": `${visit.url.pathname}?version-id=${object.versionId}` }),
    ...factsOf(object),
    etag: data === object.data ? data.md5 : `"${data.md5}"`,
    "content-length": String(data.size),
  };
  if (visit.request.method === "HEAD") return { status: 200, headers };
  return { status: 200, headers, body: data.bytes ?? fail(unsupported("reading back more than 1 MiB")) };
}

function factsOf({ timestamp, versionId }: SwiftObject): Stored {
  return {
    "x-timestamp": timestamp,
    "last-modified": new Date(Math.ceil(Number(timestamp)) * 1000).toUTCString(),
    ...(versionId !== "null" && { "x-object-version-id": versionId }),
  };
}

/** A manifest stands for its segments, and its checksum is that of theirs. */
function dataOf({ account }: Visit, object: SwiftObject): Data {
  const manifest = object.headers["x-object-manifest"];
  if (!manifest) return object.data;
  const [name, prefix] = pathIn(manifest);
  const container = account.containers.get(name) ?? fail(refusal(404));
  const parts = namesIn(container, prefix).flatMap((segment) => current(container, segment)?.data ?? []);
  const size = parts.reduce((sum, part) => sum + part.size, 0);
  const md5 = createHash("md5").update(parts.map((part) => part.md5).join(""));
  const bytes = size <= LARGEST_KEPT ? Buffer.concat(parts.flatMap((part) => part.bytes ?? [])) : undefined;
  return { size, md5: md5.digest("hex"), bytes };
}

async function put(visit: Visit, container: Container, name: string): Promise<Reply> {
  const { headers: given, body } = visit.request;
  const length = Buffer.byteLength(name);
  if (length > 1024) throw badRequest(`Object name length of ${length} longer than 1024`);
  if (Number(given.get("Content-Length")) > LARGEST_OBJECT) throw refusal(413);

  const from = given.get("X-Copy-From");
  const original = from ? await copyOf(visit, from) : undefined;
  const isConditional = given.get("If-None-Match") === "*";
  if (original && isConditional) return { status: 304 };
  const headers = headersAfter(original?.headers ?? {}, given);
  if (!headers["content-type"] || isTrue(given.get("X-Detect-Content-Type"))) {
    headers["content-type"] = TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";
  }

  const data = original?.data ?? (await receive(body ?? []));
  if (isConditional && current(container, name)) throw refusal(412);
  const expected = given.get("ETag")?.replaceAll('"', "").toLowerCase();
  if (!original && expected && expected !== data.md5) throw refusal(422);
  return { status: 201, headers: { ...factsOf(store(visit, container, name, { data, headers })), etag: data.md5 } };
}

async function copyOf(visit: Visit, from: string): Promise<{ data: Data; headers: Stored }> {
  if (!visit.isOwner) throw refusal(401);
  const [container, name] = pathIn(from);
  const original = current(visit.account.containers.get(container), name) ?? fail(refusal(404));
  const { "x-object-manifest": _, ...headers } = original.headers;
  const data = dataOf(visit, original);
  return { headers, data: data.bytes ? await receive([data.bytes]) : data };
}

function headersAfter(base: Stored, given: Headers): Stored {
  const manifest = given.get("X-Object-Manifest");
  if (manifest && !pathIn(manifest).every(Boolean)) {
    throw badRequest("X-Object-Manifest must be in the format container/prefix");
  }
  const kept = Object.fromEntries([...given].filter(([name, value]) => value && KEPT_HEADERS.includes(name)));
  return withMetadata({ ...base, ...kept, ...expiryIn(given) }, given, "object");
}

function expiryIn(given: Headers): Stored {
  const name = ["X-Delete-After", "X-Delete-At"].find((header) => given.has(header));
  if (!name) return {};
  const text = given.get(name) ?? "";
  if (!/^-?\d+$/.test(text)) throw badRequest(`Non-integer ${name}`);
  const now = Math.floor(Date.now() / 1000);
  const time = Number(text) + (name === "X-Delete-After" ? now : 0);
  if (time <= now) throw badRequest(`${name} in past`);
  return { "x-delete-at": String(time) };
}
