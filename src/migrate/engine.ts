// The engine, with our providers standing in, so that the incumbent need not be installed.
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { findEngine } from "../engine/find.ts";
import type { EngineKind } from "../engine/home.ts";
import type { BuiltProvider } from "../engine/providers.ts";
import { runLayout, standInVariables } from "../engine/stand-in/variables.ts";
import { nameOf } from "./addresses.ts";
import { INIT_ADVICE } from "./configuration.ts";
import { type Names, namesIn, type Schema } from "./names.ts";

export interface Reply {
  readonly status: number | null;
  /** May hold a state, and so never goes into a message. */
  readonly stdout: string;
  readonly stderr: string;
}

export interface Call {
  readonly workspace?: string;
  readonly cwd?: string;
  readonly input?: string;
  /** Interrupts the engine. Without it the engine finishes, whatever we are sent. */
  readonly signal?: AbortSignal;
}

export interface Program {
  readonly path: string;
  readonly kind: EngineKind;
}

export function identifyEngine(env: NodeJS.ProcessEnv): Program {
  const path = findEngine(env);
  if (!path) throw new Error("There is no tofu or terraform on PATH. Set FREEHOLD_ENGINE.");
  const { stdout } = spawnSync(path, ["version"], { env: { ...env, CHECKPOINT_DISABLE: "1" }, encoding: "utf8" });
  const name = stdout?.match(/^(OpenTofu|Terraform) v/m)?.[1];
  if (!name) throw new Error(`${path} does not answer "version" as OpenTofu or Terraform does.`);
  return { path, kind: name === "OpenTofu" ? "opentofu" : "terraform" };
}

export class Engine {
  private readonly env: NodeJS.ProcessEnv;

  /** `scratch` is a private folder that the caller removes. It gets a copy of the CLI configuration. */
  constructor(
    private readonly path: string,
    private readonly dir: string,
    readonly scratch: string,
    providers: readonly BuiltProvider[],
    private readonly userEnv: NodeJS.ProcessEnv,
  ) {
    const env = userEnv;
    mkdirSync(runLayout(scratch).configs, { recursive: true });
    const standIn = standInVariables({
      runDir: scratch,
      providers: [...providers],
      engine: path,
      args: [],
      env,
      pid: 0,
    });
    // A log on standard error would end up in our messages.
    const quiet = env.TF_LOG_PATH ? {} : { TF_LOG: undefined, TF_LOG_CORE: undefined, TF_LOG_PROVIDER: undefined };
    this.env = { ...env, ...standIn, ...quiet, FREEHOLD_READ_ONLY: "1", TF_INPUT: "0", CHECKPOINT_DISABLE: "1" };
  }

  /** An engine that runs all other providers as they are installed. */
  standingInFor(providers: readonly BuiltProvider[]): Engine {
    return new Engine(this.path, this.dir, mkdtempSync(join(this.scratch, "run-")), providers, this.userEnv);
  }

  run(args: readonly string[], { workspace, cwd, input, signal }: Call = {}): Promise<Reply> {
    const elsewhere = cwd ? { TF_DATA_DIR: undefined, TF_WORKSPACE: undefined, TF_ENCRYPTION: undefined } : {};
    const env = { ...this.env, ...elsewhere, ...(workspace === undefined ? {} : { TF_WORKSPACE: workspace }) };
    // In a process group of its own, Ctrl-C cannot cut it off while it writes a state.
    const child = spawn(this.path, args, { cwd: cwd ?? this.dir, env, detached: process.platform !== "win32" });
    const interrupt = () => child.kill("SIGINT");
    signal?.addEventListener("abort", interrupt);
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      stream.on("data", (chunk) => chunks.push(chunk));
      return () => Buffer.concat(chunks).toString();
    });
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (status) => {
        signal?.removeEventListener("abort", interrupt);
        resolve({ status, stdout: stdout?.() ?? "", stderr: stderr?.() ?? "" });
      });
    });
  }

  /** Gives the output of a command that must succeed. `task` completes "The engine cannot". */
  async ask(task: string, args: readonly string[], call?: Call): Promise<string> {
    const reply = await this.run(args, call);
    if (reply.status !== 0) throw failure(task, reply);
    return reply.stdout;
  }

  /** By each provider's name, what its package has. It is asked in an empty project, which needs no `init`. */
  async namesOf(providers: readonly BuiltProvider[], signal: AbortSignal): Promise<Map<string, Names>> {
    const cwd = join(this.scratch, "schema");
    mkdirSync(cwd);
    const required_providers = Object.fromEntries(providers.map((one) => [nameOf(one), { source: one.address }]));
    writeFileSync(join(cwd, "main.tf.json"), JSON.stringify({ terraform: { required_providers } }));
    const output = await this.ask("read our providers' schemas", ["providers", "schema", "-json"], { cwd, signal });
    const schemas: Record<string, Schema> = JSON.parse(jsonIn(output)).provider_schemas;
    return new Map(providers.map((one) => [nameOf(one), namesIn(schemas[one.address] ?? {})]));
  }
}

/** Terraform puts some warnings before a document. */
export function jsonIn(output: string): string {
  const start = output.search(/^\{/m);
  return start < 0 ? "" : output.slice(start);
}

export function failure(task: string, { status, stderr }: Reply): Error {
  const text = stripVTControlCharacters(stderr);
  const complaint = oneLine(text.slice(Math.max(0, text.search(/Error:? |Failed to /)))).replace(/^Error: /, "");
  const needsInit = /(tofu|terraform)\s+init|not installed|initialization required/.test(complaint);
  const reason = complaint || `it ended with ${status ?? "a signal"}`;
  return new Error(`The engine cannot ${task}: ${shortened(reason)}${needsInit ? `\n${INIT_ADVICE}` : ""}`);
}

export function oneLine(text: string): string {
  return text.replace(/[\s│╷╵\p{C}]+/gu, " ").trim();
}

export function shortened(line: string): string {
  return line.length > 600 ? `${line.slice(0, 600)}...` : line;
}
