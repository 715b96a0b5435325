import type { LookupFunction } from "node:net";
import { uncertainAdvice } from "./advice.ts";
import { Dialer } from "./dial.ts";
import { StoppedError, TransportError } from "./errors.ts";
import { Exchange } from "./exchange.ts";
import { isReadOnly, isSimulated } from "./guards.ts";
import { Locks } from "./locks.ts";
import {
  defaultLimits,
  type Environment,
  type Head,
  type Headers,
  type Limits,
  type Reply,
  type Request,
  type StreamedReply,
} from "./message.ts";
import { Pool } from "./pool.ts";
import { proxyFor } from "./proxy.ts";
import { sendOnce, type Write } from "./recover.ts";
import { redactText, secretsOf, showBody, showUrl } from "./redact.ts";
import { mayHaveTakenEffect, type Outcome, Retries, type RetryPolicy } from "./retry.ts";
import { type Switches, switchesIn } from "./switches.ts";
import type { TlsSettings } from "./trust.ts";
import { basicAuthorization, credentialsOf, isLoopback, parseHttpUrl } from "./url.ts";
import { pause } from "./wait.ts";

export interface TransportOptions {
  /** The only source of proxy, trust and guard variables. */
  readonly env: Environment;
  /** Sent with every request. */
  readonly headers?: Headers;
  readonly tls?: TlsSettings;
  /** What to try when a server's certificate is not trusted, in the provider's own terms. */
  readonly trustAdvice?: string;
  readonly maxRetries?: number;
  /** Receives each request and reply, with secrets removed. */
  readonly trace?: (line: string) => void;
  readonly limits?: Partial<Limits>;
  readonly lookup?: LookupFunction;
}

const mostRedirects = 10;

/** HTTP for one provider configuration: connections, guards, deadlines, retries and redirects. */
export class Transport {
  readonly switches: Switches;
  readonly #options: TransportOptions;
  readonly #policy: RetryPolicy;
  readonly #slots: Locks;
  readonly #limits: Limits;
  readonly #dialer: Dialer;
  readonly #reused = new Pool(true);
  readonly #fresh = new Pool(false);

  constructor(options: TransportOptions) {
    this.#options = options;
    this.#limits = { ...defaultLimits, ...options.limits };
    this.switches = switchesIn(options.env);
    this.#policy = { maxRetries: options.maxRetries, firstPauseMs: this.#limits.retryMs };
    this.#slots = new Locks(this.switches.maxRequests);
    this.#dialer = new Dialer(options.tls ?? {}, options.env, options.lookup);
  }

