// The program behind the wrappers of `freehold exec`. It prints the shell commands that prepare one call of an engine.
import { distFolder } from "../packaging.ts";
import { builtProviders } from "../providers.ts";
import { shellAssignments } from "../shell.ts";
import { standInVariables } from "./variables.ts";

const [runDir = "", pid, engine = "", ...args] = process.argv.slice(2);
try {
  const providers = builtProviders(distFolder(import.meta.dirname));
  const variables = standInVariables({ runDir, providers, engine, args, env: process.env, pid: Number(pid) });
  process.stdout.write(shellAssignments(variables));
} catch (error) {
  console.error(`freehold: ${(error as Error).message}`);
  process.exitCode = 1;
}
