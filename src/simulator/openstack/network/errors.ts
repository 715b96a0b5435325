import type { Reply } from "../api/call.ts";
import { type ApiError, badRequest, conflict, forbidden } from "../api/errors.ts";

const PLAIN_TYPES: Readonly<Record<number, string>> = {
  400: "HTTPBadRequest",
  403: "HTTPForbidden",
  404: "HTTPNotFound",
  413: "HTTPRequestEntityTooLarge",
  501: "HTTPNotImplemented",
};

export function neutronErrorReply({ status, type, message }: ApiError): Reply {
  const NeutronError = { type: type ?? PLAIN_TYPES[status] ?? "HTTPInternalServerError", message, detail: "" };
  return { status, body: { NeutronError } };
}

export function invalidInput(reason: string): ApiError {
  return badRequest(`Invalid input for operation: ${reason}.`, "InvalidInput");
}

export function badResourceRequest(resource: string, reason: string): ApiError {
  return badRequest(`Bad ${resource} request: ${reason}.`, "BadRequest");
}

export function disallowed(action: string, attribute?: string): ApiError {
  const rule = attribute ? `(rule:${action} and rule:${action}:${attribute})` : `rule:${action}`;
  return forbidden(`${rule} is disallowed by policy`, "PolicyNotAuthorized");
}

export function rbacInUse(objectId: string, target: string): ApiError {
  const message = `RBAC policy on object ${objectId} cannot be removed because other objects depend on it.`;
  return conflict(`${message}\nDetails: project_id=${target}`, "RbacPolicyInUse");
}
