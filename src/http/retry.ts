import { TransportError } from "./errors.ts";
import type { Effect, Head } from "./message.ts";

const defaultRetries = 4;
const longestPauseMs = 15_000;
/** A server that asks for a longer pause has its refusal reported instead. */
const longestRetryAfterMs = 300_000;
const passingStatuses = [408, 429, 502, 503, 504];

export type Outcome = Head | TransportError;

/** Whether a request that did not succeed may have been carried out all the same. */
export function mayHaveTakenEffect(outcome: Outcome): boolean {
  if (outcome instanceof TransportError) return outcome.sent;
  // A gateway also says 503 when it loses its server mid-request; one that names a time has turned the request away.
  if (outcome.status === 503) return retryAfterMs(outcome) === undefined;
  return outcome.status === 408 || (outcome.status >= 500 && outcome.status !== 501);
}

/** Decides, for one request, which failures are worth a repeat and after how long. */
export class Retries {
  readonly #effect: Effect;
  readonly #limit: number | undefined;
  readonly #firstPauseMs: number;
  #made = 0;
  #timeouts = 0;

  /** `limit` is the user's, if there is one. */
  constructor(effect: Effect, limit: number | undefined, firstPauseMs: number) {
    this.#effect = effect;
    this.#limit = limit;
    this.#firstPauseMs = firstPauseMs;
  }

  /** The pause before the next attempt, or `undefined` if this outcome stands. */
  after(outcome: Outcome): number | undefined {
    if (this.#effect === "once" && mayHaveTakenEffect(outcome)) return undefined;

    let asked = 0;
    if (outcome instanceof TransportError) {
      // This says nothing of the server's health, and cannot go on: each one uses up an idle connection.
      if (outcome.kind === "stale") return 0;
      if (outcome.kind === "final" || outcome.kind === "untrusted") return undefined;
      // Each of these has taken long already.
      if (outcome.kind === "timeout" && this.#limit === undefined && this.#timeouts++ > 0) return undefined;
    } else {
      asked = retryAfterMs(outcome) ?? 0;
      if (!passingStatuses.includes(outcome.status) || asked > longestRetryAfterMs) return undefined;
    }

    if (this.#made >= (this.#limit ?? defaultRetries)) return undefined;
    const ceiling = Math.min(this.#firstPauseMs * 2 ** this.#made++, longestPauseMs);
    return Math.max(asked, ceiling * (0.5 + Math.random() / 2));
  }
}

function retryAfterMs({ headers }: Head): number | undefined {
  const value = headers["retry-after"]?.trim() ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  if (!value.endsWith("GMT")) return undefined;
  // A date is measured against the server's own clock.
  const ms = Date.parse(value) - (Date.parse(headers.date ?? "") || Date.now());
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
