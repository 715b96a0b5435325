import { Command } from "commander";
import type { Variables } from "../engine/shell.ts";
import { execWithProviders } from "../engine/stand-in/exec.ts";

const EXAMPLES = `
Examples:
  freehold exec --read-only -- tofu plan    try Freehold on an existing configuration
  freehold exec -- terraform apply
  freehold exec -- make deploy              scripts work if they find the engine on PATH`;

const BYPASSED =
  "freehold: an engine was started by its own path, where Freehold's providers cannot stand in, so it gets none.\n" +
  'Call it as "tofu" or "terraform" from PATH or as "$FREEHOLD_ENGINE", or put it directly after "--".';

export function execCommand(distDir: string): Command {
  return new Command("exec")
    .summary("run a command with Freehold's providers in place of the incumbents")
    .description(
      "Run COMMAND with Freehold's providers standing in under the incumbents' addresses, for that run only. " +
        "Sources, version pins and the lock file stay as they are.",
    )
    .usage("[--read-only] -- COMMAND...")
    .option("--read-only", "have the providers refuse every request but login and reads")
    .argument("<COMMAND...>", "tofu, terraform or a program that runs them, with its arguments")
    .passThroughOptions()
    .addHelpText("after", EXAMPLES)
    .action((command: string[], { readOnly }: { readOnly?: boolean }) =>
      exec(command, distDir, readOnly ? { FREEHOLD_READ_ONLY: "1" } : {}),
    );
}

/** Runs `command` with our providers and the changed variables, and makes its exit status ours. */
export async function exec(command: string[], distDir: string, variables: Variables): Promise<void> {
  const env = { ...process.env, ...variables };
  process.exitCode = await execWithProviders(command, { env, distDir, onBypass: () => console.error(BYPASSED) });
}
