/** How a request failed: `stale` is a kept-alive connection that the server had closed. */
export type FailureKind = "stale" | "transient" | "timeout" | "untrusted" | "final";

/** A request that got no whole reply. */
export class TransportError extends Error {
  readonly kind: FailureKind;
  /** Whether the server may have received the request. */
  readonly sent: boolean;

  constructor(message: string, kind: FailureKind, sent: boolean) {
    super(message);
    this.kind = kind;
    this.sent = sent;
  }
}

/** The operation's signal fired. */
export class StoppedError extends Error {
  /** `during` completes the signal's reason: "while waiting for the server". */
  constructor(signal: AbortSignal, during: string) {
    super(`${signal.reason instanceof Error ? signal.reason.message : "stopped"} ${during}`);
  }
}

/** The code of a system error. Trying several addresses of one name yields an aggregate that has it too. */
export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

const transient: Readonly<Record<string, string>> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was closed before the reply was complete",
  ECONNABORTED: "the connection was closed before the reply was complete",
  EPIPE: "the connection was closed before the request was complete",
  ETIMEDOUT: "the connection timed out",
  EHOSTUNREACH: "there is no route to the host",
  ENETUNREACH: "the network is unreachable",
  EAI_AGAIN: "the host name could not be looked up",
};

/** Puts one of Node's network errors in a user's words. */
export function explain(error: Error, sent: boolean, reused = false): TransportError {
  if (error instanceof TransportError) return error;
  const code = codeOf(error);
  const failure = (words: string, kind: FailureKind) =>
    new TransportError(code ? `${words} (${code})` : words, kind, sent);

  const passing = transient[code];
  if (passing) return failure(passing, reused && /RESET|PIPE/.test(code) ? "stale" : "transient");
  if (code === "ENOTFOUND") return failure("the host name is not known", "final");
  if (code.startsWith("HPE_")) return failure("the server's reply is not HTTP", "final");
  // OpenSSL, in Node, gives its reasons in words. BoringSSL, in a compiled release, gives them AS_CONSTANTS.
  const reason = error.message.replaceAll("_", " ");
  if (/wrong version number|packet length too long/i.test(reason)) {
    return failure("the server does not speak TLS; check whether the URL should start with http://", "final");
  }
  if (/alert (certificate required|bad certificate|unknown ca|handshake failure)/i.test(reason)) {
    const words = "the server refused the TLS handshake; it may require a client certificate that it trusts";
    return new TransportError(`${words} (${code})`, "final", false);
  }
  if (/CERT|UNABLE_TO_(VERIFY|GET)|INVALID_(CA|PURPOSE)/.test(code)) {
    return failure(`the server's certificate is not trusted: ${error.message}`, "untrusted");
  }
  return failure(error.message.trim(), "final");
}