  /** Calls a cloud's API. A reply of any status is returned, but for a redirect. */
  async send(request: Request): Promise<Reply> {
    for (let url = request.url, redirects = 0; ; redirects++) {
      const hop = { ...request, url };
      const label = `${request.method} ${showUrl(url)}`;
      this.#guard(hop, label);
      const reply = await this.#persist(hop, label, (exchange) =>
        this.#slots.inTurn("the cloud", request.signal, () => this.#traced(hop, label, exchange)),
      );

      const target = request.keepRedirect ? undefined : redirectOf(reply, url, label, redirects);
      if (!target) return reply;
      const refuse = (why: string) => new Error(`${label} was redirected to ${showUrl(target, true)}. ${why}`);
      if (target.origin !== url.origin) {
        throw refuse("Credentials are not sent on to another origin: if that address is right, configure it.");
      }
      if (request.method !== "GET" && reply.status < 307) {
        throw refuse(`Status ${reply.status} would turn the request into a GET: check the endpoint's URL.`);
      }
      url = target;
    }
  }

  /** Carries out a write that must not take effect twice, even if its reply is lost. */
  once<T>(write: Write<T>, signal: AbortSignal): Promise<T> {
    return sendOnce(write, signal, this.#policy);
  }

  /** Streams a file from anywhere: it is no cloud endpoint. Credentials go only to the origin that was asked for. */
  async download(
    address: string,
    signal: AbortSignal,
    credentials?: { readonly username: string; readonly password: string },
  ): Promise<StreamedReply> {
    const first = parseHttpUrl(address);
    if (!first) throw new Error("The address to download from is not an http:// or https:// URL.");
    const login = credentials ?? credentialsOf(first);

    for (let url = first, redirects = 0; ; redirects++) {
      const label = `GET ${showUrl(url, true)}`;
      const authorization = login && url.origin === first.origin ? basicAuthorization(login) : undefined;
      const request: Request = { method: "GET", url, effect: "none", signal, headers: { authorization } };
      const reply = await this.#persist(request, label, async (exchange) => {
        const attempt = await exchange.streamed((error) => this.#describe(error, request, label));
        this.#options.trace?.(`${label} answered ${attempt.status}`);
        if (attempt.status !== 200) attempt.body.destroy();
        return attempt;
      });
      if (reply.status === 200) return reply;

      const target = redirectOf(reply, url, label, redirects);
      if (!target) throw new Error(`${label} failed with status ${reply.status}.`);
      url = target;
    }
  }

  /** Drops idle connections. Requests under way go on. */
  close(): void {
    for (const socket of Object.values(this.#reused.freeSockets).flat()) socket?.destroy();
  }

  #guard({ url, effect }: Request, label: string): void {
    const { env } = this.#options;
    if (isReadOnly(env) && effect !== "none") {
      throw new Error(`${label} was not sent: FREEHOLD_READ_ONLY allows only login and reads.`);
    }
    // Loopback is never proxied, so this keeps requests away from proxies too.
    if (isSimulated(env) && !isLoopback(url)) {
      throw new Error(`${label} was not sent: FREEHOLD_SIM allows only endpoints on loopback.`);
    }
  }

  /** Makes attempts until one stands. */
  async #persist<T extends Head>(
    request: Request,
    label: string,
    attempt: (exchange: Exchange) => Promise<T>,
  ): Promise<T> {
    const { env, headers, trace } = this.#options;
    const retries = new Retries(request.effect, this.#policy);
    const complete = { ...request, headers: { ...headers, ...request.headers } };
    const route = {
      // A server may close an idle connection just as it is reused. A request that must not be repeated could
      // not recover from that, so it gets a new one.
      pool: request.effect === "once" ? this.#fresh : this.#reused,
      dialer: this.#dialer,
      proxy: proxyFor(request.url, env),
      limits: this.#limits,
    };

    for (;;) {
      const outcome = await attempt(new Exchange(complete, route)).catch((error: Error) => {
        if (error instanceof TransportError) return error;
        throw this.#describe(error, request, label);
      });
      const ms = retries.after(outcome);
      if (ms === undefined) {
        if (outcome instanceof TransportError) throw this.#describe(outcome, request, label);
        return outcome;
      }
      trace?.(`${label} will be repeated in ${Math.round(ms)} ms: ${summaryOf(outcome)}`);
      await pause(ms, request.signal);
      if (request.signal.aborted) {
        throw new StoppedError(request.signal, `while waiting to repeat ${label}: ${summaryOf(outcome)}`);
      }
    }
  }

  async #traced(request: Request, label: string, exchange: Exchange): Promise<Reply> {
    const { trace } = this.#options;
    if (!trace) return exchange.buffered();

    const secrets = secretsOf(request);
    const show = (headers: Headers = {}, body = "") => {
      const telling = Object.entries(headers).filter(([name]) => /request-id|api-version|retry-after/.test(name));
      return [...telling.map(([name, value]) => `${name}: ${value}`), body && showBody(body, secrets)].join(" ");
    };
    trace(`${label} ${show(request.headers, JSON.stringify(request.json ?? request.form))}`.trimEnd());
    const start = performance.now();
    const reply = await exchange.buffered();
    const ms = Math.round(performance.now() - start);
    // What was not asked for as JSON is a user's own data, such as a secret's payload, even if it parses as JSON.
    const isOpaque = reply.status < 300 && !(request.headers?.accept ?? "json").includes("json");
    trace(`${label} answered ${reply.status} in ${ms} ms ${show(reply.headers, isOpaque ? "" : reply.text)}`.trimEnd());
    return reply;
  }

  /** Names the request in a failure, and says what to try. */
  #describe(error: Error, request: Request, label: string): Error {
    if (error instanceof StoppedError) return new StoppedError(request.signal, `during ${label}`);
    if (!(error instanceof TransportError)) return error;

    const proxy = proxyFor(request.url, this.#options.env);
    const route = proxy ? ` through the proxy ${proxy.protocol}//${proxy.host}` : "";
    const lines = [`${label}${route} failed: ${redactText(error.message, secretsOf(request))}.`];
    if (error.kind === "untrusted" && this.#options.trustAdvice) lines.push(this.#options.trustAdvice);
    if (request.effect === "once" && mayHaveTakenEffect(error)) lines.push(uncertainAdvice);
    return new TransportError(lines.join("\n"), error.kind, error.sent);
  }
}

function summaryOf(outcome: Outcome): string {
  return outcome instanceof TransportError ? outcome.message : `the server answered ${outcome.status}`;
}

function redirectOf({ status, headers }: Head, from: URL, label: string, redirects: number): URL | undefined {
  if (![301, 302, 303, 307, 308].includes(status) || !headers.location) return undefined;
  if (redirects >= mostRedirects) throw new Error(`${label} was redirected more than ${mostRedirects} times.`);
  const target = parseHttpUrl(headers.location, from);
  if (!target) throw new Error(`${label} was redirected to something other than an http:// or https:// URL.`);
  return target;
}
