import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ProcessMeter } from "./meter.ts";

/** What a provider is run with. */
export interface Setting {
  readonly engine: string;
  readonly env: Readonly<Record<string, string>>;
  /** How many requests the cloud has answered so far. */
  requests(): number;
}

export interface Sample {
  readonly seconds: number;
  readonly requests: number;
  /** Of the largest of the provider's processes. */
  readonly peakMegabytes: number;
  /** Of all the provider's processes together. */
  readonly cpuSeconds: number;
  /** Of the engine itself. */
  readonly engineCpuSeconds: number;
}

/** A copy of a configuration, whose provider is the one in the folder `provider`. */
export class Project {
  readonly #dir = mkdtempSync(join(tmpdir(), "freehold-bench-"));
  readonly #setting: Setting;

  constructor(setting: Setting, configuration: string, provider: string) {
    this.#setting = setting;
    cpSync(configuration, this.#dir, { recursive: true });
    // An override spares both providers the checksum that the engine would take of an installed package.
    const override = `"registry.terraform.io/hashicorp/openstack" = ${JSON.stringify(provider)}`;
    const installation = `dev_overrides {\n${override}\n}\nfilesystem_mirror { path = ${JSON.stringify(this.#dir)} }`;
    writeFileSync(join(this.#dir, "cli.tfrc"), `provider_installation {\n${installation}\n}\n`);
  }

  apply(): Promise<Sample> {
    return this.#run("apply", "-auto-approve");
  }

  /** Fails unless the plan is empty. */
  plan(): Promise<Sample> {
    return this.#run("plan", "-detailed-exitcode");
  }

  destroy(): Promise<Sample> {
    return this.#run("destroy", "-auto-approve");
  }

  remove(): void {
    rmSync(this.#dir, { recursive: true, force: true });
  }

  async #run(...args: string[]): Promise<Sample> {
    const { engine, env, requests } = this.#setting;
    const [before, start] = [requests(), performance.now()];
    const child = spawn(engine, [...args, "-no-color", "-input=false"], {
      cwd: this.#dir,
      stdio: ["ignore", "ignore", "pipe"],
      env: {
        ...env,
        PATH: process.env.PATH,
        HOME: this.#dir,
        CHECKPOINT_DISABLE: "1",
        TF_CLI_CONFIG_FILE: join(this.#dir, "cli.tfrc"),
      },
    });
    const meter = new ProcessMeter(child.pid ?? 0);
    const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
    const seconds = (performance.now() - start) / 1000;
    const usage = meter.stop();
    if (status !== 0) throw new Error(`${args[0]} in ${this.#dir} exited with ${status}:\n${errors.join("")}`);
    return { seconds, requests: requests() - before, ...usage };
  }
}

/** A folder that holds the incumbent's program under the name that an engine looks for. */
export function incumbentFolder(program: string, parent: string): string {
  const folder = join(parent, "incumbent");
  mkdirSync(folder);
  symlinkSync(program, join(folder, "terraform-provider-openstack"));
  return folder;
}
