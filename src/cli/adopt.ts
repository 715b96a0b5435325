import { join } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import { REPORT_FILE } from "../adopt/folder.ts";
import type { Adoption } from "../adopt/index.ts";
import { byReason } from "../adopt/report.ts";
import { printNote } from "./inventory.ts";
import { ProgressLine } from "./progress.ts";

/** Tells a script that the files were written, and lack something that they should have. */
const INCOMPLETE = 2;

const EXAMPLES = `
The login comes from OS_* variables or clouds.yaml. In a pattern, * stands for any text.
Selecting an object by name or tag also selects its parts, such as a security group's rules.

Exit status: 0 if done, 1 if nothing was written, 2 if an object that should be there is left out.

Examples:
  freehold adopt openstack --out infra
  freehold adopt openstack --cloud production --out dns --type 'dns_*'
  freehold adopt openstack --out shop --tag shop`;

interface Options {
  out: string;
  cloud?: string;
  region?: string;
  type?: string[];
  name?: string[];
  tag?: string[];
}

export function adoptCommand(): Command {
  return new Command("adopt")
    .summary("write a configuration that imports an existing project")
    .description("Write down a project as a configuration with import blocks. The cloud is only read.")
    .addArgument(new Argument("<KIND>", "the kind of cloud").choices(["openstack"]))
    .requiredOption("--out <DIR>", "the folder to write, which must hold no configuration", notEmpty)
    .option("--cloud <NAME>", "an entry in clouds.yaml, in place of OS_CLOUD", notEmpty)
    .option("--region <NAME>", "the region, in place of OS_REGION_NAME", notEmpty)
    .option("--type <PATTERN>", "only these types, such as compute_instance or 'lb_*' (repeatable)", collect)
    .option("--name <PATTERN>", "only objects with one of these names (repeatable)", collect)
    .option("--tag <TAG>", "only objects with all of these tags (repeatable)", collect)
    .addHelpText("after", EXAMPLES)
    .action((_kind: string, options: Options) => adoptProject(options));
}

async function adoptProject({ out, cloud, region, type, name, tag }: Options): Promise<void> {
  const { adopt } = await import("../adopt/index.ts");
  const line = new ProgressLine();
  const progress = {
    listing: (what: string, done: number, total: number) => line.show("Listing", `${done + 1} of ${total}: ${what}`),
    reading: (done: number, total: number) => line.show("Reading", `${done} of ${total} objects`),
    warn(text: string) {
      line.clear();
      printNote(text);
    },
  };
  const request = { folder: out, env: process.env, cloud, region, types: type, names: name, tags: tag, progress };
  const adoption = await adopt(request).finally(() => line.clear());
  console.log(summaryOf(adoption, out));
  if (adoption.omissions.some(({ isFailure }) => isFailure)) process.exitCode = INCOMPLETE;
}

function summaryOf({ counts, omissions }: Adoption, folder: string): string {
  const row = (count: number, text: string): string => `${String(count).padStart(6)}  ${text}`;
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return [
    `Adopted into ${folder}: ${total}`,
    ...[...counts].map(([file, count]) => row(count, file)),
    `Left out, as listed in ${join(folder, REPORT_FILE)}: ${omissions.length}`,
    ...byReason(omissions).map(([reason, some]) => row(some.length, reason)),
    "",
    "Next, in that folder: freehold install && tofu init && tofu plan",
  ].join("\n");
}

function notEmpty(text: string): string {
  if (text === "") throw new InvalidArgumentError("It cannot be empty.");
  return text;
}

function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, notEmpty(text)];
}
