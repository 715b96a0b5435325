import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { providerAddress } from "../../src/engine/providers.ts";

/** Whom root becomes. Anyone else stays who they are. */
export const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

export function requiring(name: string) {
  return `terraform {\n  required_providers {\n    ${name} = { source = "${providerAddress(name)}" }\n  }\n}\n`;
}

/** A CI job's folder, which is its home too. It is not root's, and has nothing on PATH but the engine: no Node. */
export class Job {
  readonly env: NodeJS.ProcessEnv;

  constructor(
    engine: { name: string; folder: string },
    env = {},
    readonly dir = mkdtempSync(join(engine.folder, "job-")),
  ) {
    mkdirSync(dir, { recursive: true });
    if (USER.uid) chownSync(dir, USER.uid, USER.gid);
    const quiet = { CHECKPOINT_DISABLE: "1", TF_CLI_ARGS: "-no-color", TF_INPUT: "0" };
    this.env = { PATH: engine.folder, HOME: dir, TMPDIR: dir, ENGINE: engine.name, ...quiet, ...env };
  }

  /** A job that has the provider which setup.ts installed from the mirror, and its lock file. */
  static with(provider: string, engine, env = {}) {
    const job = new Job(engine, env);
    const installed = join(engine.folder, provider);
    symlinkSync(join(installed, ".terraform"), join(job.dir, ".terraform"));
    copyFileSync(join(installed, ".terraform.lock.hcl"), join(job.dir, ".terraform.lock.hcl"));
    return job;
  }

  get project() {
    return this.dir;
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.dir, name), text);
  }

  /** Starts a shell command in a process group of its own. `$ENGINE` is the engine's name. */
  start(command: string) {
    return spawn("/bin/sh", ["-c", command], { cwd: this.dir, env: this.env, detached: true, ...USER });
  }

  /** The output's wrapped lines are joined, so that patterns can span them. */
  async sh(command: string) {
    const child = this.start(command);
    const [stdout, stderr, [status]] = await Promise.all([
      child.stdout.toArray(),
      child.stderr.toArray(),
      once(child, "close"),
    ]);
    const transcript = Buffer.concat([...stdout, ...stderr]).toString();
    return { status, transcript, output: transcript.replaceAll(/\s+/g, " ") };
  }

  async ok(command: string) {
    const { status, transcript, output } = await this.sh(command);
    if (status !== 0) throw new Error(`${command} ended with ${status}:\n${transcript}`);
    return output;
  }

  attempt(...args: string[]) {
    return this.sh(`$ENGINE ${args.join(" ")}`);
  }

  remove() {
    rmSync(this.dir, { recursive: true, force: true });
  }
}
