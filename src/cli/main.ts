#!/usr/bin/env node
import { Command } from "commander";
import { distFolder } from "../engine/packaging.ts";
import { StartError } from "../engine/run.ts";
import { adoptCommand } from "./adopt.ts";
import { execCommand } from "./exec.ts";
import { installCommand } from "./install.ts";
import { inventoryCommand } from "./inventory.ts";
import { migrateCommand } from "./migrate.ts";
import { simCommand } from "./sim.ts";
import { sshCommand } from "./ssh.ts";

// The build puts this program beside the providers.
const distDir = distFolder(import.meta.dirname);

// A reader such as `head` may leave early. That is its choice, and must not end a command halfway.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  console.error(`freehold: Cannot write to standard output: ${error.message}.`);
  process.exitCode ||= 1;
});
process.stderr.on("error", () => {});

const program = new Command("freehold")
  .description("OpenTofu and Terraform providers for clouds that people own.")
  .version(process.env.FREEHOLD_VERSION ?? "unbuilt")
  .enablePositionalOptions()
  .showHelpAfterError("Add --help for usage.");

const commands = [
  installCommand(distDir),
  execCommand(distDir),
  simCommand(distDir),
  adoptCommand(),
  migrateCommand(distDir),
  inventoryCommand(),
  sshCommand(),
];
for (const command of commands) {
  program.addCommand(command.copyInheritedSettings(program));
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(`freehold: ${error instanceof Error ? error.message : error}`);
  process.exitCode = error instanceof StartError ? error.status : 1;
}
