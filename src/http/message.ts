import type { Readable } from "node:stream";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Header names are in lower case. */
export type Headers = Readonly<Record<string, string | undefined>>;

/** What a request does to the server. It decides what is refused, repeated and heard out. */
export type Effect = "none" | "idempotent" | "once";

export interface Upload {
  /** Called again for each repeat. */
  readonly open: () => Readable;
  readonly length: number;
}

export interface Request {
  readonly method: string;
  readonly url: URL;
  readonly effect: Effect;
  readonly signal: AbortSignal;
  readonly headers?: Headers;
  /** Sent as JSON. */
  readonly json?: unknown;
  /** Sent as a form. */
  readonly form?: Readonly<Record<string, string>>;
  readonly upload?: Upload;
  /** Texts in the body that are secret, though no field's name says so. */
  readonly secrets?: readonly string[];
  /** Returns a redirect as the reply, where it would be followed or refused. */
  readonly keepRedirect?: boolean;
}

export interface Head {
  readonly status: number;
  readonly headers: Headers;
}

export interface Reply extends Head {
  readonly text: string;
  /** The body as it came, for one that need not be text. */
  readonly bytes?: Buffer;
}

export interface StreamedReply extends Head {
  readonly body: Readable;
}

export interface Limits {
  /** To connect, proxy and TLS handshake included. */
  readonly connectMs: number;
  /** For the whole reply to a read. */
  readonly readMs: number;
  /** For the whole reply to a write. */
  readonly writeMs: number;
  /** For an upload or a download to make any progress. */
  readonly stallMs: number;
  readonly replyBytes: number;
  /** The pause before the first repeat. It doubles from there. */
  readonly retryMs: number;
}

export const defaultLimits: Limits = {
  connectMs: 30_000,
  readMs: 120_000,
  writeMs: 300_000,
  stallMs: 120_000,
  replyBytes: 64 * 1024 * 1024,
  retryMs: 400,
};

/** The value of a JSON text, or `undefined` if it is none. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
