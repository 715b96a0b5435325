import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { findEngine, findProgram } from "./find.ts";
import { isWindows, platform } from "./platform.ts";

const VERSION = "1.11.5";
const RELEASE_URL = `https://github.com/opentofu/opentofu/releases/download/v${VERSION}`;
const DOWNLOAD_DEADLINE_MS = 10 * 60_000;

const run = promisify(execFile);

export interface EngineOptions {
  env: NodeJS.ProcessEnv;
  /** The folder that keeps the installed OpenTofu. */
  toolsDir: string;
  /** Hears of an installation, which takes a while. */
  log: (message: string) => void;
  /** Where the release's archives and checksums are published. */
  releaseUrl?: string;
}

/** The path of the user's engine or, if they have none, of the pinned OpenTofu. */
export async function ensureEngine(options: EngineOptions): Promise<string> {
  return findEngine(options.env) ?? ensureOpenTofu(options);
}

/** The path of the pinned OpenTofu, which is installed at the first call. */
export async function ensureOpenTofu(options: EngineOptions): Promise<string> {
  const { env, toolsDir, log, releaseUrl = RELEASE_URL } = options;
  const tofu = resolve(toolsDir, `opentofu-${VERSION}`, "tofu");
  if (existsSync(tofu)) return tofu;

  if (isWindows()) throw new Error("Put tofu.exe or terraform.exe on PATH, or name one in FREEHOLD_ENGINE.");

  const conda = ["micromamba", "mamba", "conda"].map((name) => findProgram(name, env)).find(Boolean);
  log(`Installing OpenTofu ${VERSION} into ${toolsDir} from ${conda ? "conda-forge" : releaseUrl}`);
  await mkdir(toolsDir, { recursive: true });
  // The program is one static file, renamed into place, so neither an interruption nor a second run sees half of it.
  const staging = await mkdtemp(resolve(toolsDir, "staging-"));
  try {
    const program = conda ? await fromCondaForge(conda, staging, env) : await fromRelease(releaseUrl, staging);
    await mkdir(join(tofu, ".."), { recursive: true });
    await rename(program, tofu);
    return tofu;
  } catch (cause) {
    const advice = "Put tofu or terraform on PATH, or name one in FREEHOLD_ENGINE.";
    throw new Error(`Could not install OpenTofu ${VERSION}: ${(cause as Error).message}\n${advice}`, { cause });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function fromCondaForge(conda: string, staging: string, env: NodeJS.ProcessEnv): Promise<string> {
  const prefix = join(staging, "prefix");
  const channel = ["--override-channels", "--channel", "conda-forge"];
  // Conda is to keep no cache or record of an environment that is about to go.
  const scratch = { MAMBA_ROOT_PREFIX: join(staging, "root"), CONDA_PKGS_DIRS: join(staging, "packages") };
  await run(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, `opentofu=${VERSION}`], {
    env: { ...env, ...scratch, CONDA_REGISTER_ENVS: "false", MAMBA_REGISTER_ENVS: "false" },
  });
  return join(prefix, "bin", "tofu");
}

async function fromRelease(releaseUrl: string, staging: string): Promise<string> {
  const name = `tofu_${VERSION}_${platform()}.tar.gz`;
  const checksums = await download(`${releaseUrl}/tofu_${VERSION}_SHA256SUMS`);
  const published = checksums
    .toString()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .find(([, file]) => file === name)?.[0];
  if (!published) throw new Error(`the release's checksums do not list ${name}`);

  const archive = await download(`${releaseUrl}/${name}`);
  const actual = createHash("sha256").update(archive).digest("hex");
  if (actual !== published) throw new Error(`${name} has the SHA-256 ${actual}, but ${published} was published`);

  await writeFile(join(staging, name), archive);
  await run("tar", ["-xzf", name, "tofu"], { cwd: staging });
  return join(staging, "tofu");
}

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_DEADLINE_MS) }).catch((error: Error) => {
    throw new Error(`GET ${url} failed: ${error.cause instanceof Error ? error.cause.message : error.message}`);
  });
  if (!response.ok) throw new Error(`GET ${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}
