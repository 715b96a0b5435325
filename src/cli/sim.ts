import { Command, InvalidArgumentError, Option } from "commander";
import { isWindows } from "../engine/platform.ts";
import { STOP_SIGNALS } from "../engine/run.ts";
import { powerShellAssignments, shellAssignments, type Variables } from "../engine/shell.ts";
import { simulatorVariables } from "../engine/simulated.ts";
import type { FaultReport } from "../simulator/faults/injector.ts";
import type { FaultOptions, Spec } from "../simulator/faults/spec.ts";
import { exec } from "./exec.ts";

const EXAMPLES = `
Examples:
  freehold sim -- tofu test             test a module without a cloud
  freehold sim --faults -- tofu test    the same, with one request in ten failing
  freehold sim --port 5000              keep one cloud for several commands, until Ctrl-C`;

interface Options {
  port?: number;
  faults?: FaultOptions;
}

export function simCommand(distDir: string): Command {
  return new Command("sim")
    .summary("serve simulated clouds, or run a command against them")
    .description(
      "Serve fresh simulated clouds on loopback and print the variables that point a shell at them. " +
        "With COMMAND, run that against them as exec would, then stop. They are kept in memory only.",
    )
    .usage("[--port N] [--faults [SPEC]] [-- COMMAND...]")
    .option("--port <N>", "listen on this port (default: any free one)", parsePort)
    .addOption(
      new Option("--faults [SPEC]", "fail one request in ten, or as the JSON in SPEC says")
        .preset('{"random":{}}')
        .argParser(parseFaults),
    )
    .argument("[COMMAND...]", "a program with its arguments")
    .passThroughOptions()
    .addHelpText("after", EXAMPLES)
    .action(async (command: string[], { port, faults }: Options) => {
      const { startSimulator } = await import("../simulator/index.ts");
      const simulator = await startSimulator({ port, faults }).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "EADDRINUSE") throw error;
        throw new Error(`Port ${port} is in use. Choose another, or leave --port out.`);
      });
      try {
        if (faults) announce(simulator.faults.report().spec);
        const variables = simulatorVariables(process.env, simulator.env);
        await (command.length > 0 ? exec(command, distDir, variables) : serve(simulator.url, variables));
      } finally {
        if (faults) console.error(summaryOf(simulator.faults.report()));
        await simulator.close();
      }
    });
}

function serve(url: string, variables: Variables): Promise<unknown> {
  const stopped = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.once(signal, resolve);
  });
  process.stdout.write((isWindows() ? powerShellAssignments : shellAssignments)(variables));
  console.error(`# The simulator is at ${url}. Paste the lines above into another shell; Ctrl-C here stops it.`);
  return stopped;
}

function announce({ random }: Spec): void {
  if (random) console.error(`# Requests fail at the rate ${random.rate}, with the seed ${random.seed}.`);
}

function summaryOf({ injected }: FaultReport): string {
  const counts = Object.entries(injected).map(([kind, { before, after }]) => `${kind} (${before + after})`);
  return `# Injected faults: ${counts.sort().join(", ") || "none"}.`;
}

/** The simulator checks the fields. */
function parseFaults(text: string): FaultOptions {
  try {
    const spec: unknown = JSON.parse(text);
    if (typeof spec === "object" && spec !== null) return spec;
  } catch {
    // The advice below says more than the parser does.
  }
  throw new InvalidArgumentError(`SPEC is a JSON object, such as '{"random":{"seed":7}}'. Put -- before a command.`);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("A port is a number up to 65535.");
  return Number(text);
}
