import { importAdvice, uncertainAdvice } from "./advice.ts";
import { TransportError } from "./errors.ts";
import { DEFAULT_RETRIES, type Outcome, type RetryPolicy } from "./retry.ts";
import { lingering, pause } from "./wait.ts";

/** A write that must not take effect twice. */
export interface Write<T> {
  send(): Promise<T>;
  /**
   * Finds what an earlier `send` did, or resolves to `undefined` if there is no trace of it. It throws `Unclaimed` if
   * it cannot tell whose an object is. Its signal outlives the operation's, so that Ctrl-C loses nothing.
   */
  look(signal: AbortSignal): Promise<T | undefined>;
  /** Set if `look` has no side effect. After Ctrl-C it may then end the wait for a reply that is slow to come. */
  readonly mayLookEarly?: boolean;
  /** Tells the user how to know the object, should the cloud stop answering altogether. */
  readonly clue?: string;
}

/** An error that says, with `lost`, that its request may have taken effect. */
export interface MaybeLost extends Error {
  readonly lost?: Outcome;
}

/** Objects exist that a lost request may have made, but nothing shows that it did. */
export class Unclaimed extends Error {
  constructor(noun: string, importIds: readonly string[]) {
    const [first = ""] = importIds;
    const named = importIds.slice(0, MOST_NAMED).join(", ") + (importIds.length > MOST_NAMED ? ", …" : "");
    super(
      importIds.length === 1
        ? `The ${noun} ${first} may be the one that this request made, but that cannot be shown. ` +
            `If it is, and no state has it, ${importAdvice(first)}`
        : `One of these may be the ${noun} that this request made, but that cannot be shown: ${named}. ` +
            `If one is, and no state has it, ${importAdvice("ID")}`,
    );
  }
}

const MOST_NAMED = 10;
const MOST_FAILED_LOOKS = 3;
const EARLY_LOOK_PAUSES = 3;
const LOOKING_AFTER_STOP_MS = 30_000;

/** The outcome that left it open whether the request took effect, if the error is of that kind. */
export function lossOf(error: unknown): Outcome | undefined {
  if (error instanceof TransportError) return error.sent ? error : undefined;
  return error instanceof Error ? (error as MaybeLost).lost : undefined;
}

/** Sends a write. If its reply is lost, looks for its effect, and sends it again only when there is none. */
export async function sendOnce<T>(write: Write<T>, signal: AbortSignal, policy: RetryPolicy): Promise<T> {
  let looking: AbortSignal | undefined;
  for (let repeats = 0; ; repeats++) {
    try {
      return await (write.mayLookEarly ? replyOrFind(write, signal, policy) : write.send());
    } catch (thrown) {
      const error = thrown as Error;
      const loss = lossOf(error);
      // Once a reply has been lost, any refusal may be caused by what that request made.
      if (!loss && !looking) throw error;
      looking ??= lingering(signal, LOOKING_AFTER_STOP_MS);

      const found = await lookFor(write, error, pausesAfter(loss, policy.firstPauseMs), looking);
      if (found !== undefined) return found;
      if (!loss) throw error;
      if (signal.aborted || repeats >= (policy.maxRetries ?? DEFAULT_RETRIES)) {
        throw new Error(`${causeOf(error)}\nNo effect of the request was found afterwards.`);
      }
    }
  }
}

/** A sent write is heard out for minutes, and whoever stops a run may soon kill it. So the object is also looked for. */
function replyOrFind<T>(write: Write<T>, signal: AbortSignal, { firstPauseMs }: RetryPolicy): Promise<T> {
  return new Promise((resolve, reject) => {
    const over = new AbortController();
    const keepLooking = async (): Promise<void> => {
      while (!over.signal.aborted) {
        await pause(firstPauseMs * EARLY_LOOK_PAUSES, over.signal);
        const found = over.signal.aborted ? undefined : await write.look(over.signal).catch(() => undefined);
        if (found !== undefined) return resolve(found);
      }
    };
    signal.addEventListener("abort", keepLooking, { once: true });
    write
      .send()
      .then(resolve, reject)
      .finally(() => {
        signal.removeEventListener("abort", keepLooking);
        over.abort();
      });
  });
}

/** The pauses between looks. The less the outcome says that the service has finished, the longer its work may go on. */
function pausesAfter(loss: Outcome | undefined, firstMs: number): number[] {
  const isSlow = loss instanceof TransportError ? loss.kind === "timeout" : loss?.status === 504;
  const isOver = !loss || (!(loss instanceof TransportError) && loss.status === 500);
  const count = isOver ? 1 : isSlow ? 5 : 3;
  return Array.from({ length: count }, (_, index) => firstMs * 2 ** index);
}

async function lookFor<T>(
  write: Write<T>,
  error: Error,
  pauses: number[],
  signal: AbortSignal,
): Promise<T | undefined> {
  for (let failures = 0; ; ) {
    try {
      const found = await write.look(signal);
      if (found !== undefined || pauses.length === 0) return found;
      await pause(pauses.shift() ?? 0, signal);
    } catch (failure) {
      if (failure instanceof Unclaimed) throw new Error(`${causeOf(error)}\n\n${failure.message}`);
      if (++failures < MOST_FAILED_LOOKS && !signal.aborted) continue;
      const lines = [
        causeOf(error),
        uncertainAdvice,
        write.clue,
        "",
        `Looking for it failed too: ${messageOf(failure)}`,
      ];
      throw new Error(lines.filter((line) => line !== undefined).join("\n"));
    }
  }
}

/** The error's own words, without the advice that holds only where nobody looks. */
function causeOf({ message }: Error): string {
  return message.replace(`\n${uncertainAdvice}`, "");
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
