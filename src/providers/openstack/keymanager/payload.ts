import { Readable } from "node:stream";
import type { Cloud } from "../client/index.ts";
import { secrets } from "./api.ts";

const TEXT = "text/plain";
/** Barbican takes this type only in the request that creates the secret. */
export const PKCS8: string = "application/pkcs8";
export const CONTENT_TYPES: readonly string[] = [TEXT, "application/octet-stream", PKCS8];

/** A payload as a configuration or state has it. */
export interface Payload {
  readonly text: string;
  readonly type: string;
  readonly encoding: string | null;
}

export function normalContentType(type: string): string {
  return type.toLowerCase().replace(/\s*;\s*charset=utf-8$/, "");
}

export function isText(type: string): boolean {
  return normalContentType(type).startsWith("text/");
}

/** Barbican stores text as it is, whatever the encoding says. */
export function isEncoded({ type, encoding }: Payload): boolean {
  return encoding === "base64" && !isText(type);
}

export function isBase64(text: string): boolean {
  return /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}(==)?|[A-Za-z\d+/]{3}=?)?$/.test(text.replace(/\s/g, ""));
}

export function bytesOf(payload: Payload): Buffer {
  return Buffer.from(payload.text, isEncoded(payload) ? "base64" : "utf8");
}

/** White space around plain text is no difference, as with the incumbent: some clients strip it on the way in. */
export function holds(stored: Buffer, payload: Payload): boolean {
  if (stored.equals(bytesOf(payload))) return true;
  return isText(payload.type) && stored.toString().trim() === payload.text.trim();
}

/** Text as it is, and anything else in base64. */
export function shown(stored: Buffer, type: string): { payload: string; payload_content_encoding?: "base64" } {
  if (isText(type)) return { payload: stored.toString() };
  return { payload: stored.toString("base64"), payload_content_encoding: "base64" };
}

export async function readPayload(cloud: Cloud, id: string, type: string): Promise<Buffer> {
  // Asking for bytes spares them any conversion, and keeps them out of the log.
  const headers = { accept: isText(type) ? TEXT : "application/octet-stream" };
  const { bytes } = await cloud.exchange(secrets.service, {
    method: "GET",
    path: [...secrets.path, id, "payload"],
    headers,
  });
  if (!bytes?.length) throw new Error("Barbican's reply holds no payload.");
  return bytes;
}

/** Fills a secret that is still empty. Sent as JSON, the payload would lose the white space around it. */
export async function storePayload(cloud: Cloud, id: string, payload: Payload): Promise<void> {
  const bytes = bytesOf(payload);
  await cloud.call(secrets.service, {
    method: "PUT",
    path: [...secrets.path, id],
    headers: { "content-type": normalContentType(payload.type) },
    upload: { open: () => Readable.from([bytes]), length: bytes.length },
    repeatable: false,
    tookEffect: async (looking) => (await looking.get(secrets, id)).content_types !== undefined,
  });
}
