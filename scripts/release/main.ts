// Builds the providers and the command as executables that need no Node.
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { root } from "../project.ts";
import { PLATFORMS } from "./bun.ts";
import { release } from "./release.ts";

const command = new Command("npm run release --")
  .description("Compile the providers and the command into archives and a static network mirror.")
  .addOption(new Option("--platform <PLATFORM...>", "build only for these (default: all)").choices(PLATFORMS))
  .option("--out <DIR>", "add to this folder, keeping its earlier versions (default: release/)", parseFolder)
  .parse();
const { platform = PLATFORMS, out = join(root, "release") } = command.opts<{ platform?: string[]; out?: string }>();

try {
  await release(out, [...new Set(platform)], console.log);
} catch (error) {
  command.error(`error: ${(error as Error).message}`);
}

/** npm runs a script in the checkout's root, and says in INIT_CWD where the user was. */
function parseFolder(text: string): string {
  if (text === "") throw new InvalidArgumentError("Name a folder.");
  return resolve(process.env.INIT_CWD ?? ".", text);
}
