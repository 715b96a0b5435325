import { isUuid } from "./shapes.ts";

/** A refusal, as the API words it. One that the web framework makes before any handler runs has no code. */
export class OxideError extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(status: number, code: string | undefined, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export function malformed(message: string): OxideError {
  return new OxideError(400, undefined, message);
}

export function invalidRequest(message: string): OxideError {
  return new OxideError(400, "InvalidRequest", message);
}

export function invalidValue(label: string, message: string): OxideError {
  return new OxideError(400, "InvalidValue", `unsupported value for "${label}": ${message}`);
}

export function alreadyExists(kind: string, name: string): OxideError {
  return new OxideError(400, "ObjectAlreadyExists", `already exists: ${kind} "${name}"`);
}

export function notFound(kind: string, nameOrId: string): OxideError {
  const key = isUuid(nameOrId) ? "id" : "name";
  return new OxideError(404, "ObjectNotFound", `not found: ${kind} with ${key} "${nameOrId}"`);
}

export function conflict(message: string): OxideError {
  return new OxideError(409, "Conflict", message);
}

export function noCapacity(message: string): OxideError {
  return new OxideError(507, "InsufficientCapacity", `Insufficient capacity: ${message}`);
}

export function unsupported(what: string): OxideError {
  return new OxideError(501, "NotImplemented", `The Freehold simulator does not support ${what}`);
}
