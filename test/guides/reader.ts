// Follows a guide as its reader would: one shell, and the page's blocks in order.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished } from "vitest";
import { shellWord } from "../../src/engine/shell.ts";
import { engineName, type World } from "../packaged/world.ts";
import { type Block, blocksOf, readPage } from "./markdown.ts";

const DONE = "-- the reader is waiting --\n";

/** What becomes of one block. Without `notRun`, `save` or `shows`, it is typed into the shell. */
export interface Step {
  /** Some of the block's text, so that a step cannot drift to another block. */
  has: string;
  /** Why the test passes over it. */
  notRun?: string;
  /** The file that the block is, from the world's root. */
  save?: string;
  /** A file that the commands have written, and that must hold the block. */
  shows?: string;
  /** What the reader fills in: the page's text, and ours. */
  fill?: Record<string, string>;
  /** Lines that are left out, by how they start, each with the reason. */
  omit?: Record<string, string>;
  /** A command that the prose around the block gives or implies. */
  andRun?: string;
  /** The block opens a shell, into which the later ones are typed. */
  opensShell?: boolean;
  /** Results that the page must quote, and the commands must print. */
  promises?: string[];
  check?(output: string): unknown;
}

/** Pairs the page's blocks with the steps, and throws unless each block has its own. */
export function pair(text: string, steps: Step[]): [Block, Step][] {
  // These are output, or TypeScript fragments.
  const blocks = blocksOf(text).filter(({ language }) => !["text", "json", "ts"].includes(language));
  const pairs = blocks.map((block, index): [Block, Step] => {
    const step = steps[index];
    if (!step || !block.code.includes(step.has)) throw new Error(`No step runs or excuses this block:\n${block.code}`);
    return [block, step];
  });
  if (steps.length > blocks.length) throw new Error(`No block has "${steps[blocks.length].has}".`);
  return pairs;
}

export async function follow(page: string, world: World, steps: Step[]): Promise<void> {
  const text = readPage(page);
  const pairs = pair(text, steps).filter(([, step]) => !step.notRun);
  if (pairs.length === 0) return;
  const shell = new Shell(world);
  for (const [block, step] of pairs) {
    const code = filledIn(block.code, step);
    let output = "";
    if (step.save) {
      mkdirSync(dirname(world.path(step.save)), { recursive: true });
      writeFileSync(world.path(step.save), code);
    } else if (step.shows) {
      expect(readFileSync(world.path(step.shows), "utf8")).toContain(code);
    } else {
      expect(block.language, `${step.has} is typed into a shell`).toBe("sh");
      output = await (step.opensShell ? shell.open(code) : shell.run(code));
    }
    if (step.andRun) output += await shell.run(step.andRun);
    for (const promise of step.promises ?? []) {
      expect(unwrapped(text), page).toContain(promise);
      expect(unwrapped(output)).toContain(promise);
    }
    await step.check?.(output);
  }
}

const unwrapped = (text: string): string => text.replaceAll(/\s+/g, " ");

function filledIn(code: string, { fill = {}, omit = {} }: Step): string {
  let lines = code.split("\n");
  for (const start of Object.keys(omit)) {
    expect(code).toContain(start);
    lines = lines.filter((line) => !line.startsWith(start));
  }
  return Object.entries(fill).reduce((result, [theirs, ours]) => {
    expect(result).toContain(theirs);
    return result.replaceAll(theirs, () => ours);
  }, lines.join("\n"));
}

/** A shell that ends at the first command that fails. */
class Shell {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<unknown>;
  #output = "";
  #onOutput = () => {};

  constructor(world: World) {
    // The reader answers "yes".
    Object.assign(world.env, { TF_CLI_ARGS_apply: "-auto-approve", TF_CLI_ARGS_destroy: "-auto-approve" });
    // Bash reads no further than the line that it runs, so a shell that it starts gets the next one.
    this.#child = world.start("exec bash -e -o pipefail 2>&1");
    this.#ended = new Promise((resolve) => this.#child.once("close", resolve));
    this.#child.stdout.setEncoding("utf8").on("data", (chunk) => {
      this.#output += chunk;
      this.#onOutput();
    });
    onTestFinished(async () => {
      this.#child.stdin.destroy();
      await this.#ended;
    });
  }

  run(commands: string): Promise<string> {
    return this.#type(`eval ${shellWord(commands.replaceAll(/\btofu(?= )/g, engineName))} </dev/null`);
  }

  open(command: string): Promise<string> {
    return this.#type(`${command}\nset -e`);
  }

  async #type(lines: string): Promise<string> {
    this.#output = "";
    this.#child.stdin.write(`${lines}\nprintf %s ${shellWord(DONE)}\n`);
    const isDone = await new Promise((resolve) => {
      this.#onOutput = () => this.#output.includes(DONE) && resolve(true);
      this.#ended.then(() => resolve(false));
    });
    if (!isDone) throw new Error(`${lines}\nfailed:\n${this.#output}`);
    return this.#output.replace(DONE, "");
  }
}
