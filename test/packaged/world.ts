import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { bundlePrograms } from "../../scripts/bundle.ts";
import { platform } from "../../src/engine/platform.ts";
import { scratchFolder } from "./scratch.ts";

export const engine = process.env.FREEHOLD_ENGINE ?? "";
export const engineName = engine.includes("tofu") ? "tofu" : "terraform";
export const registry = engineName === "tofu" ? "registry.opentofu.org" : "registry.terraform.io";

export interface Result {
  status: number | null;
  output: string;
}

/** Builds the programs into a temporary folder, once for the calling test file. */
export function useBuild(): string {
  const dist = mkdtempSync(join(tmpdir(), "freehold dist-"));
  beforeAll(() => bundlePrograms(dist));
  afterAll(() => rmSync(dist, { recursive: true, force: true }));
  return dist;
}

/** A user's machine: a home, a project folder and an engine on PATH. It has no registry to ask. */
export class World {
  readonly root: string;
  readonly project: string;
  readonly env: NodeJS.ProcessEnv;

  /** The paths of `files` start at the root, which has `home`, `project`, `bin`, `mirror` and `tmp`. */
  constructor(
    private readonly dist: string,
    files: Record<string, string> = {},
  ) {
    const folders = ["home", "project", "bin", "mirror", "tmp"].map((name) => [`${name}/.keep`, ""]);
    const offline = 'provider_installation {\n  filesystem_mirror { path = "../mirror" }\n}\n';
    this.root = scratchFolder({ ...Object.fromEntries(folders), "home/.terraformrc": offline, ...files });
    this.project = this.path("project");
    if (!files[`bin/${engineName}`]) symlinkSync(engine, this.path(`bin/${engineName}`));
    symlinkSync(join(dist, "freehold.mjs"), this.path("bin/freehold"));
    this.env = {
      PATH: [this.path("bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
      HOME: this.path("home"),
      TMPDIR: this.path("tmp"),
      CHECKPOINT_DISABLE: "1",
      TF_CLI_ARGS: "-no-color",
      TF_INPUT: "0",
      ENGINE: engineName,
    };
  }

  path(name: string): string {
    return join(this.root, name);
  }

  /** Starts a shell command in the project folder, in a process group of its own. `$ENGINE` is the engine's name. */
  start(command: string): ChildProcessWithoutNullStreams {
    return spawn("/bin/sh", ["-c", command], { cwd: this.project, env: this.env, detached: true });
  }

  sh(command: string): Promise<Result> {
    return resultOf(this.start(command));
  }

  /** Like `sh`, for a command that must succeed. Gives its output. */
  async ok(command: string): Promise<string> {
    const { status, output } = await this.sh(command);
    if (status !== 0) throw new Error(`${command} ended with ${status}:\n${output}`);
    return output;
  }

  /** Puts a package of the incumbent's in the mirror. It installs and locks like one, but fails if it is started. */
  mirrorIncumbent(): void {
    const source = scratchFolder({ "terraform-provider-openstack": "#!/bin/sh\necho the incumbent ran\n" });
    const folder = this.path(`mirror/${registry}/terraform-provider-openstack/openstack/1.53.0/${platform()}`);
    cpSync(source, folder, { recursive: true });
  }

  /** Puts a working provider in a mirror as example.com/acme/other. */
  mirrorOther(mirror: string): void {
    const folder = this.path(`${mirror}/example.com/acme/other/1.0.0/${platform()}`);
    cpSync(join(this.dist, "providers/openstack"), folder, { recursive: true });
    renameSync(join(folder, "terraform-provider-openstack"), join(folder, "terraform-provider-other"));
  }

  /** Every file and link beneath a folder, with a digest of what it holds. */
  snapshot(name: string): Record<string, string> {
    const walk = (folder: string): string[][] =>
      readdirSync(this.path(folder), { withFileTypes: true }).flatMap((entry) => {
        const file = `${folder}/${entry.name}`;
        if (entry.isDirectory()) return walk(file);
        const content = entry.isSymbolicLink() ? readlinkSync(this.path(file)) : readFileSync(this.path(file));
        return [[file, createHash("sha256").update(content).digest("hex")]];
      });
    return Object.fromEntries(walk(name));
  }
}

export async function resultOf(child: ChildProcessWithoutNullStreams): Promise<Result> {
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  const [status] = await once(child, "close");
  return { status, output };
}

export function requiring(providers: Record<string, string>): string {
  const entries = Object.entries(providers).map(([name, entry]) => `    ${name} = { ${entry} }\n`);
  return `terraform {\n  required_providers {\n${entries.join("")}  }\n}\n`;
}

export const NETWORK = 'resource "openstack_networking_network_v2" "main" {\n  name = "packaged"\n}\n';
