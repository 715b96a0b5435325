import { TransportError } from "./errors.ts";
import type { Effect, Head } from "./message.ts";

export const DEFAULT_RETRIES: number = 6;
/** A server that was never reached is more often a wrong address than a passing fault. */
const DEFAULT_RETRIES_UNREACHED = 4;
/** Unless the user has set a number of retries, none begins this long after the first attempt. */
const DEADLINE_MS = 300_000;
const LONGEST_PAUSE_MS = 15_000;
/** A server that asks for a longer pause has its refusal reported instead. */
const LONGEST_RETRY_AFTER_MS = 300_000;
/** Not implemented, HTTP version not supported, out of storage (which is also how Oxide says "quota"), network login. */
const LASTING_SERVER_ERRORS = [501, 505, 507, 511];

export interface RetryPolicy {
  /** The user's limit, if there is one. */
  readonly maxRetries: number | undefined;
  /** The pause before the first repeat. It doubles from there. */
  readonly firstPauseMs: number;
}

export type Outcome = Head | TransportError;

/** Whether a request that did not succeed may have been carried out all the same. */
export function mayHaveTakenEffect(outcome: Outcome): boolean {
  if (outcome instanceof TransportError) return outcome.sent;
  // A gateway also says 503 when it loses its server mid-request; one that names a time has turned the request away.
  if (outcome.status === 503) return retryAfterMs(outcome) === undefined;
  return outcome.status !== 429 && isPassing(outcome);
}

/** Decides, for one request, which failures are worth a repeat and after how long. */
export class Retries {
  readonly #effect: Effect;
  readonly #policy: RetryPolicy;
  readonly #now: () => number;
  readonly #deadline: number;
  #made = 0;

  constructor(effect: Effect, policy: RetryPolicy, now: () => number = () => performance.now()) {
    this.#effect = effect;
    this.#policy = policy;
    this.#now = now;
    this.#deadline = policy.maxRetries === undefined ? now() + DEADLINE_MS : Number.POSITIVE_INFINITY;
  }

  /** The pause before the next attempt, or `undefined` if this outcome stands. */
  after(outcome: Outcome): number | undefined {
    if (this.#effect === "once" && mayHaveTakenEffect(outcome)) return undefined;

    let asked = 0;
    if (outcome instanceof TransportError) {
      // This says nothing of the server's health, and cannot go on: each one uses up an idle connection.
      if (outcome.kind === "stale") return 0;
      if (outcome.kind === "final" || outcome.kind === "untrusted") return undefined;
    } else {
      asked = retryAfterMs(outcome) ?? 0;
      if (!isPassing(outcome) || asked > LONGEST_RETRY_AFTER_MS) return undefined;
    }

    const { maxRetries = defaultRetriesAfter(outcome), firstPauseMs } = this.#policy;
    if (this.#made >= maxRetries || this.#now() > this.#deadline) return undefined;
    const ceiling = Math.min(firstPauseMs * 2 ** this.#made++, LONGEST_PAUSE_MS);
    const jitter = (ceiling * Math.random()) / 2;
    // Those who were all told the same time must not all come back at it.
    return Math.max(asked, ceiling / 2) + jitter;
  }
}

function isPassing({ status }: Head): boolean {
  return status === 408 || status === 429 || (status >= 500 && !LASTING_SERVER_ERRORS.includes(status));
}

function defaultRetriesAfter(outcome: Outcome): number {
  if (!(outcome instanceof TransportError) || outcome.sent) return DEFAULT_RETRIES;
  // Each failure to connect in time has taken long already.
  return outcome.kind === "timeout" ? 1 : DEFAULT_RETRIES_UNREACHED;
}

function retryAfterMs({ headers }: Head): number | undefined {
  const value = headers["retry-after"]?.trim() ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  if (!value.endsWith("GMT")) return undefined;
  // A date is measured against the server's own clock.
  const ms = Date.parse(value) - (Date.parse(headers.date ?? "") || Date.now());
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
