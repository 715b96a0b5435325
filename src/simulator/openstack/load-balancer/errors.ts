import type { Reply } from "../api/call.ts";
import { type ApiError, badRequest, forbidden, notFound } from "../api/errors.ts";

export const invalid = (detail: string): ApiError => badRequest(`Validation failure: ${detail}`);

export const invalidOption = (value: string, option: string): ApiError =>
  badRequest(`${value} is not a valid option for ${option}`);

export const missing = (noun: string, id: string): ApiError => notFound(`${noun} ${id} not found.`);

export const notAllowed = (): ApiError => forbidden("Policy does not allow this request to be performed.");

export function octaviaErrorReply({ status, message }: ApiError): Reply {
  return { status, body: { faultcode: status < 500 ? "Client" : "Server", faultstring: message, debuginfo: null } };
}
