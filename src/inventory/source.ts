import { execFile } from "node:child_process";
import { createReadStream, statSync } from "node:fs";
import { promisify, stripVTControlCharacters } from "node:util";
import { findEngine } from "../engine/find.ts";
import { type Instance, parseState } from "./state.ts";

const LIMIT_MIB = 256;
const LIMIT = LIMIT_MIB * 2 ** 20;
const TOO_LARGE = `it is larger than ${LIMIT_MIB} MiB`;

export interface Source {
  /** The configuration's folder. */
  dir: string;
  /** A state file to read in place of asking the engine. */
  file?: string | undefined;
  env: NodeJS.ProcessEnv;
}

export async function readState({ dir, file, env }: Source): Promise<Instance[]> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${dir} is not a folder.`);
  if (file !== undefined) return parseState(await readFile(file), `The state in ${file}`);
  return parseState(await pull(dir, env), `The state of ${dir}`);
}

async function readFile(file: string): Promise<string> {
  try {
    if (statSync(file).size > LIMIT) throw new Error(TOO_LARGE);
    // A pipe has no size to ask for.
    const bytes = Buffer.concat(await createReadStream(file, { end: LIMIT, highWaterMark: 2 ** 20 }).toArray());
    if (bytes.length > LIMIT) throw new Error(TOO_LARGE);
    return bytes.toString();
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot read ${file}: ${code === "ENOENT" ? "no such file" : message}.`, { cause });
  }
}

/** Unlike `show -json`, `state pull` starts no provider. */
async function pull(dir: string, env: NodeJS.ProcessEnv): Promise<string> {
  const engine = findEngine(env);
  if (!engine) throw new Error("There is no tofu or terraform on PATH. Set FREEHOLD_ENGINE, or give --state FILE.");
  try {
    const pulling = promisify(execFile)(engine, ["state", "pull"], { cwd: dir, env, maxBuffer: LIMIT });
    pulling.child.stdin?.end();
    return (await pulling).stdout;
  } catch (error) {
    // The error holds standard output, and so cannot be passed on as a cause.
    const { code, signal, stderr = "" } = error as { code?: string | number; signal?: string; stderr?: string };
    const reason = code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER" ? TOO_LARGE : complaintIn(stderr);
    throw new Error(`The engine cannot read the state of ${dir}: ${reason || `it ended with ${signal ?? code}`}`);
  }
}

/** The engine's error on one line, without its frame or the warnings before it. */
function complaintIn(stderr: string): string {
  const text = stripVTControlCharacters(stderr);
  const start = Math.max(0, text.search(/Error: |Failed to /));
  const line = text
    .slice(start)
    .replace(/[\s│╷╵\p{C}]+/gu, " ")
    .replace(/^Error: /, "")
    .trim();
  return line.length > 400 ? `${line.slice(0, 400)}...` : line;
}
