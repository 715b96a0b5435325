import { unescape as percentDecoded } from "node:querystring";
import type { Call, Reply } from "../api/call.ts";
import { ApiError, badRequest } from "../api/errors.ts";
import type { Account, Stored, Swift } from "./state.ts";

export type Level = "account" | "container" | "object";

/** An allowed request, and the account that it is for. */
export interface Visit extends Call {
  readonly swift: Swift;
  readonly account: Account;
  /** False for one that a temporary URL or a public container let in. */
  readonly isOwner: boolean;
}

export const PAGES: Readonly<Record<number, string>> = {
  401: "This server could not verify that you are authorized to access the document you requested.",
  403: "Access was denied to this resource.",
  404: "The resource could not be found.",
  405: "The method is not allowed for this resource.",
  409: "There was a conflict when trying to complete your request.",
  412: "A precondition for this request was not met.",
  413: "The body of your request was too large for this server.",
  422: "Unable to process the contained instructions",
};

/** A refusal in Swift's stock words. */
export function refusal(status: number): ApiError {
  return new ApiError(status, "");
}

export function textReply(status: number, text: string, headers: Stored): Reply {
  return { status, body: Buffer.from(text), headers };
}

/** A header's `container/rest`, unescaped and split. */
export function pathIn(header: string): [container: string, rest: string] {
  const [container = "", ...rest] = percentDecoded(header).replace(/^\//, "").split("/");
  return [container, rest.join("/")];
}

/** `stored` after the request's metadata is applied. An empty value, or an `X-Remove-` header, takes a key away. */
export function withMetadata(stored: Stored, headers: Headers, level: Level): Stored {
  const prefix = `x-${level}-meta-`;
  const result = { ...stored };
  for (const [given, value] of headers) {
    const name = given.replace(/^x-remove-/, "x-");
    // Swift's web server drops a header with an underscore.
    if (!name.startsWith(prefix) || name.includes("_")) continue;
    if (name.length - prefix.length > 128) throw badRequest(`Metadata name too long: ${name}`);
    if (value.length > 256) throw badRequest(`Metadata value longer than 256: ${name}`);
    result[name] = given.startsWith("x-remove-") ? "" : value;
  }
  const kept = Object.entries(result).filter(([, value]) => value !== "");
  const entries = kept.filter(([name]) => name.startsWith(prefix));
  if (entries.length > 90) throw badRequest("Too many metadata items; max 90");
  if (entries.flat().join("").length - entries.length * prefix.length > 4096) {
    throw badRequest("Total metadata too large; max 4096");
  }
  return Object.fromEntries(kept);
}
