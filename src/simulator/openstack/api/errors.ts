/** A refusal. Each service puts it on the wire in its own form. */
export class ApiError extends Error {
  readonly status: number;
  /** The exception's name, which only Neutron reports. */
  readonly type: string | undefined;

  constructor(status: number, message: string, type?: string) {
    super(message);
    this.status = status;
    this.type = type;
  }
}

export const badRequest = (message: string, type?: string): ApiError => new ApiError(400, message, type);
export const forbidden = (message: string, type?: string): ApiError => new ApiError(403, message, type);
export const notFound = (message: string, type?: string): ApiError => new ApiError(404, message, type);
export const conflict = (message: string, type?: string): ApiError => new ApiError(409, message, type);

export function unauthorized(): ApiError {
  return new ApiError(401, "The request you have made requires authentication.");
}

/** Something that OpenStack does and the simulator does not. The reply also names the method and path. */
export function unsupported(what: string): ApiError {
  return new ApiError(501, `The Freehold simulator does not support ${what}`);
}

/** Throws where an expression is needed: `table.get(id) ?? fail(notFound(...))`. */
export function fail(error: Error): never {
  throw error;
}

/** Runs a call to another service, and gives its refusal the status that this service reports it with. */
export function withStatus<T>(status: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof ApiError ? new ApiError(status, error.message) : error;
  }
}

const FAULT_NAMES: Readonly<Record<number, string>> = {
  400: "badRequest",
  403: "forbidden",
  404: "itemNotFound",
  409: "conflictingRequest",
  413: "overLimit",
  415: "badMediaType",
  501: "notImplemented",
};

/** The error body of Nova and Cinder. */
export function faultBody({ status, message }: ApiError): object {
  return { [FAULT_NAMES[status] ?? "computeFault"]: { code: status, message } };
}

/** The policy refusal of Nova and Cinder. */
export function policyRefusal(rule: string): ApiError {
  return forbidden(`Policy doesn't allow ${rule} to be performed.`);
}
