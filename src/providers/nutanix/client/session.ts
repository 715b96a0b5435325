import { Locks } from "../../../http/locks.ts";
import type { Effect, Headers, Reply, Request, Upload } from "../../../http/message.ts";
import { type Query, urlOf } from "../../../http/paths.ts";
import type { Write } from "../../../http/recover.ts";
import type { Transport } from "../../../http/transport.ts";
import { bodyOf } from "./errors.ts";
import { Pacer } from "./pacer.ts";
import { SharedReads } from "./shared-reads.ts";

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

/** Compared by identity, since a renewed session may have the same text. */
interface Cookie {
  readonly text: string;
}

type Attempt = readonly [Request, Reply];

const ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** What all of a provider's operations share: the login, the rate limits, the locks and earlier reads. */
export class Session {
  readonly locks: Locks = new Locks();
  readonly reads: SharedReads;
  readonly #transport: Transport;
  readonly #login: Login;
  readonly #pacer = new Pacer();
  #cookie: Cookie | undefined;

  constructor(transport: Transport, login: Login) {
    this.#transport = transport;
    this.#login = login;
    this.reads = new SharedReads(transport.switches.sharing);
  }

  get taskMinutes(): number | undefined {
    return this.#login.taskMinutes;
  }

  /** A refusal is thrown as a `PrismError`. */
  async send(call: Call, signal: AbortSignal): Promise<Answer> {
    if (call.effect !== "none") this.reads.noteWrite(call.path);
    const cookie = this.#cookie;
    const first = await this.#attempt(call, signal, cookie);
    const [request, reply] = cookie && isRefused(first) ? await this.#renew(call, signal, cookie) : first;
    return { body: bodyOf(request, reply), etag: reply.headers.etag };
  }

  /** Carries out a write that must not take effect twice, even if its reply is lost. */
  once<T>(write: Write<T>, signal: AbortSignal): Promise<T> {
    return this.#transport.once(write, signal);
  }

  /** A session lasts 15 minutes. The first call to meet its end logs in, and the others wait for the new cookie. */
  async #renew(call: Call, signal: AbortSignal, expired: Cookie): Promise<Attempt> {
    // An upload would keep the others waiting for too long.
    if (call.upload) return this.#attempt(call, signal);
    const own = await this.locks.inTurn("the session", signal, async () => {
      if (this.#cookie !== expired) return undefined;
      return this.#attempt(call, signal).finally(() => {
        if (this.#cookie === expired) this.#cookie = undefined;
      });
    });
    if (own) return own;
    const renewed = this.#cookie;
    const attempt = await this.#attempt(call, signal, renewed);
    return renewed && isRefused(attempt) ? this.#attempt(call, signal) : attempt;
  }

  /** Without a cookie, it sends the credentials. */
  async #attempt(call: Call, signal: AbortSignal, cookie?: Cookie): Promise<Attempt> {
    const login = cookie ? { cookie: cookie.text } : this.#login.credentials;
    const { method, path, query, effect, headers, body, upload } = call;
    const url = urlOf(`${this.#login.origin}/api`, path, query);
    // Prism's router takes `$actions` and task ids literally, and its filters do not read a plus as a space.
    url.pathname = url.pathname.replace(/%(24|3A|3D)/g, (escaped) => decodeURIComponent(escaped));
    url.search = url.search.replaceAll("+", "%20");
    const request = { method, url, effect, signal, upload, json: body, headers: { ...headers, ...login } };
    const operation = `${method} ${path.map((segment) => (ID.test(segment) ? "ID" : segment)).join("/")}`;
    const reply = await this.#pacer.send(operation, signal, () => this.#transport.send(request));
    const text = this.#login.useCookie && !cookie && reply.status < 400 && cookiesIn(reply);
    if (text) this.#cookie = { text };
    return [request, reply];
  }
}

function isRefused([, { status }]: Attempt): boolean {
  return status === 401;
}

/** The transport joins repeated headers with commas, which also occur in a cookie's expiry date. */
function cookiesIn({ headers }: Reply): string | undefined {
  const pairs = [...(headers["set-cookie"] ?? "").matchAll(/(?:^|,)\s*([\w.-]+=[^;,\s]+)/g)];
  return pairs.map(([, pair]) => pair).join("; ") || undefined;
}
