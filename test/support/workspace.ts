import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A temporary folder in which the real engine runs. `env` says how it finds its providers. */
export class Workspace {
  readonly dir = mkdtempSync(join(tmpdir(), "freehold-case-"));
  /** What the engine has said that it tolerates only because of `legacy_type_system`. */
  readonly tolerated: string[] = [];

  constructor(public env: Record<string, string>) {
    this.write("cli.tfrc", `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(this.dir)} }\n}\n`);
  }

  write(name: string, content: string | Buffer) {
    writeFileSync(join(this.dir, name), content);
  }

  /** Resolves whatever the exit status. The output's wrapped lines are joined, so that patterns can span them. */
  async attempt(...args: string[]) {
    const log = join(this.dir, "engine.log");
    const engine = spawn(process.env.FREEHOLD_ENGINE, args, {
      cwd: this.dir,
      stdio: ["ignore", "pipe", "pipe"],
      env: {
        PATH: process.env.PATH,
        HOME: this.dir,
        CHECKPOINT_DISABLE: "1",
        TF_CLI_CONFIG_FILE: join(this.dir, "cli.tfrc"),
        TF_CLI_ARGS: "-no-color",
        TF_INPUT: "0",
        TF_LOG_CORE: "warn",
        TF_LOG_PATH: log,
        ...this.env,
      },
    });
    const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
    const [stdout, stderr, [status]] = await Promise.all([
      text(engine.stdout),
      text(engine.stderr),
      once(engine, "close"),
    ]);
    if (existsSync(log)) {
      this.tolerated.push(...toleratedIn(readFileSync(log, "utf8")));
      rmSync(log);
    }
    return { status, stdout, transcript: stdout + stderr, output: (stdout + stderr).replace(/\s+/g, " ") };
  }

  async run(...args: string[]) {
    const result = await this.attempt(...args);
    if (result.status !== 0) throw new Error(`${args.join(" ")} exited with ${result.status}:\n${result.transcript}`);
    return result;
  }

  /** Saves a plan for `apply`. `actions` names every resource that would change. */
  async plan(...args: string[]) {
    const result = await this.attempt("plan", "-out=plan", "-detailed-exitcode", ...args);
    if (result.status === 1) throw new Error(`plan failed:\n${result.transcript}`);
    const actions: Record<string, string> = {};
    for (const [, address, words] of result.stdout.matchAll(/^ {2}# (\S+) ((?:will|must|is tainted).*)$/gm)) {
      const action = /replaced|created|updated|destroyed/.exec(words)?.[0];
      if (action) actions[address] = action;
    }
    return { ...result, actions, isEmpty: result.status === 0 };
  }

  apply() {
    return this.run("apply", "plan");
  }

  /** The attributes of everything in state, by address. */
  state() {
    const path = join(this.dir, "terraform.tfstate");
    const { resources } = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { resources: [] };
    const entries = resources.flatMap(({ mode, type, name, instances }) =>
      instances.map(({ index_key, attributes }) => [
        `${mode === "data" ? "data." : ""}${type}.${name}${index_key === undefined ? "" : `[${JSON.stringify(index_key)}]`}`,
        attributes,
      ]),
    );
    return Object.fromEntries(entries);
  }

  remove() {
    rmSync(this.dir, { recursive: true, force: true });
  }
}

function toleratedIn(log: string) {
  const warnings = log.matchAll(/ for (\S+), but we are tolerating it.*\n.*\n((?:\s+- .*\n?)+)/g);
  return [...warnings].flatMap(([, address, list]) =>
    list
      .trim()
      .split(/\n/)
      .map((line) => address + line.replace(/^\s*- /, " ")),
  );
}
