import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { installProvider } from "../src/engine/install.ts";
import { builtProviders } from "../src/engine/providers.ts";
import { run, STOP_SIGNALS } from "../src/engine/run.ts";
import { root } from "./project.ts";

export interface Demo {
  engine: string;
  distDir: string;
  env: NodeJS.ProcessEnv;
  /** Values for the example's variables. */
  inputs: Record<string, string | undefined>;
}

export interface DemoResult {
  succeeded: boolean;
  /** The folder with the state, if something could not be destroyed. */
  leftIn?: string;
}

/** Applies a copy of the example and plans it again. Then it destroys it, also after a failure or Ctrl-C. */
export async function demonstrate(demo: Demo): Promise<DemoResult> {
  const cwd = mkdtempSync(resolve(tmpdir(), "freehold-example-"));
  const env = isolated(demo.env, cwd);
  let mayHaveObjects = false;
  let interrupted = false;

  async function step(title: string, ...args: string[]): Promise<boolean> {
    console.log(`\n== ${title}: ${basename(demo.engine)} ${args.join(" ")}`);
    return (await run(demo.engine, args, { cwd, env })).status === 0;
  }

  const interrupt = () => {
    interrupted = true;
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    initialise(demo, cwd, env);
    mayHaveObjects = true;
    const settled =
      (await step("Create", "apply", "-auto-approve")) &&
      !interrupted &&
      (await step("A second plan must be empty", "plan", "-detailed-exitcode"));

    const hasState = existsSync(join(cwd, "terraform.tfstate"));
    mayHaveObjects = hasState && !(await step("Destroy", "destroy", "-auto-approve"));
    return mayHaveObjects ? { succeeded: false, leftIn: cwd } : { succeeded: settled };
  } finally {
    if (!mayHaveObjects) rmSync(cwd, { recursive: true, force: true });
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

/** An inherited TF_DATA_DIR or TF_CLI_ARGS could turn the final `destroy` on the user's real state. */
function isolated(env: NodeJS.ProcessEnv, cwd: string): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !/^TF_(?!LOG|VAR_)/.test(name));
  const own = { TF_CLI_CONFIG_FILE: join(cwd, "empty.tfrc"), TF_IN_AUTOMATION: "1", TF_INPUT: "0" };
  return { ...Object.fromEntries(kept), ...own, CHECKPOINT_DISABLE: "1" };
}

function initialise({ engine, distDir, inputs }: Demo, cwd: string, env: NodeJS.ProcessEnv): void {
  const example = join(root, "examples", "openstack");
  for (const file of readdirSync(example).filter((name) => name.endsWith(".tf"))) {
    copyFileSync(join(example, file), join(cwd, file));
  }
  const name = `freehold-${randomBytes(3).toString("hex")}`;
  writeFileSync(join(cwd, "terraform.tfvars.json"), JSON.stringify({ name, ...inputs }));
  writeFileSync(join(cwd, "empty.tfrc"), "");

  const mirror = join(cwd, "mirror");
  for (const provider of builtProviders(distDir)) installProvider(provider, mirror);
  execFileSync(engine, ["init", `-plugin-dir=${mirror}`], { cwd, env, stdio: "pipe" });
}
