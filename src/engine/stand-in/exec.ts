import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findEngine, findProgram } from "../find.ts";
import { isCompiled } from "../packaging.ts";
import { isWindows } from "../platform.ts";
import { builtProviders } from "../providers.ts";
import { run, STOP_SIGNALS } from "../run.ts";
import { shellWord } from "../shell.ts";
import { reattach, runLayout, standInVariables } from "./variables.ts";

/** What the build makes of main.ts. */
export const STAND_IN_PROGRAM: string = "stand-in.mjs";
/** With this first argument the compiled command is main.ts. */
export const STAND_IN_ARGUMENT: string = "--internal-stand-in";

/** Also the names that version managers give, such as `terraform_1.9.8`. */
const ENGINE_NAME = /^(tofu|opentofu|terraform)([-_]?v?\d[\d.]*)?(\.exe)?$/;

/** Longer ones would push a socket's path past the system's limit. */
const LONGEST_TMPDIR = 70;

export interface ExecOptions {
  env: NodeJS.ProcessEnv;
  distDir: string;
  /** Hears that an engine went round the wrappers, and was denied its providers for that. */
  onBypass: () => void;
}

/**
 * Runs a command for which `tofu`, `terraform` and `$FREEHOLD_ENGINE` are wrappers that put our providers in the
 * incumbents' place, and gives its exit status. Everything is arranged in a private folder that goes afterwards.
 */
export async function execWithProviders([program = "", ...args]: string[], options: ExecOptions): Promise<number> {
  const { env, distDir } = options;
  const providers = builtProviders(distDir);
  const incumbents = providers.flatMap((provider) => provider.incumbents);
  const isTooLong = !isWindows() && Buffer.byteLength(resolve(tmpdir())) > LONGEST_TMPDIR;
  const runDir = mkdtempSync(resolve(isTooLong ? "/tmp" : tmpdir(), "freehold-"));
  const { bin, configs, socket } = runLayout(runDir);
  const wrap = (engine: string, folder: string) => writeWrapper(engine, folder, runDir, distDir);

  // The folder holds copies of credentials, so no signal may end us before it is removed.
  const holdOn = () => {};
  for (const signal of STOP_SIGNALS) process.on(signal, holdOn);
  let tripwire: Server | undefined;
  try {
    mkdirSync(configs);
    const chosen = env.FREEHOLD_ENGINE && findEngine(env);
    const path = findProgram(program, env);
    const isEngine = path && (path === chosen || ENGINE_NAME.test(basename(path)));
    if (isWindows()) {
      // A wrapper is a shell script, so here only an engine that we start ourselves can be prepared.
      if (!isEngine)
        throw new Error(
          `On Windows the command must be tofu.exe or terraform.exe itself, and "${program}" is not, or is not on PATH. Run scripts under WSL.`,
        );
      const { PATH: _, ...variables } = standInVariables({
        runDir,
        providers,
        engine: path,
        args,
        env,
        pid: process.pid,
      });
      return (await run(path, args, { env: { ...env, ...variables } })).status;
    }

    for (const engine of [chosen, findProgram("tofu", env), findProgram("terraform", env)]) {
      if (engine) wrap(engine, bin);
    }
    tripwire = await startTripwire(socket, options.onBypass);
    const { status, interrupted } = await run(isEngine ? wrap(path, join(runDir, "command")) : program, args, {
      env: {
        ...env,
        PATH: [bin, env.PATH].filter(Boolean).join(delimiter),
        FREEHOLD_ENGINE: chosen && wrap(chosen, join(runDir, "chosen")),
        TF_REATTACH_PROVIDERS: reattach(env, incumbents, socket),
      },
    });
    // A script that dies of Ctrl-C leaves its engine behind, still saving state.
    if (interrupted) await allEnded(readdirSync(configs).map(Number));
    return status;
  } finally {
    tripwire?.close();
    rmSync(runDir, { recursive: true, force: true });
    for (const signal of STOP_SIGNALS) process.off(signal, holdOn);
  }
}

/** The wrapper becomes the engine, so that signals and the exit status need no passing on. */
function writeWrapper(engine: string, folder: string, runDir: string, distDir: string): string {
  const entry = isCompiled() ? STAND_IN_ARGUMENT : join(distDir, STAND_IN_PROGRAM);
  const standIn = [process.execPath, entry, runDir].map(shellWord).join(" ");
  const script = [
    "#!/bin/sh",
    `freehold_setup=$(${standIn} $$ ${shellWord(engine)} "$@") || exit`,
    'eval "$freehold_setup"',
    `exec ${shellWord(engine)} "$@"`,
  ];
  const wrapper = join(folder, basename(engine));
  mkdirSync(folder, { recursive: true });
  writeFileSync(wrapper, `${script.join("\n")}\n`, { mode: 0o700 });
  return wrapper;
}

/** An engine that no wrapper prepared seeks the incumbent here and fails. The real one knows nothing of read-only. */
async function startTripwire(socket: string, onBypass: () => void): Promise<Server> {
  const server = createServer((connection) => connection.destroy());
  server.once("connection", onBypass);
  await once(server.listen(socket), "listening");
  return server;
}

async function allEnded(pids: number[]): Promise<void> {
  while (pids.some(isRunning)) await sleep(50);
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container without an init, nothing reaps an orphan.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
