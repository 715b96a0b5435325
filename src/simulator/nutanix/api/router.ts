import { Hono, type HonoRequest } from "hono";
import { BodyError, readJson } from "../../core/json.ts";
import type { NutanixSettings } from "../settings.ts";
import { Call } from "./call.ts";
import { asPrismError, invalid, PrismError, unsupported, v3ErrorBody, v4ErrorBody } from "./errors.ts";
import { Sessions } from "./login.ts";
import { uuid } from "./shapes.ts";
import { LATEST_VERSIONS, OLDEST_VERSION, withoutNewerFields } from "./versions.ts";

type Method = "GET" | "POST" | "PUT" | "DELETE";
type ReplyHeaders = Record<string, string>;

export interface V4Reply {
  /** 200 by default. */
  readonly status?: number;
  readonly data?: unknown;
  readonly etag?: string;
  /** For a list: the number of items on all pages. */
  readonly total?: number;
}

export interface V3Reply {
  /** 200 by default. */
  readonly status?: number;
  readonly body?: unknown;
}

/** Routes, logins, versions, rate limits, request ids and envelopes. A handler that never waits is atomic. */
export class Router {
  readonly #app = new Hono();
  readonly #settings: NutanixSettings;
  readonly #sessions = new Sessions();
  /** By request id, the replies that started a task. */
  readonly #accepted = new Map<string, V4Reply>();

  constructor(settings: NutanixSettings) {
    this.#settings = settings;
    this.#app.notFound(({ req }) => this.#refusal(req, this.#unrouted(req)));
    for (const [namespace, latest] of LATEST_VERSIONS) {
      const data = settings.version === "latest" ? latest : OLDEST_VERSION;
      this.#route("OPTIONS", `/api/${namespace}/unversioned/info`, async () => ({ body: { data } }));
    }
  }

  /** The path starts with its namespace and has no version: `vmm/ahv/config/vms/:id`. */
  v4(method: Method, path: string, handler: (call: Call) => V4Reply): void {
    const [namespace = "", ...rest] = path.split("/");
    const latest = LATEST_VERSIONS.get(namespace);
    if (!latest) throw new Error(`There is no namespace ${namespace}.`);
    const pace = rateLimiter(this.#settings.rateLimit);
    for (const version of this.#settings.version === "latest" ? [OLDEST_VERSION, latest] : [OLDEST_VERSION]) {
      this.#route(method, `/api/${namespace}/${version}/${rest.join("/")}`, async (req, headers) => {
        pace(headers);
        const call = new Call(req.raw, req.param(), await readJson(req.raw), version === OLDEST_VERSION);
        const { status, data, etag, total } = method === "GET" ? handler(call) : this.#once(call, handler);
        if (etag) headers.etag = etag;
        if (status === 204) return { status };
        const metadata = { $objectType: "common.v1.response.ApiResponseMetadata", totalAvailableResults: total };
        return { status, body: { data: call.isOldest ? withoutNewerFields(data) : data, metadata } };
      });
    }
  }

  /** The path is below `/api/nutanix/v3/`. */
  v3(method: Method, path: string, handler: (call: Call) => V3Reply): void {
    this.#route(method, `/api/nutanix/v3/${path}`, async (req) =>
      handler(new Call(req.raw, req.param(), await readJson(req.raw))),
    );
  }

  /** A v3 PUT of something other than JSON. The handler reads `call.request.body`. */
  v3Upload(path: string, handler: (call: Call) => Promise<V3Reply>): void {
    this.#route("PUT", `/api/nutanix/v3/${path}`, (req) => handler(new Call(req.raw, req.param(), undefined)));
  }

  /** A call of the control API, below `/freehold/nutanix/`. It needs no login, and answers 204. */
  control(method: Method, path: string, handler: (call: Call) => void): void {
    this.#app.on(method, `/freehold/nutanix/${path}`, async ({ req }) => {
      try {
        handler(new Call(req.raw, req.param(), await readJson(req.raw)));
        return respond({ status: 204 });
      } catch (error) {
        return this.#refusal(req, error);
      }
    });
  }

  fetch(request: Request): Response | Promise<Response> {
    return this.#app.fetch(request);
  }

  #route(
    method: string,
    path: string,
    answer: (req: HonoRequest<string>, headers: ReplyHeaders) => Promise<V3Reply>,
  ): void {
    this.#app.on(method, path, async ({ req }) => {
      const headers: ReplyHeaders = {};
      try {
        Object.assign(headers, this.#sessions.admit(req.raw.headers));
        return respond(await answer(req, headers), headers);
      } catch (error) {
        return this.#refusal(req, error, headers);
      }
    });
  }

  /** A write that is sent again gets its first task. One that is answered directly is simply run again. */
  #once(call: Call, handler: (call: Call) => V4Reply): V4Reply {
    const id = uuid.safeParse(call.request.headers.get("ntnx-request-id")).data;
    if (!id) throw invalid("A write needs a UUID in the NTNX-Request-Id header.");
    const reply = this.#accepted.get(id) ?? handler(call);
    if (reply.status === 202) this.#accepted.set(id, reply);
    return reply;
  }

  #unrouted({ method, path }: HonoRequest): PrismError {
    const isTooNew = this.#settings.version === OLDEST_VERSION && /^\/api\/\w+\/v4\.[1-9]/.test(path);
    if (isTooNew) return new PrismError(404, "UNKNOWN_VERSION", `This Prism Central has only v4.0: ${path}`);
    return unsupported(`this call: ${method} ${path}`);
  }

  #refusal({ path }: HonoRequest, cause: unknown, headers?: ReplyHeaders): Response {
    const error = cause instanceof BodyError ? invalid(cause.message) : asPrismError(cause);
    const [, root, namespace = ""] = path.split("/");
    const { status, message } = error;
    if (root !== "api") return respond({ status, body: { message } });
    const body = namespace === "nutanix" ? v3ErrorBody(error) : v4ErrorBody(namespace, path, error);
    return respond({ status, body }, headers);
  }
}

function respond({ status = 200, body }: V3Reply, headers: ReplyHeaders = {}): Response {
  return body === undefined ? new Response(null, { status, headers }) : Response.json(body, { status, headers });
}

/** Counts one operation's requests in windows of a second, and says in the headers what is left. */
function rateLimiter(limit: number): (headers: ReplyHeaders) => void {
  let windowEnd = 0;
  let used = 0;
  return (headers) => {
    const now = Date.now();
    if (now >= windowEnd) [windowEnd, used] = [now + 1000, 0];
    used++;
    headers["x-api-ratelimit-limit"] = String(limit);
    headers["x-api-ratelimit-remaining"] = String(Math.max(0, limit - used));
    headers["x-api-ratelimit-refresh-period-seconds"] = "1";
    if (used > limit) throw new PrismError(429, "RATE_LIMIT_EXCEEDED", `The limit is ${limit} requests a second.`);
  };
}
