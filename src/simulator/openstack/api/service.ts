import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { type Context, Hono } from "hono";
import { BodyError, readJson } from "../../core/json.ts";
import type { Caller, Handler, Reply, Routes } from "./call.ts";
import { ApiError, badRequest, fail, forbidden, unauthorized, unsupported } from "./errors.ts";
import { Microversion, negotiate, requestedVersion, type VersionRange } from "./microversion.ts";

/** One OpenStack API: its routes and its dialect. */
export interface Service {
  /** Its folder under the region's URL, and its word in the microversion header. */
  readonly name: string;
  readonly catalog: { readonly type: string; readonly name: string; readonly path: string };
  readonly microversions?: VersionRange;
  /** Served without a token: version documents and login. */
  readonly openRoutes: Routes;
  readonly routes: Routes;
  /** Its message for a body that is not JSON. */
  readonly malformedBody?: string;
  /** Its handlers read bodies themselves, and decide what a caller without a role or a token may do. */
  readonly isRaw?: boolean;
  errorReply(error: ApiError, request: Request): Reply;
}

export interface Authority {
  readonly url: string;
  callerOf(token: string): Caller | undefined;
}

const NOBODY: Caller = { userId: "", projectId: "", roles: [], isAdmin: false };

/** Keystone's error body, which its middleware also gives for a bad token in front of every service. */
export function keystoneErrorReply({ status, message }: ApiError): Reply {
  return { status, body: { error: { code: status, title: STATUS_CODES[status], message } } };
}

/** Adds what all services share: tokens, request ids, microversions, JSON and errors. */
export function serve(service: Service, authority: Authority): Hono {
  const app = new Hono({ strict: false });
  const add = (routes: Routes, identify: (request: Request) => Caller): void => {
    for (const [route, handler] of Object.entries(routes)) {
      const [method = "", path = ""] = route.split(" ");
      app.on(method, path, (context) => respond(context, handler, identify));
    }
  };
  add(service.openRoutes, () => NOBODY);
  add(service.routes, authenticate);
  add({ "ALL /*": () => fail(unsupported("this call")) }, () => NOBODY);
  return app;

  function authenticate({ headers, method }: Request): Caller {
    const known = authority.callerOf(headers.get("X-Auth-Token") ?? "");
    if (service.isRaw) return known ?? NOBODY;
    const caller = known ?? fail(unauthorized());
    if (service.name === "identity") return caller;
    const role = method === "GET" || method === "HEAD" ? "reader" : "member";
    if (caller.projectId && caller.roles.includes(role)) return caller;
    throw forbidden(`Policy doesn't allow this request: it needs the ${role} role on a project.`);
  }

  async function respond(
    context: Context,
    handler: Handler,
    identify: (request: Request) => Caller,
  ): Promise<Response> {
    const request = context.req.raw;
    const url = new URL(request.url);
    const requestId = `req-${randomUUID()}`;
    const headers = new Headers({ "X-OpenStack-Request-Id": requestId });
    if (service.microversions) headers.set("X-Compute-Request-Id", requestId);
    try {
      const caller = identify(request);
      const version = agreeOnVersion(request, headers);
      const isUpload = service.isRaw || request.headers.get("Content-Type") === "application/octet-stream";
      const body = isUpload ? undefined : await readJson(request);
      const param = (name: string): string => context.req.param(name) ?? "";
      const reply = await handler({ request, requestId, url, query: url.searchParams, body, caller, version, param });
      return toResponse(reply, headers);
    } catch (thrown) {
      const error = toApiError(thrown, `${request.method} ${url.pathname}`);
      if (error.status !== 401 || service.isRaw) return toResponse(service.errorReply(error, request), headers);
      headers.set("WWW-Authenticate", `Keystone uri="${authority.url}"`);
      return toResponse(keystoneErrorReply(error), headers);
    }
  }

  function agreeOnVersion(request: Request, headers: Headers): Microversion {
    if (!service.microversions) return Microversion.NONE;
    const version = negotiate(requestedVersion(request.headers, service.name), service.microversions);
    headers.set("OpenStack-API-Version", `${service.name} ${version}`);
    headers.set("Vary", "OpenStack-API-Version");
    if (service.name === "compute") headers.set("X-OpenStack-Nova-API-Version", String(version));
    if (service.name === "share") headers.set("X-OpenStack-Manila-API-Version", String(version));
    return version;
  }

  function toApiError(thrown: unknown, call: string): ApiError {
    if (thrown instanceof BodyError) {
      if (thrown.kind === "syntax") return badRequest(service.malformedBody ?? thrown.message);
      return new ApiError(thrown.kind === "size" ? 413 : 400, thrown.message);
    }
    if (!(thrown instanceof ApiError)) return new ApiError(500, `The Freehold simulator failed on ${call}: ${thrown}`);
    return thrown.status === 501 ? new ApiError(501, `${thrown.message}: ${call}`) : thrown;
  }
}

/** A body is sent as JSON, unless it is text or bytes. */
function toResponse({ status, body, headers: extra = {} }: Reply, headers: Headers): Response {
  if (body !== undefined) headers.set("Content-Type", "application/json");
  for (const [name, value] of Object.entries(extra)) headers.set(name, value);
  return new Response(typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body), {
    status,
    headers,
  });
}
