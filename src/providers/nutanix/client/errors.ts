import { uncertainAdvice } from "../../../http/advice.ts";
import { type Head, isRecord, parseJson, type Reply, type Request } from "../../../http/message.ts";
import { Unclaimed } from "../../../http/recover.ts";
import { redactText, secretsOf, showUrl } from "../../../http/redact.ts";
import { mayHaveTakenEffect } from "../../../http/retry.ts";

const LONGEST_REASON = 1000;

const ADVICE: Readonly<Record<number, string>> = {
  401: "Prism Central refused the login. Check username and password, or api_key. Repeated failures lock the account.",
  403: "The user's roles do not allow this.",
  429: "Prism Central is limiting requests. Something else may be using the same account.",
};

/** One of Prism's own messages, from either generation of the API. */
export interface Message {
  /** Such as `VMM-30100`, `VM_ETAG_MISMATCH` or `ENTITY_NOT_FOUND`. */
  readonly codes: readonly string[];
  readonly text: string;
}

/** A refusal by Prism Central: of a call, or of the task that the call started. */
export class PrismError extends Error {
  /** The HTTP status. A task has none. */
  readonly status: number | undefined;
  readonly messages: readonly Message[];
  /** The reply to a write, if it leaves open whether the write took effect. */
  readonly lost: Head | undefined;

  constructor(message: string, messages: readonly Message[], status?: number, lost?: Head) {
    super(message);
    this.status = status;
    this.messages = messages;
    this.lost = lost;
  }

  /** Whether any code or text matches. */
  says(pattern: RegExp): boolean {
    return this.messages.some(({ codes, text }) => [...codes, text].some((words) => pattern.test(words)));
  }

  /** A 404 for a missing object, as opposed to a missing path or a proxy's page. */
  get isNotFound(): boolean {
    return this.status === 404 && this.messages.some(({ codes }) => codes.some(isAboutAnObject));
  }

  /** Prism itself judged the request, as opposed to a gateway, a login or a rate limit that kept it from doing so. */
  get isVerdict(): boolean {
    return this.messages.length > 0 && [400, 403, 404, 409, 412, 422].includes(this.status ?? 0);
  }

  /** Someone else changed the object since it was read. */
  get isStale(): boolean {
    return this.status === 412 || this.says(/etag.?mismatch|spec.version.mismatch|CONCURRENT_REQUESTS/i);
  }
}

/** A write whose reply was lost, and whose repeats have not settled what became of it. */
export class InDoubt extends Error {
  constructor(cause: Error) {
    super(`${cause.message}\nThe reply to an earlier attempt was lost, so that one may have taken effect.`, { cause });
  }
}

/** The error for a create that may have made an object whose id was never learnt. A name does not make one ours. */
export function unnamed(noun: string, cause: string, namesakes: readonly string[]): Error {
  const advice = `The ${noun} may exist, or appear later: look for it, and import or delete it before trying again.`;
  return new Error(`${cause}\n\n${namesakes.length > 0 ? new Unclaimed(noun, namesakes).message : advice}`);
}

/** The gateway's own codes start with PLAT, and v3 has one reason for a missing object. */
function isAboutAnObject(code: string): boolean {
  return code === "ENTITY_NOT_FOUND" || /^(?!PLAT-)[A-Z]+-\d+$/.test(code);
}

/** The JSON of a successful reply, or `undefined` for an empty one. Any other reply is thrown. */
export function bodyOf(request: Request, reply: Reply): unknown {
  const body = parseJson(reply.text);
  const label = `${request.method} ${showUrl(request.url)}`;
  if (reply.status < 200 || reply.status >= 300) {
    const messages = messagesIn(body);
    const words = redactText(describe(messages) || reply.text, secretsOf(request)).replace(/[\s\p{Cc}]+/gu, " ");
    const requestId = request.headers?.["ntnx-request-id"];
    const summary = `${label} failed with status ${reply.status}: ${words.trim().slice(0, LONGEST_REASON)}`;
    const lines = [requestId ? `${summary} (request ${requestId})` : summary, ADVICE[reply.status]];
    const isLost = request.effect !== "none" && mayHaveTakenEffect(reply);
    if (isLost && request.effect === "once") lines.push(uncertainAdvice);
    const lost = isLost ? { status: reply.status, headers: {} } : undefined;
    throw new PrismError(lines.filter(Boolean).join("\n"), messages, reply.status, lost);
  }
  if (body !== undefined || reply.text.trim() === "") return body;
  const what = reply.text.trimStart().startsWith("<") ? "an HTML page, not JSON" : "not JSON";
  throw new Error(`${label} answered ${reply.status}, but the reply is ${what}. Check endpoint and port.`);
}

export function taskFailure(id: string, status: string, messages: readonly Message[]): PrismError {
  return new PrismError(`Task ${id} ended as ${status}: ${describe(messages) || "Prism gives no reason."}`, messages);
}

/** For a call whose purpose is that something be gone. Use it as `.catch(unlessGone)`. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof PrismError && error.isNotFound)) throw error;
}

/** For a read that only adds to what is known, and that a role or an older server may deny. Use it in `.catch`. */
export function unlessDenied(error: unknown): undefined {
  if (!(error instanceof PrismError && [400, 403, 405, 501].includes(error.status ?? 0))) unlessGone(error);
}

/** Reads a list of v4 or v3 messages. */
export function toMessages(list: unknown): Message[] {
  const isText = (value: unknown): value is string => typeof value === "string" && value !== "";
  return (Array.isArray(list) ? list : []).filter(isRecord).map((item) => ({
    codes: [item.code, item.errorGroup, item.reason].filter(isText),
    text: [item.attributePath, item.message].filter(isText).join(": "),
  }));
}

function messagesIn(body: unknown): Message[] {
  if (!isRecord(body)) return [];
  const error = isRecord(body.data) ? body.data.error : body.message_list;
  return toMessages(isRecord(error) ? error.validationErrorMessages : error);
}

function describe(messages: readonly Message[]): string {
  return messages.map(({ codes, text }) => (codes.length > 0 ? `${text} (${codes.join(", ")})` : text)).join("; ");
}
