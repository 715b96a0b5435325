/**
 * No one setting of the engines replaces a provider for every command, so we choose between two:
 * - `dev_overrides` has the engine start our program, whatever version is pinned or locked. But `init` still
 *   fetches the incumbent or, in Terraform 1.15, drops it from the lock file.
 * - `TF_REATTACH_PROVIDERS` has `init` leave the provider and its lock entry alone. But other commands would
 *   share one running provider between all aliases, in an environment that is not the engine's.
 */
import { spawnSync } from "node:child_process";
import { realpathSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import type { BuiltProvider } from "../providers.ts";
import type { Variables } from "../shell.ts";
import { cliConfigFiles, withOverrides } from "./cli-config.ts";

/** These start no provider, and must see the user's CLI configuration where it really is. */
const SETUP_COMMANDS = ["init", "login", "logout"];

/** The parts of the private folder that lasts for one `freehold exec`. */
export function runLayout(runDir: string): { bin: string; configs: string; socket: string } {
  return { bin: join(runDir, "bin"), configs: join(runDir, "configs"), socket: join(runDir, "socket") };
}

export interface EngineCall {
  runDir: string;
  providers: BuiltProvider[];
  engine: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  pid: number;
}

/** The changes to its environment that make one call of an engine use our providers. */
export function standInVariables(call: EngineCall): Variables {
  const { bin, socket } = runLayout(call.runDir);
  const overrides = Object.fromEntries(
    call.providers.flatMap(({ address, incumbents, folder }) => [address, ...incumbents].map((name) => [name, folder])),
  );
  const addresses = Object.keys(overrides);
  // A version manager's `tofu` may look along PATH for the real one, and must not find our wrapper again.
  const PATH = call.env.PATH?.split(delimiter)
    .filter((folder) => folder !== bin)
    .join(delimiter);

  const command = call.args.find((argument) => !argument.startsWith("-")) ?? "";
  if (SETUP_COMMANDS.includes(command)) return { PATH, TF_REATTACH_PROVIDERS: reattach(call.env, addresses, socket) };
  return {
    PATH,
    TF_REATTACH_PROVIDERS: reattach(call.env, addresses, undefined),
    TF_CLI_CONFIG_FILE: writeCliConfig({ ...call, env: { ...call.env, PATH } }, overrides),
  };
}

/** The caller's `TF_REATTACH_PROVIDERS` with `addresses` pointed at `socket`, or taken out if there is none. */
export function reattach(env: NodeJS.ProcessEnv, addresses: string[], socket: string | undefined): string {
  let callers: Record<string, unknown>;
  try {
    callers = JSON.parse(env.TF_REATTACH_PROVIDERS || "{}");
  } catch (cause) {
    throw new Error("TF_REATTACH_PROVIDERS is not valid JSON.", { cause });
  }
  const server = { Protocol: "grpc", ProtocolVersion: 6, Pid: process.pid, Test: true };
  const target = socket && { ...server, Addr: { Network: "unix", String: socket } };
  return JSON.stringify({ ...callers, ...Object.fromEntries(addresses.map((address) => [address, target])) });
}

function writeCliConfig({ runDir, engine, env, pid }: EngineCall, overrides: Record<string, string>): string {
  const isOpenTofu = [engine, realpathSync(engine)].some((path) => basename(path).includes("tofu"));
  const files = cliConfigFiles(isOpenTofu ? "opentofu" : "terraform", env);
  const merged = join(runLayout(runDir).configs, String(pid));
  writeFileSync(merged, withOverrides(files, overrides), { mode: 0o600 });
  if (files.length === 0) return merged;

  // An engine carries on without a configuration that it cannot parse, and so would run the incumbent.
  const { stdout, stderr } = spawnSync(engine, ["version"], {
    env: { ...env, TF_CLI_CONFIG_FILE: merged, CHECKPOINT_DISABLE: "1" },
    encoding: "utf8",
  });
  if (`${stdout}${stderr}`.includes("Error parsing")) {
    const advice = `Run "${basename(engine)} version" on its own to see where.`;
    throw new Error(`The CLI configuration has an error, in ${files.join(" or ")}. ${advice}`);
  }
  return merged;
}
