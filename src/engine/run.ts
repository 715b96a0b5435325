import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isWindows } from "./platform.ts";

export const STOP_SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

/** npm and other wrappers repeat a Ctrl-C to their child. Signals this close together are one request to stop. */
const ECHO_MS = 1000;

export interface Outcome {
  /** As a shell reports it: the exit status, or 128 plus the number of the fatal signal. */
  status: number;
  /** Whether this process was asked to stop while the command ran. */
  interrupted: boolean;
}

/** A command that could not be started, with the status that a shell gives for that. */
export class StartError extends Error {
  readonly status: number;

  constructor(program: string, cause: NodeJS.ErrnoException) {
    const missing = cause.code === "ENOENT";
    super(`Cannot run "${program}": ${missing ? "no such program" : cause.message}.`, { cause });
    this.status = missing ? 127 : 126;
  }
}

/**
 * Runs a program on our standard streams and waits for its end, even through Ctrl-C.
 * Each request to stop reaches it once: an engine saves its state after one, and abandons it after two.
 */
export async function run(
  program: string,
  args: string[],
  options: { env: NodeJS.ProcessEnv; cwd?: string },
): Promise<Outcome> {
  let witness = startWitness();
  let lastSignalAt: number | undefined;

  async function relay(signal: NodeJS.Signals): Promise<void> {
    const isEcho = lastSignalAt !== undefined && performance.now() - lastSignalAt < ECHO_MS;
    lastSignalAt = performance.now();
    const questioned = witness;
    witness = startWitness();
    if ((await questioned.survived()) && !isEcho) child?.kill(signal);
  }

  let child: ChildProcess | undefined;
  for (const signal of STOP_SIGNALS) process.on(signal, relay);
  try {
    child = spawn(program, args, { ...options, stdio: "inherit" });
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    // We may hear of the command's death before the signal that caused it. The witness has had that signal by now.
    const interrupted = (!isWindows() && !(await witness.survived())) || lastSignalAt !== undefined;
    return { status: code ?? 128 + constants.signals[signal], interrupted };
  } catch (error) {
    throw new StartError(program, error as NodeJS.ErrnoException);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, relay);
    await witness.survived();
  }
}

/**
 * Node does not say whether a signal was sent to this process or, like Ctrl-C, to its whole group, where the
 * command got it too. An idle member of the group does: only a signal to the group ends it.
 */
function startWitness(): { survived(): Promise<boolean> } {
  // On Windows every request to stop goes to the whole console, and passing one on would kill the command.
  if (isWindows()) return { survived: async () => false };
  const shell = spawn("/bin/sh", ["-c", "read -r line; exit 0"], { stdio: ["pipe", "ignore", "ignore"] });
  const ended = once(shell, "exit");
  return {
    async survived() {
      shell.stdin.destroy();
      const [code] = await ended;
      return code === 0;
    },
  };
}
