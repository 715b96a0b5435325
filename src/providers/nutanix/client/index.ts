import type { Environment, Headers, Limits } from "../../../http/message.ts";
import { Transport } from "../../../http/transport.ts";
import { poll } from "../../../http/wait.ts";
import { type Login, Session } from "./session.ts";
import { V3 } from "./v3.ts";
import { V4 } from "./v4.ts";
import { Versions } from "./versions.ts";

export { PrismError, unlessDenied, unlessGone } from "./errors.ts";
export type { Observer } from "./tasks.ts";
export type { Intent, Metadata, V3Kind } from "./v3.ts";
export { type Kind, type Listing, quoted } from "./v4.ts";

/** A Prism Central, for the length of one operation. Resources use nothing else. */
export interface Prism {
  readonly v3: V3;
  readonly v4: V4;
  /** Calls `probe` at once, then with growing pauses, until it returns something. `what` completes "waiting for …". */
  waitFor<T>(what: string, probe: () => Promise<T | undefined>): Promise<T>;
  /** Reads once for all the plans of a run. `key` is the id or the path segment whose writes outdate the answer. */
  lookUp<T>(key: string, read: (prism: Prism) => Promise<T>): Promise<T>;
  /** The same, but served from no earlier read. It stops at `limit` too. */
  afresh(limit?: AbortSignal): Prism;
}

export interface Settings extends Login {
  readonly insecure: boolean;
  /** Sent with every request. */
  readonly headers: Headers;
  /** The source of proxy and trust variables. */
  readonly env: Environment;
  /** Receives each request and reply, without secrets. */
  readonly trace?: (line: string) => void;
  readonly limits?: Partial<Limits>;
}

export interface Connection {
  /** Only a refresh may be served from earlier reads. */
  prism(signal: AbortSignal, isRefresh?: boolean): Prism;
  close(): void;
}

export function connect(settings: Settings): Connection {
  const { env, trace, insecure, headers, limits } = settings;
  const transport = new Transport({
    env,
    trace,
    limits,
    // The build puts its version here.
    headers: { "user-agent": `freehold/${process.env.FREEHOLD_VERSION ?? "source"}`, ...headers },
    tls: { insecure },
    trustAdvice: "Check the endpoint's name. If Prism Central has a private CA, name it in SSL_CERT_FILE.",
  });
  const session = new Session(transport, settings);
  const versions = new Versions(session);
  const prism = (signal: AbortSignal, isRefresh = false): Prism => ({
    v3: new V3(session, signal, isRefresh),
    v4: new V4(session, versions, signal, isRefresh),
    waitFor: (what, probe) => poll(what, probe, signal),
    lookUp: (key, read) => session.reads.lookUp(key, (own) => read(prism(own)), signal),
    afresh: (limit) => prism(limit ? AbortSignal.any([signal, limit]) : signal),
  });
  return { prism, close: () => transport.close() };
}
