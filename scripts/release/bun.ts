// Bun's executables are 80 MB each to download, so they are pinned here and not in package-lock.json.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { platform } from "../../src/engine/platform.ts";
import { root } from "../project.ts";

const run = promisify(execFile);

interface Runtime {
  /** The npm package is `@oven/` and this. */
  name: string;
  integrity: string;
  /** Bytecode shortens the start. It is one more thing that cross-compiling can break, so only what is tested has it. */
  bytecode?: boolean;
}

const RUNTIMES: Record<string, Runtime> = {
  linux_amd64: {
    name: "bun-linux-x64",
    integrity: "sha512-D42dKQKqEJGGJ7ECSHkF8BV2M/nTP6ZJPr1p1ph3LHo79R4WPicLRDewd9O7yLRnExExNmr033YebWE8INHAPg==",
    bytecode: true,
  },
  linux_arm64: {
    name: "bun-linux-aarch64",
    integrity: "sha512-2wuCl4uzDRyEcce91YcO/znzgCJPHNQ4tWp8tA24hreFW0jVlOwochNZ4ikPQ7rLFuh13ZpnWj766m3JcrVYhQ==",
  },
  darwin_amd64: {
    name: "bun-darwin-x64",
    integrity: "sha512-89GflEv5byPV6J6z+Zxu0l6HOxoNp69bY1gDezNp9Cxjb1Oy+ZHf8+9XrOfEdPxgAItKGsQBzaJTGtHdFYEJRg==",
  },
  darwin_arm64: {
    name: "bun-darwin-aarch64",
    integrity: "sha512-4TxAYZCfVYcbjWLSCJQHnSHy6MO+XcVeyntguKYiUZfuYsQAVb3M0urLb4e6GkUosL6r3hfbZUwvjKTiG3uNNQ==",
  },
  windows_amd64: {
    name: "bun-windows-x64",
    integrity: "sha512-9iCXtcNoh0fpbjttB6ee1m2nAJ2RNQSWbL4gW9DYW5NQfn61Twx/y3E3Ht5vlyD5eN3DKd5DaNJjkhy/IZ3+Fg==",
  },
  windows_arm64: {
    name: "bun-windows-aarch64",
    integrity: "sha512-ggpDqzEelHMQ3oEQXE+oRcOozstKZdDe9UJVZMsvCzZSIVQXSHAfv36xOZfIk9tj2y2nm0wBaiJfCQxgInEQeg==",
  },
};

export const PLATFORMS: string[] = Object.keys(RUNTIMES);

/** All about Bun that decides an executable's bytes. */
export const BUN: { name: string; version: string; runtimes: Record<string, Runtime>; flags: string[] } = {
  name: "bun",
  version: "1.5.0",
  runtimes: RUNTIMES,
  // A program runs in the user's project, whose .env could point it at another cloud and whose bunfig.toml runs code.
  flags: ["dotenv", "bunfig", "tsconfig", "package-json"].map((file) => `--no-compile-autoload-${file}`),
};

export interface Program {
  code: string;
  format: "cjs" | "esm";
}

export function executableName(name: string, target: string): string {
  return target.startsWith("windows") ? `${name}.exe` : name;
}

/** Writes `program`, with Bun for `target` inside, as the executable `file`. */
export async function compile({ code, format }: Program, target: string, file: string, scratch: string): Promise<void> {
  const { name, bytecode } = runtimeFor(target);
  // The executable records these names, so they are relative and always the same.
  const [source, output] = [format === "cjs" ? "main.cjs" : "main.mjs", executableName("main", target)];
  writeFileSync(join(scratch, source), code);
  const options = [
    ...["--compile", ...BUN.flags, `--format=${format}`, ...(bytecode ? ["--bytecode"] : [])],
    ...[`--target=${name.replace("aarch64", "arm64")}`, `--compile-executable-path=${await fetchBun(target)}`],
  ];
  await bun(["build", ...options, `--outfile=${output}`, source], scratch);
  renameSync(join(scratch, output), file);
}

/** The file as a raw DEFLATE stream. Node's zlib would give other bytes from one version or processor to the next. */
export async function deflate(file: string): Promise<Buffer> {
  const script = `await Bun.write(Bun.stdout, Bun.deflateSync(await Bun.file(process.argv[1]).bytes(), { library: "libdeflate", level: 4 }))`;
  return bun(["--eval", script, file], dirname(file));
}

/** The builder's own variables, such as NODE_ENV and BUN_OPTIONS, are kept out of the result. */
async function bun(args: string[], cwd: string): Promise<Buffer> {
  const env = { DO_NOT_TRACK: "1", BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" };
  return (await run(await fetchBun(platform()), args, { cwd, env, encoding: "buffer", maxBuffer: 2 ** 30 })).stdout;
}

function runtimeFor(target: string): Runtime {
  const runtime = RUNTIMES[target];
  if (!runtime) throw new Error(`There is no Bun for ${target}. A release is built on Linux or macOS.`);
  return runtime;
}

/** The path of Bun for `target`, which npm fetches into `.tools/` at the first call. */
async function fetchBun(target: string): Promise<string> {
  const { name, integrity } = runtimeFor(target);
  const folder = join(root, ".tools", `bun-${BUN.version}`);
  const executable = join(folder, name);
  if (existsSync(executable)) return executable;

  const spec = `@oven/${name}@${BUN.version}`;
  console.error(`Fetching ${spec}`);
  mkdirSync(folder, { recursive: true });
  const staging = mkdtempSync(join(folder, "staging-"));
  try {
    await run("npm", ["pack", "--ignore-scripts", "--pack-destination", staging, spec], { cwd: root });
    const archive = join(staging, `oven-${name}-${BUN.version}.tgz`);
    const actual = `sha512-${createHash("sha512").update(readFileSync(archive)).digest("base64")}`;
    if (actual !== integrity) throw new Error(`${spec} has the integrity ${actual}, but ${integrity} is pinned.`);

    const member = `package/bin/${executableName("bun", target)}`;
    await run("tar", ["-xzf", archive, member], { cwd: staging });
    renameSync(join(staging, member), executable);
    return executable;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
