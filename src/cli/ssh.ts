import { Command } from "commander";
import { run } from "../engine/run.ts";
import { findHost, loadHosts } from "../inventory/index.ts";
import { printNote, stateOption } from "./inventory.ts";

const EXAMPLES = `
Examples:
  freehold ssh db-0
  freehold ssh db-0 -N -L 5432:localhost:5432`;

export function sshCommand(): Command {
  return new Command("ssh")
    .summary("log in to a server in state, through the bastion if need be")
    .description("Run ssh for a host of the current folder's inventory, with the ssh config that Ansible gets.")
    .addOption(stateOption())
    .argument("<HOST>", "the host's name in the inventory, or its id")
    .argument("[ARGUMENTS...]", "options for ssh, then a command to run there")
    .passThroughOptions()
    .addHelpText("after", EXAMPLES)
    .action(async (name: string, args: string[], { state }: { state?: string }) => {
      const { env } = process;
      const { hosts, sshConfig } = await loadHosts({ dir: ".", file: state, env }, printNote);
      const { status } = await run("ssh", ["-F", sshConfig, findHost(hosts, name).id, ...args], { env });
      process.exitCode = status;
    });
}
