import { uncertainAdvice } from "../../../http/advice.ts";
import { isRecord, parseJson, type Reply, type Request } from "../../../http/message.ts";
import type { MaybeLost } from "../../../http/recover.ts";
import { redactText, secretsOf, showUrl } from "../../../http/redact.ts";
import { mayHaveTakenEffect } from "../../../http/retry.ts";
import type { ApiFailure } from "./cloud.ts";

/** A request and the reply that it got. */
export interface Answer {
  readonly request: Request;
  readonly reply: Reply;
}

interface Fault {
  readonly message: string;
  readonly type?: string;
  /** Whether only an OpenStack service writes a body of this shape. */
  readonly isOwn: boolean;
  /** Set where the body's shape, and not its words, shows that no handler took the request. */
  readonly isUnrouted?: boolean;
}

const longestReason = 1000;

/** A refusal by a service, or by something in front of it. */
export class ApiError extends Error implements ApiFailure, MaybeLost {
  readonly status: number;
  readonly reason: string;
  readonly type: string | undefined;
  readonly isNotFound: boolean;
  readonly lost: Reply | undefined;

  /** `advice` replaces the usual "what to try". */
  constructor(answer: Answer, advice?: string) {
    const { request, reply } = answer;
    const fault = faultOf(reply.text);
    const reason = quote(fault.message, request);
    const isOwn = fault.isOwn || requestIdOf(reply) !== undefined;
    // Trove, which sends no request id, calls a missing path `itemNotFound` too.
    const isUnrouted = isUnknownPath(requestIdOf(reply) ? fault : { ...fault, type: undefined });
    // Swift words a missing object as others do an unknown path, and a reply to HEAD has no words to go by.
    const namesObject = isOwn && request.method !== "HEAD" && !isUnrouted;
    const isNotFound = reply.status === 404 && (namesObject || reply.headers["x-trans-id"] !== undefined);

    const status = `${reply.status}${fault.type ? ` ${fault.type}` : ""}`;
    const summary = `${labelOf(request)} failed with status ${status}${reason ? `: ${reason}` : ""}`;
    const whatToTry = advice ?? (isNotFound ? undefined : adviceFor(answer, `${fault.type} ${reason}`, isOwn));
    super([summary + requestIdNote(reply), whatToTry].filter(Boolean).join("\n"));
    this.status = reply.status;
    this.reason = reason;
    this.type = fault.type;
    this.isNotFound = isNotFound;
    this.lost = request.effect === "once" && mayHaveTakenEffect(reply) ? reply : undefined;
  }
}

/** Whether the service itself answered this very request with "not found". */
export function isGone(answer: Answer): boolean {
  return answer.reply.status === 404 && new ApiError(answer).isNotFound;
}

/** The JSON of a successful reply, or `undefined` for an empty one. Any other reply is thrown. */
export function bodyOf(answer: Answer): unknown {
  const { status, text } = answer.reply;
  if (status < 200 || status >= 300) throw new ApiError(answer);
  if (text.trim() === "") return undefined;
  const body = parseJson(text);
  if (body !== undefined) return body;
  // Some actions answer with the web framework's own page for "202 Accepted".
  if (status === 202 && requestIdOf(answer.reply)) return undefined;
  if (!text.trimStart().startsWith("<")) throw unexpectedReply(answer, "is not JSON");
  const title = /<title>([^<]{1,200})</i.exec(text)?.[1];
  throw unexpectedReply(answer, `is an HTML page${title ? ` ("${quote(title, answer.request)}")` : ""}, not JSON`);
}

/** A successful reply that is not what the API sends. `complaint` follows "the reply". */
export function unexpectedReply({ request, reply }: Answer, complaint: string): MaybeLost {
  const lines = [
    `${labelOf(request)} answered ${reply.status}, but the reply ${complaint}${requestIdNote(reply)}.`,
    "Check that this URL is the service's API, and not a dashboard or a proxy's page.",
  ];
  if (request.effect !== "once") return new Error(lines.join("\n"));
  return Object.assign(new Error([...lines, uncertainAdvice].join("\n")), { lost: reply });
}

function labelOf(request: Request): string {
  return `${request.method} ${showUrl(request.url)}`;
}

function requestIdOf({ headers }: Reply): string | undefined {
  return headers["x-openstack-request-id"] ?? headers["x-compute-request-id"] ?? headers["x-trans-id"];
}

function requestIdNote(reply: Reply): string {
  const id = requestIdOf(reply);
  return id ? ` (request ${id})` : "";
}

