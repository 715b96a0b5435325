import { Locks } from "../../../http/locks.ts";
import type { Effect, Headers, Reply, Request, Upload } from "../../../http/message.ts";
import { type Query, urlOf } from "../../../http/paths.ts";
import type { Transport } from "../../../http/transport.ts";
import { bodyOf } from "./errors.ts";
import { Pacer } from "./pacer.ts";

export interface Login {
  /** Prism Central's origin. */
  readonly origin: string;
  /** The header that carries the password or the API key. */
  readonly credentials: Headers;
  /** Whether to send the session's cookie in their place, once there is one. */
  readonly useCookie: boolean;
  /** How long to wait for one task, within the operation's own timeout. */
  readonly taskMinutes?: number;
}

export interface Call {
  readonly method: "GET" | "POST" | "PUT" | "DELETE" | "OPTIONS";
  /** Segments below `/api`. Each is escaped, so it stays one segment. */
  readonly path: readonly string[];
  readonly effect: Effect;
  readonly query?: Query;
  readonly headers?: Headers;
  readonly body?: unknown;
  readonly upload?: Upload;
}

export interface Answer {
  readonly body: unknown;
  readonly etag: string | undefined;
}

const ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** What all of a provider's operations share: the login, the rate limits and the locks. */
export class Session {
  readonly locks: Locks = new Locks();
  readonly #transport: Transport;
  readonly #login: Login;
  readonly #pacer = new Pacer();
  #cookie: string | undefined;

  constructor(transport: Transport, login: Login) {
    this.#transport = transport;
    this.#login = login;
  }

  get taskMinutes(): number | undefined {
    return this.#login.taskMinutes;
  }

  /** A refusal is thrown as a `PrismError`. */
  async send(call: Call, signal: AbortSignal): Promise<Answer> {
    const cookie = this.#cookie;
    let [request, reply] = await this.#attempt(call, signal, cookie ? { cookie } : this.#login.credentials);
    if (cookie && reply.status === 401) {
      // A session lasts 15 minutes.
      if (this.#cookie === cookie) this.#cookie = undefined;
      [request, reply] = await this.#attempt(call, signal, this.#login.credentials);
    }
    if (this.#login.useCookie && reply.status < 400) this.#cookie ??= cookiesIn(reply);
    return { body: bodyOf(request, reply), etag: reply.headers.etag };
  }

  async #attempt(call: Call, signal: AbortSignal, login: Headers): Promise<[Request, Reply]> {
    const { method, path, query, effect, headers, body, upload } = call;
    const url = urlOf(`${this.#login.origin}/api`, path, query);
    // Prism's router takes `$actions` and task ids literally, and its filters do not read a plus as a space.
    url.pathname = url.pathname.replace(/%(24|3A|3D)/g, (escaped) => decodeURIComponent(escaped));
    url.search = url.search.replaceAll("+", "%20");
    const request = { method, url, effect, signal, upload, json: body, headers: { ...headers, ...login } };
    const operation = `${method} ${path.map((segment) => (ID.test(segment) ? "ID" : segment)).join("/")}`;
    return [request, await this.#pacer.send(operation, signal, () => this.#transport.send(request))];
  }
}

/** The transport joins repeated headers with commas, which also occur in a cookie's expiry date. */
function cookiesIn({ headers }: Reply): string | undefined {
  const pairs = [...(headers["set-cookie"] ?? "").matchAll(/(?:^|,)\s*([\w.-]+=[^;,\s]+)/g)];
  return pairs.map(([, pair]) => pair).join("; ") || undefined;
}
