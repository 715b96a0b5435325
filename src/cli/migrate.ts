import { constants } from "node:os";
import { Command, Option } from "commander";
import { builtProviders, PROVIDER_NAMES } from "../engine/providers.ts";
import { STOP_SIGNALS } from "../engine/run.ts";
import { nameOf } from "../migrate/addresses.ts";
import { emptyReport, migrate, type Report } from "../migrate/migrate.ts";

const EXAMPLES = `
Examples:
  freehold migrate --check                 see whether the switch would change anything
  freehold migrate                         switch the code and the state of every workspace
  freehold migrate --only code             for a merge request; run --only state after the merge
  freehold migrate --provider oxide infra  switch one provider, in the folder infra
  freehold migrate --undo                  go back to the incumbents

DIR must be initialised. "freehold exec -- tofu init" does that without the incumbent.
Variables for the plan come from TF_VAR_*, *.auto.tfvars and TF_CLI_ARGS_plan.

Exit status:
  0  done, or nothing stands in the way
  1  an error; any change was taken back, unless the message says otherwise
  2  something in use has no counterpart, or the check's plan is not empty; nothing changed`;

interface Flags {
  check?: boolean;
  undo?: boolean;
  json?: boolean;
  only?: "code" | "state";
  provider?: string[];
}

export function migrateCommand(distDir: string): Command {
  const provider = new Option("--provider <NAME>", "switch only this provider; may be repeated").choices(
    PROVIDER_NAMES,
  );
  const parseName = provider.parseArg as (text: string, previous: unknown) => string;
  provider.argParser((text, previous: string[] = []) => [...previous, parseName(text, undefined)]);

  return new Command("migrate")
    .summary("switch a configuration and its state from the incumbents to Freehold, or back")
    .description(
      "Switch the configuration in DIR to Freehold's providers for good: its sources, version constraints and " +
        "lock entries, and the state of every workspace. Nothing in the cloud changes.",
    )
    .argument("[DIR]", "the root module's folder", ".")
    .option("--check", "change nothing: name what is in use that Freehold lacks, and plan read-only with Freehold")
    .option("--undo", "convert the current code and state back, unless they use what only Freehold has")
    .addOption(new Option("--only <STEP>", "do one of the two steps").choices(["code", "state"]))
    .addOption(provider)
    .option("--json", "print the result as JSON")
    .addHelpText("after", EXAMPLES)
    .action(async (dir: string, flags: Flags) => {
      process.exitCode = await run(dir, flags, distDir);
    });
}

async function run(dir: string, flags: Flags, distDir: string): Promise<number> {
  const { check = false, undo = false, json, only, provider: names = PROVIDER_NAMES } = flags;
  const stop = new AbortController();
  let stopStatus: number | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    stopStatus ??= 128 + constants.signals[signal];
    stop.abort(new Error("Interrupted."));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  // A terminal that has gone must not end the run halfway.
  process.stderr.on("error", () => {});

  try {
    const built = builtProviders(distDir);
    const providers = built.filter((provider) => names.includes(nameOf(provider)));
    const progress = (message: string): void => console.error(`${message}...`);
    const report = await migrate({
      dir,
      built,
      providers,
      check,
      undo,
      only,
      env: process.env,
      signal: stop.signal,
      progress,
    });
    const status = statusOf(report);
    console.log(json ? toJson(status, report, null) : describe(report, flags).join("\n"));
    return status;
  } catch (error) {
    const { message } = error as Error;
    const status = stopStatus ?? 1;
    if (json) console.log(toJson(status, emptyReport(), message));
    console.error(`freehold: ${message}`);
    return status;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
  }
}

function statusOf({ gaps, plan }: Report): number {
  if (plan?.status === "failed") return 1;
  return gaps.length > 0 || plan?.status === "changes" ? 2 : 0;
}

function toJson(status: number, report: Report, error: string | null): string {
  return JSON.stringify({ ok: status === 0, ...report, error }, null, 2);
}

function describe(report: Report, flags: Flags): string[] {
  const { gaps, files, workspaces, backups, plan, notes } = report;
  const { check, undo } = flags;
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${title}:`, ...items.map((item) => `  ${item}`)] : [];
  return [
    ...list(
      undo ? "In use, and only Freehold has it" : "In use, and Freehold lacks it",
      gaps.map(({ kind, name, where }) => `${kind} ${name} (${where})`),
    ),
    ...list(check ? "Files to change" : "Changed files", files),
    ...list(check ? "Workspaces to convert" : "Converted workspaces", workspaces),
    ...(backups ? [`Backups: ${backups}`] : []),
    ...list("The plan with Freehold failed", plan?.errors ?? []),
    ...list(
      "The plan with Freehold has changes",
      plan?.changes.map(({ action, address }) => `${action} ${address}`) ?? [],
    ),
    ...notes.map((note) => `Note: ${note}`),
    verdict(report, flags),
  ];
}

function verdict({ providers, gaps, files, workspaces, plan }: Report, { check, undo, only }: Flags): string {
  const names = providers.map(({ name }) => name).join(", ");
  if (gaps.length > 0) return "Nothing was changed. Remove or replace what is listed, apply, and run this again.";
  if (plan?.status === "failed") return "Nothing was changed.";
  if (plan?.status === "changes")
    return "Nothing was changed. See whether the incumbent plans the same, and apply that first.";
  if (check) return `${plan ? "The plan with Freehold is empty. " : ""}Ready to switch ${names}${undo ? " back" : ""}.`;
  if (files.length + workspaces.length === 0) return `Nothing to change for ${names}.`;

  const done = `Switched ${only ? `the ${only} of ` : ""}${names} ${undo ? "back to the incumbent" : "to Freehold"}.`;
  const other = `freehold migrate ${undo ? "--undo " : ""}--only ${only === "code" ? "state" : "code"}`;
  const isHalf = only && providers.some(({ method }) => method === "source");
  const next = [
    files.length > 0 && "Commit the changed files.",
    isHalf && `The other step is "${other}".`,
    files.length > 0 && "Run init wherever the engine asks for it.",
  ];
  return [done, ...next].filter(Boolean).join(" ");
}
