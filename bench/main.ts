// Times our OpenStack provider against the incumbent. docs/performance.md has the method.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import { bundleOwnProvider } from "../scripts/bundle.ts";
import { projectEngine } from "../scripts/project.ts";
import { compare, trials } from "./on-lab.ts";
import { adoption, scale } from "./on-simulator.ts";
import { incumbentFolder } from "./project.ts";
import { chart, type Row, rowOf, table } from "./report.ts";

const SIZES = ["500", "5000"];
const ALL = [...Object.keys(trials), ...SIZES, "adopt"];
const ADOPTED = 2000;

const command = new Command("npm run bench --")
  .description("Times Freehold and the incumbent, which FREEHOLD_INCUMBENT names. It deletes all that is in the lab.")
  .addArgument(new Argument("[WORK...]", "a trial on the lab, or one on the simulator").choices(ALL).default(ALL))
  .option("--rounds <N>", "how often each provider runs each trial", parseCount, 3)
  .option("--chart <FILE>", "also write an SVG chart")
  .action(run);
await command.parseAsync();

async function run(works: string[], options: { rounds: number; chart?: string }): Promise<void> {
  const program = resolve(process.env.FREEHOLD_INCUMBENT || "terraform-provider-openstack");
  if (works.some((work) => work in trials) && !existsSync(program)) {
    command.error("Set FREEHOLD_INCUMBENT to the program of terraform-provider-openstack 3.4.0.");
  }
  const engine = await projectEngine();
  console.error(`Engine: ${engine}`);
  const scratch = mkdtempSync(join(tmpdir(), "freehold-bench-"));
  const providers = { ours: join(scratch, "ours"), incumbent: incumbentFolder(program, scratch) };
  await bundleOwnProvider("openstack", providers.ours);

  const rows: Row[] = [];
  for (const name of works) {
    const trial = trials[name];
    if (trial) {
      for (const [work, samples] of await compare(trial, engine, providers, options.rounds))
        rows.push(rowOf(work, samples));
    } else if (name === "adopt") {
      console.log(await adoption(ADOPTED, engine, providers.ours, scratch));
    } else {
      for (const [work, ours] of await scale(Number(name), engine, providers.ours)) rows.push({ work, ours });
    }
  }
  rmSync(scratch, { recursive: true });
  if (rows.length > 0) console.log(table(rows));
  if (options.chart) writeFileSync(options.chart, chart(rows));
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}
