/** A refusal, or the failure of a task. Either generation of the API can report it. */
export class PrismError extends Error {
  readonly status: number;
  /** v4's `errorGroup`, and v3's `reason`. One that refuses a v3 call must be in the vendor's list. */
  readonly reason: string;
  /** v4's code. Where Nutanix's own is not known, it starts with `SIM-`. */
  readonly code: string;

  constructor(status: number, reason: string, message: string, code: string = `SIM-${status}`) {
    super(message);
    this.status = status;
    this.reason = reason;
    this.code = code;
  }
}

/** A body that does not have the shape that the operation takes. */
export class ShapeError extends PrismError {
  readonly faults: readonly { readonly path: string; readonly message: string }[];

  constructor(faults: ShapeError["faults"]) {
    super(400, "INVALID_REQUEST", faults.map(({ path, message }) => `${path}: ${message}`).join("; "));
    this.faults = faults;
  }
}

export function invalid(message: string): PrismError {
  return new PrismError(400, "INVALID_ARGUMENT", message);
}

export function conflict(message: string): PrismError {
  return new PrismError(409, "INVALID_REQUEST", message);
}

export function notFound(what: string, code?: string): PrismError {
  return new PrismError(404, "ENTITY_NOT_FOUND", `${what} does not exist.`, code);
}

export function unsupported(what: string): PrismError {
  return new PrismError(501, "REQUEST_NOT_SUPPORTED", `The Freehold simulator does not support ${what}`);
}

export function asPrismError(error: unknown): PrismError {
  if (error instanceof PrismError) return error;
  return new PrismError(500, "INTERNAL_ERROR", `A fault in the Freehold simulator: ${String(error)}`);
}

export function appMessage(namespace: string, { message, code, reason }: PrismError): object {
  const $objectType = `${namespace}.v4.error.AppMessage`;
  return { $objectType, message, code, errorGroup: reason, severity: "ERROR", locale: "en_US" };
}

export function v4ErrorBody(namespace: string, path: string, error: PrismError): object {
  const prefix = `${namespace}.v4.error`;
  const $objectType = `${prefix}.ErrorResponse`;
  if (!(error instanceof ShapeError)) return { data: { $objectType, error: [appMessage(namespace, error)] } };
  const validation = {
    $objectType: `${prefix}.SchemaValidationError`,
    statusCode: error.status,
    error: "Bad Request",
    path,
    timestamp: new Date().toISOString(),
    validationErrorMessages: error.faults.map((fault) => ({
      $objectType: `${prefix}.SchemaValidationErrorMessage`,
      location: "body",
      attributePath: fault.path,
      message: fault.message,
    })),
  };
  return { data: { $objectType, error: validation } };
}

export function v3ErrorBody({ status, message, reason }: PrismError): object {
  return { api_version: "3.1", state: "ERROR", code: status, message_list: [{ message, reason }] };
}
