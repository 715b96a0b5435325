// Swift keeps everything but an object's data in headers.
import type { Call, Cloud, Headers, Location } from "../client/index.ts";
import { unlessGone } from "../errors.ts";

/** One row of a container's listing. */
export interface Entry {
  readonly name: string;
  /** Only in a listing of versions. */
  readonly version_id?: string;
}

export const accountAt = (project?: string): Location => ({ path: [], project });
export const containerAt = (name: string): Location => ({ path: [name] });
export const objectAt = (container: string, name: string): Location => ({ path: [container], objectName: name });

/** Sends one request. Header values are UTF-8 on the wire, where Node takes each character for a byte. */
export async function send(cloud: Cloud, call: Call): Promise<{ status: number; headers: Headers }> {
  const reply = await cloud.exchange("object-store", { ...call, headers: recoded(call.headers, "utf8", "latin1") });
  return { status: reply.status, headers: recoded(reply.headers, "latin1", "utf8") };
}

function recoded(headers: Headers | undefined, from: BufferEncoding, to: BufferEncoding): Headers {
  return Object.fromEntries(
    Object.entries(headers ?? {}).map(([name, value]) => [name, value && Buffer.from(value, from).toString(to)]),
  );
}

/** The newest replica's headers, since any one may lag behind. `undefined` if Swift itself says there is nothing. */
export async function find(cloud: Cloud, at: Location, query?: Call["query"]): Promise<Headers | undefined> {
  const reply = await send(cloud, { ...at, method: "HEAD", query, headers: { "x-newest": "true" } }).catch(unlessGone);
  if (reply && !reply.headers["x-trans-id"] && !reply.headers["x-timestamp"]) {
    throw new Error(
      `${await cloud.urlOf("object-store", at)} answered ${reply.status}, but not as Swift does. ` +
        "Check that this URL is the service's API, and not a dashboard or a proxy's page.",
    );
  }
  return reply?.headers;
}

/** Sets headers of an account or a container, which keep all others. An empty change is not sent. */
export async function post(cloud: Cloud, at: Location, headers: Headers): Promise<void> {
  if (Object.keys(headers).length > 0) await send(cloud, { ...at, method: "POST", headers });
}

/** An account's or a container's listing, a page at a time. Only an empty page ends it, as a cloud may cap pages at any size. */
export async function* pagesOf(cloud: Cloud, at: Location, versions = false): AsyncGenerator<readonly Entry[]> {
  const [container] = at.path;
  const what = container === undefined ? "the account" : `container ${JSON.stringify(container)}`;
  for (let last: Entry | undefined; ; ) {
    const query = {
      format: "json",
      limit: 1000,
      marker: last?.name,
      ...(versions && { versions: "", version_marker: last?.version_id }),
    };
    const page = (await cloud.call<unknown>("object-store", { ...at, method: "GET", query })) ?? [];
    if (!isListing(page)) throw new Error(`The reply for ${what} is not a listing.`);
    const next = page.at(-1);
    if (!next) return;
    if (next.name === last?.name && next.version_id === last.version_id) {
      throw new Error(`The listing of ${what} repeats a page.`);
    }
    yield page;
    last = next;
  }
}

function isListing(body: unknown): body is Entry[] {
  return Array.isArray(body) && body.every((entry) => typeof entry?.name === "string");
}

/** Splits `container/object` at its first slash. */
export function splitPath(path: string): [container: string, object: string] {
  const [container = "", ...rest] = path.split("/");
  return [container, rest.join("/")];
}

/** Headers that name a container or an object hold it escaped, as in a URL. */
export function escaped(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** Swift also takes such a header unescaped, and then returns it so. */
export function unescaped(header: string): string {
  try {
    return decodeURIComponent(header);
  } catch {
    return header;
  }
}
