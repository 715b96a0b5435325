import { type ServerResponse, STATUS_CODES } from "node:http";
import { isObject } from "../core/json.ts";

/** A proxy's own page, which has none of the service's headers. */
export function proxyPage(status: number): Response {
  const title = `${status} ${STATUS_CODES[status]}`;
  const page = `<html><head><title>${title}</title></head><body><h1>${title}</h1>An injected fault</body></html>\n`;
  return new Response(page, {
    status,
    headers: { "content-type": "text/html", ...(status === 429 && { "retry-after": "1" }) },
  });
}

/** The reply with only the first `share` of its items, or undefined if it is not a JSON list that has any. */
export async function shortened(reply: Response, share: number): Promise<Response | undefined> {
  if (reply.status !== 200 || !reply.headers.get("content-type")?.includes("json")) return undefined;
  const body: unknown = await reply
    .clone()
    .json()
    .catch(() => undefined);
  const items = itemsOf(body);
  if (!items?.length) return undefined;
  items.length = Math.floor(items.length * share);
  const headers = new Headers(reply.headers);
  headers.delete("content-length");
  return new Response(JSON.stringify(body), { headers });
}

/** A list is an array, bare or in an envelope. What has an id is an object, whatever arrays it holds. */
function itemsOf(body: unknown): unknown[] | undefined {
  if (Array.isArray(body)) return body;
  if (!isObject(body) || "id" in body || "uuid" in body) return undefined;
  return Object.entries(body)
    .filter(([name]) => !name.endsWith("links"))
    .map(([, value]) => value)
    .find(Array.isArray);
}

/** Promises the whole body, sends half, and hangs up. A reply without a body is lost altogether. */
export async function sendHalf(reply: Response, outgoing: ServerResponse): Promise<void> {
  const body = Buffer.from(await reply.arrayBuffer());
  if (body.length > 0) {
    outgoing.writeHead(reply.status, { ...Object.fromEntries(reply.headers), "content-length": body.length });
    await new Promise((resolve) => {
      outgoing.once("close", resolve);
      outgoing.write(body.subarray(0, body.length >> 1), resolve);
    });
  }
  outgoing.destroy();
}
