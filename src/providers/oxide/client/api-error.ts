import { type Head, isRecord, parseJson, type Reply, type Request } from "../../../http/message.ts";
import { redactText, secretsOf, showUrl } from "../../../http/redact.ts";
import { mayHaveTakenEffect } from "../../../http/retry.ts";

const LONGEST_REASON = 1000;

const ADVICE: Readonly<Record<number, string>> = {
  401: "The rack refused the token. It may have expired: log in again with `oxide auth login`.",
  403: "The token's user lacks a role for this. Silos, pools and address lots need a fleet role.",
  507: "The rack, or the silo's quota, has no room. Free something, or ask the rack's operator.",
};

/** A refusal by the rack, or by something in front of it. */
export class ApiError extends Error {
  readonly status: number;
  /** The rack's name for the fault, such as `ObjectAlreadyExists`. */
  readonly code: string | undefined;
  /** The rack's own message. */
  readonly reason: string;
  /** A 404 for a missing object, as opposed to a missing path or a proxy's page. */
  readonly isNotFound: boolean;
  /** The reply, if the request may have been carried out all the same. */
  readonly lost: Head | undefined;

  constructor(request: Request, reply: Reply) {
    const body = parseJson(reply.text);
    const { error_code, message, request_id } = isRecord(body) ? body : {};
    const code = typeof error_code === "string" ? error_code : undefined;
    const reason = quote(typeof message === "string" ? message : reply.text, request);
    const isOwn = typeof request_id === "string";
    const summary = `${labelOf(request)} failed with status ${[reply.status, code].filter(Boolean).join(" ")}: ${reason}`;
    const advice = isOwn ? ADVICE[reply.status] : "This reply is not the rack's own. Check the host, and any proxy.";
    super([isOwn ? `${summary} (request ${request_id})` : summary, advice].filter(Boolean).join("\n"));
    this.status = reply.status;
    this.code = code;
    this.reason = reason;
    this.isNotFound = isOwn && reply.status === 404 && code === "ObjectNotFound";
    this.lost = mayHaveTakenEffect(reply) ? { status: reply.status, headers: reply.headers } : undefined;
  }
}

/** The JSON of a successful reply, or `undefined` for an empty one. Any other reply is thrown. */
export function bodyOf(request: Request, reply: Reply): unknown {
  if (reply.status < 200 || reply.status >= 300) throw new ApiError(request, reply);
  if (reply.text.trim() === "") return undefined;
  const body = parseJson(reply.text);
  if (body !== undefined) return body;
  const what = reply.text.trimStart().startsWith("<") ? "an HTML page, not JSON" : "not JSON";
  throw new Error(`${labelOf(request)} answered ${reply.status}, but the reply is ${what}. Check the host.`);
}

/** For a call whose purpose is that something be gone. Use it as `.catch(unlessGone)`. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof ApiError && error.isNotFound)) throw error;
}

function labelOf({ method, url }: Request): string {
  return `${method} ${showUrl(url)}`;
}

function quote(text: string, request: Request): string {
  const line = redactText(text, secretsOf(request)).replace(/[\s\p{Cc}]+/gu, " ");
  return line.trim().slice(0, LONGEST_REASON);
}