/** A server's words on one line, without markup or the request's secrets. */
function quote(text: string, request: Request): string {
  const line = redactText(text, secretsOf(request))
    .slice(0, 16 * longestReason)
    .replace(/<(head|script|style)\b[\s\S]*?(<\/\1>|$)/gi, " ")
    .replace(/<(!doctype|\/?(html|body|title|h\d|p|br|hr|div|span|center|a|b|pre|address))\b[^<>]*>/gi, " ")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > longestReason ? `${line.slice(0, longestReason)}…` : line;
}

function faultOf(text: string): Fault {
  const body = parseJson(text);
  if (!isRecord(body)) return { message: text, isOwn: false };
  // Designate.
  if (typeof body.type === "string" && typeof body.request_id === "string") {
    return {
      message: [body.message, ...detailsOf(body.errors)].filter(Boolean).join(" "),
      type: body.type,
      isOwn: true,
      // A missing object has a type of its own, such as zone_not_found.
      isUnrouted: body.type === "not_found",
    };
  }
  // Barbican describes a missing object, but not a missing path.
  if (typeof body.title === "string" && body.description === "") return { message: "", isOwn: false, isUnrouted: true };
  // Heat, which withholds the message of an exception that it does not know to be safe.
  if (isRecord(body.error) && typeof body.error.type === "string" && typeof body.explanation === "string") {
    return { message: String(body.error.message ?? body.explanation), type: body.error.type, isOwn: true };
  }
  // Magnum, which gives no detail for a missing path.
  if (Array.isArray(body.errors)) {
    const details = detailsOf(body).join(" ");
    return { message: details || text, isOwn: false, isUnrouted: !details };
  }
  // Glance, Barbican, and any service's framework, put the message at the top.
  const message = body.message ?? body.faultstring ?? body.description ?? body.NeutronError;
  if (typeof message === "string") return { message, isOwn: false };

  for (const [name, fault] of Object.entries(body)) {
    if (!isRecord(fault) || typeof fault.message !== "string") continue;
    const { message, type, title } = fault;
    if (name === "NeutronError") return { message, type: typeof type === "string" ? type : undefined, isOwn: true };
    // Keystone. Gateways use this shape too, but without a title.
    if (name === "error") return { message, isOwn: typeof title === "string" };
    // Nova, Cinder and Trove.
    return { message, type: name, isOwn: name === "itemNotFound" };
  }
  return { message: text, isOwn: false };
}

/** The texts in `{ errors: [...] }`. */
function detailsOf(report: unknown): string[] {
  const errors = isRecord(report) && Array.isArray(report.errors) ? report.errors.filter(isRecord) : [];
  return errors
    .map((error) => error.detail ?? error.message ?? error.description)
    .filter((detail) => typeof detail === "string");
}

/** A service that lacks a path answers in its framework's stock words, where it would name a missing object. */
function isUnknownPath({ message, type, isUnrouted }: Fault): boolean {
  if (isUnrouted) return true;
  if (/API version \S+ is not supported on this method/.test(message)) return true;
  if (type !== undefined && type !== "HTTPNotFound") return false;
  const words = message
    .slice(0, longestReason)
    .replace(/<[^<>]*>|404|Not Found/g, " ")
    .trim();
  return words === "The resource could not be found." || words.startsWith("The requested URL was not found");
}

function adviceFor({ request, reply }: Answer, words: string, isOwn: boolean): string | undefined {
  const { status, headers } = reply;
  if (request.effect === "once" && mayHaveTakenEffect(reply)) return uncertainAdvice;
  if (status < 500 && /OverQuota|quota exceeded|exceeds? .*quota|LimitExceeded|overLimit/i.test(words)) {
    return "The project is at a quota or limit. Free something, or ask the cloud's operator to raise it.";
  }
  switch (status) {
    case 401:
      return "The service refused the token. It may have expired or been revoked: check the credentials and allow_reauth.";
    case 403:
      return "The cloud does not allow this. Check the user's roles, and the project that the login is scoped to.";
    case 404:
      return isOwn
        ? "The service does not offer this path to this user. Check the endpoint's URL, and that the cloud has the extension."
        : "This reply is not the service's own, so it does not show that anything is gone. Check the endpoint's URL and any proxy.";
    case 406:
      return "The cloud may lack the microversion. For compute, OS_COMPUTE_API_VERSION sets a ceiling.";
    case 407:
      return "The proxy wants a login. Check the user name and password in HTTP_PROXY.";
    case 409:
      return /already exists|duplicate|Exists\b|attempting to store/i.test(words)
        ? "It already exists. Import the existing object, or change this one so that they differ."
        : undefined;
    case 413:
      return "The request is over a size limit or a quota. Make it smaller, or ask the cloud's operator.";
    case 429: {
      const wait = headers["retry-after"] ? ` (Retry-After: ${headers["retry-after"]})` : "";
      return `The cloud is limiting requests${wait}. Raise max_retries, or lower -parallelism.`;
    }
    default:
      return undefined;
  }
}
