import { Command, Option } from "commander";
import { findHost, hostJson, listJson, loadHosts, staticYaml } from "../inventory/index.ts";

const EXAMPLES = `
Examples:
  freehold inventory --yaml > hosts.yml
  freehold inventory infra --host db-0`;

export function stateOption(): Option {
  return new Option("--state <FILE>", "read this state file instead of asking the engine");
}

export function printNote(line: string): void {
  console.error(`freehold: ${line}`);
}

export function inventoryCommand(): Command {
  return new Command("inventory")
    .summary("print an Ansible inventory of the servers in state")
    .description("Print an Ansible inventory of the servers in state, and write their ssh config to DIR/.freehold.")
    .argument("[DIR]", "the configuration's folder", ".")
    .addOption(stateOption())
    .addOption(new Option("--list", "print the whole inventory as JSON (the default)").conflicts(["host", "yaml"]))
    .addOption(new Option("--host <HOST>", "print one host's variables as JSON").conflicts("yaml"))
    .option("--yaml", "print a static inventory")
    .addHelpText("after", EXAMPLES)
    .action(async (dir: string, { state, host, yaml }: { state?: string; host?: string; yaml?: boolean }) => {
      const { hosts, sshConfig } = await loadHosts({ dir, file: state, env: process.env }, printNote);
      if (host !== undefined) process.stdout.write(hostJson(findHost(hosts, host), sshConfig));
      else process.stdout.write((yaml ? staticYaml : listJson)(hosts, sshConfig));
    });
}
