import { StoppedError } from "../../../http/errors.ts";
import { Locks } from "../../../http/locks.ts";
import type { Head } from "../../../http/message.ts";
import { pause } from "../../../http/wait.ts";

const LONGEST_PERIOD_S = 60;
const RECHECK_MS = 20;

interface Allowance {
  /** One request at a time, until a reply has named the limit. */
  limit: number;
  underWay: number;
  /** When each recent request stops counting. */
  expiries: number[];
  /** Set when Prism says that nothing remains, as it does when others use the account too. */
  closedUntil: number;
}

/** Keeps each operation under the rate limit that its replies name. An overrun can lock the account. */
export class Pacer {
  readonly #allowances = new Map<string, Allowance>();
  readonly #locks = new Locks();

  async send<T extends Head>(operation: string, signal: AbortSignal, send: () => Promise<T>): Promise<T> {
    const allowance = this.#allowances.get(operation) ?? { limit: 1, underWay: 0, expiries: [], closedUntil: 0 };
    this.#allowances.set(operation, allowance);
    await this.#locks.inTurn(operation, signal, async () => {
      while (!hasRoom(allowance)) {
        await pause(RECHECK_MS, signal);
        if (signal.aborted) throw new StoppedError(signal, `while keeping to the rate limit of ${operation}`);
      }
      allowance.underWay++;
    });
    try {
      const reply = await send();
      learn(allowance, reply);
      return reply;
    } finally {
      allowance.underWay--;
    }
  }
}

function hasRoom(allowance: Allowance): boolean {
  const now = performance.now();
  allowance.expiries = allowance.expiries.filter((expiry) => expiry > now);
  return now >= allowance.closedUntil && allowance.underWay + allowance.expiries.length < allowance.limit;
}

/** A request counts for a whole period after its reply, since Prism may have seen it as late as that. */
function learn(allowance: Allowance, { headers }: Head): void {
  const limit = Number(headers["x-api-ratelimit-limit"]);
  allowance.limit = limit >= 1 ? limit : Number.POSITIVE_INFINITY;
  if (!(limit >= 1)) return;
  const seconds = Number(headers["x-api-ratelimit-refresh-period-seconds"]);
  const expiry = performance.now() + 1000 * (seconds > 0 ? Math.min(seconds, LONGEST_PERIOD_S) : 1);
  allowance.expiries.push(expiry);
  if (headers["x-api-ratelimit-remaining"] === "0") allowance.closedUntil = expiry;
}
