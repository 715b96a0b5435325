import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { BodyError, readJson } from "../../core/json.ts";
import { Call } from "./call.ts";
import { malformed, OxideError, unsupported } from "./errors.ts";

/** The two versions whose documents the simulator follows. One between them is answered as the older. */
const OLDEST_VERSION = 2026060800;
export const NEWEST_VERSION: number = 2026073100;

export const TOKEN: string = "oxide-token-simulated";

/** Returns the reply's body. It never waits, so each call is atomic. */
export type Handler = (call: Call) => unknown;

/** Routes, logins, versions and error bodies. Paths are written without `/v1/`. */
export class Router {
  readonly #app = new Hono();
  readonly #maxPageSize: number;

  constructor(maxPageSize: number) {
    this.#maxPageSize = maxPageSize;
    this.#app.notFound(({ req }) => refusal(unsupported(`this call: ${req.method} ${req.path}`)));
    this.#app.onError(refusal);
  }

  get(path: string, handler: Handler): void {
    this.#route("GET", path, 200, handler);
  }

  post(path: string, status: 200 | 201 | 202 | 204, handler: Handler): void {
    this.#route("POST", path, status, handler);
  }

  put(path: string, handler: Handler): void {
    this.#route("PUT", path, 200, handler);
  }

  delete(path: string, handler: Handler): void {
    this.#route("DELETE", path, 204, handler);
  }

  /** A read of the control API, below `/freehold/oxide/`. It needs no login. */
  control(path: string, handler: (parameters: Readonly<Record<string, string>>) => unknown): void {
    this.#app.get(`/freehold/oxide/${path}`, ({ req }) => reply(200, handler(req.param())));
  }

  fetch(request: Request): Response | Promise<Response> {
    return this.#app.fetch(request);
  }

  #route(method: string, path: string, status: number, handler: Handler): void {
    this.#app.on(method, `/v1/${path}`, async ({ req }) => {
      const version = readVersion(req.header("api-version"));
      if (req.header("authorization") !== `Bearer ${TOKEN}`) {
        throw new OxideError(401, "Unauthorized", "credentials missing or invalid");
      }
      const body = await readJson(req.raw);
      const parts = { version, path: req.param(), query: req.query(), body, maxPageSize: this.#maxPageSize };
      return reply(status, handler(new Call(parts)));
    });
  }
}

function readVersion(header: string | undefined): number {
  if (header === undefined) return NEWEST_VERSION;
  if (!/^\d+\.\d+\.\d+$/.test(header)) throw malformed(`bad value for header "api-version": ${header}`);
  const version = Number.parseInt(header, 10);
  if (version > NEWEST_VERSION) throw malformed(`server does not support this API version: ${header}`);
  if (version < OLDEST_VERSION) throw unsupported(`api-version ${header}: its oldest is ${OLDEST_VERSION}.0.0`);
  return version;
}

/** What a row keeps under `internal` is the server's own, and is in no reply. */
function reply(status: number, body: unknown, requestId: string = randomUUID()): Response {
  const headers = { "x-request-id": requestId };
  if (status === 204) return new Response(null, { status, headers });
  const text = JSON.stringify(body, (key, value: unknown) => (key === "internal" ? undefined : value));
  return new Response(text, { status, headers: { ...headers, "content-type": "application/json" } });
}

function refusal(error: Error): Response {
  const { status, code, message } = asOxideError(error);
  const requestId = randomUUID();
  return reply(status, { request_id: requestId, error_code: code, message }, requestId);
}

function asOxideError(error: Error): OxideError {
  if (error instanceof OxideError) return error;
  if (error instanceof BodyError) return malformed(error.message);
  return new OxideError(500, "Internal", `A fault in the Freehold simulator: ${error.message}`);
}
