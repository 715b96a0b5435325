import type { Environment, Headers } from "../../../http/message.ts";
import { Transport } from "../../../http/transport.ts";
import { poll } from "../../../http/wait.ts";
import { type Login, Session } from "./session.ts";
import { V3 } from "./v3.ts";
import { V4 } from "./v4.ts";
import { Versions } from "./versions.ts";

export { PrismError, unlessGone } from "./errors.ts";
export type { Intent, Metadata, V3Kind } from "./v3.ts";
export { type Kind, type Listing, quoted } from "./v4.ts";

/** A Prism Central, for the length of one operation. Resources use nothing else. */
export interface Prism {
  readonly v3: V3;
  readonly v4: V4;
  /** Calls `probe` at once, then with growing pauses, until it returns something. `what` completes "waiting for …". */
  waitFor<T>(what: string, probe: () => Promise<T | undefined>): Promise<T>;
}

export interface Settings extends Login {
  readonly insecure: boolean;
  /** Sent with every request. */
  readonly headers: Headers;
  /** The source of proxy and trust variables. */
  readonly env: Environment;
  /** Receives each request and reply, without secrets. */
  readonly trace?: (line: string) => void;
}

export interface Connection {
  prism(signal: AbortSignal): Prism;
  close(): void;
}

export function connect(settings: Settings): Connection {
  const { env, trace, insecure, headers } = settings;
  const transport = new Transport({
    env,
    trace,
    // The build puts its version here.
    headers: { "user-agent": `freehold/${process.env.FREEHOLD_VERSION ?? "source"}`, ...headers },
    tls: { insecure },
    trustAdvice: "Check the endpoint's name. If Prism Central has a private CA, name it in SSL_CERT_FILE.",
  });
  const session = new Session(transport, settings);
  const versions = new Versions(session);
  return {
    prism: (signal) => ({
      v3: new V3(session, signal),
      v4: new V4(session, versions, signal),
      waitFor: (what, probe) => poll(what, probe, signal),
    }),
    close: () => transport.close(),
  };
}
