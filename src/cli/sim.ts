import { Command, InvalidArgumentError } from "commander";
import { STOP_SIGNALS } from "../engine/run.ts";
import { shellAssignments, type Variables } from "../engine/shell.ts";
import { simulatorVariables } from "../engine/simulated.ts";
import { exec } from "./exec.ts";

const EXAMPLES = `
Examples:
  freehold sim -- tofu test     test a module without a cloud
  freehold sim --port 5000      keep one cloud for several commands, until Ctrl-C`;

export function simCommand(distDir: string): Command {
  return new Command("sim")
    .summary("serve simulated clouds, or run a command against them")
    .description(
      "Serve fresh simulated clouds on loopback and print the variables that point a shell at them. " +
        "With COMMAND, run that against them as exec would, then stop. They are kept in memory only.",
    )
    .usage("[--port N] [-- COMMAND...]")
    .option("--port <N>", "listen on this port (default: any free one)", parsePort)
    .argument("[COMMAND...]", "a program with its arguments")
    .passThroughOptions()
    .addHelpText("after", EXAMPLES)
    .action(async (command: string[], { port }: { port?: number }) => {
      const { startSimulator } = await import("../simulator/index.ts");
      const simulator = await startSimulator({ port }).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "EADDRINUSE") throw error;
        throw new Error(`Port ${port} is in use. Choose another, or leave --port out.`);
      });
      try {
        const variables = simulatorVariables(process.env, simulator.env);
        await (command.length > 0 ? exec(command, distDir, variables) : serve(simulator.url, variables));
      } finally {
        await simulator.close();
      }
    });
}

function serve(url: string, variables: Variables): Promise<unknown> {
  const stopped = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.once(signal, resolve);
  });
  process.stdout.write(shellAssignments(variables));
  console.error(`# The simulator is at ${url}. Paste the lines above into another shell; Ctrl-C here stops it.`);
  return stopped;
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("A port is a number up to 65535.");
  return Number(text);
}
