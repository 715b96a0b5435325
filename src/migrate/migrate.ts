// One run of `freehold migrate`: look at everything first, then change files, then state, and take all back on failure.
import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { impliedMirror } from "../engine/home.ts";
import { installProvider } from "../engine/install.ts";
import type { BuiltProvider } from "../engine/providers.ts";
import { fullAddress, isEither, isIncumbent, nameOf } from "./addresses.ts";
import { addressesOf, CodeStep, foreignMentions } from "./code.ts";
import { type Module, type Project, readModules, settingsOf } from "./configuration.ts";
import { Engine, identifyEngine } from "./engine.ts";
import { type Gap, gapsOf } from "./gaps.ts";
import { blocksOf, itemOf } from "./hcl/parse.ts";
import { type Change, Journal } from "./journal.ts";
import { LockFile } from "./lock.ts";
import { incumbentNames, incumbentOf } from "./names.ts";
import { type Plan, readOnlyPlan } from "./plan.ts";
import { emptyRecord, type ProviderRecord, readRecords } from "./record.ts";
import { type Mapping, readWorkspaces, replacementsIn, StateStep, type Workspace } from "./state.ts";

export interface Options {
  readonly dir: string;
  readonly built: readonly BuiltProvider[];
  /** The providers to switch, as far as the project uses them. */
  readonly providers: readonly BuiltProvider[];
  readonly check: boolean;
  readonly undo: boolean;
  readonly only: "code" | "state" | undefined;
  readonly env: NodeJS.ProcessEnv;
  /** Stops the run at the next safe point, and takes its changes back. */
  readonly signal: AbortSignal;
  readonly progress: (message: string) => void;
}

/** What was done or, for a check, would be. It holds no value from any state. */
export interface Report {
  providers: { name: string; method: "source" | "mirror" }[];
  gaps: Gap[];
  files: string[];
  workspaces: string[];
  backups: string | null;
  plan: Plan | null;
  notes: string[];
}

export function emptyReport(): Report {
  return { providers: [], gaps: [], files: [], workspaces: [], backups: null, plan: null, notes: [] };
}

/** All that is known before anything changes. */
interface Survey {
  readonly project: Project;
  readonly engine: Engine;
  readonly modules: readonly Module[];
  readonly workspaces: readonly Workspace[];
  readonly records: Readonly<Record<string, ProviderRecord>>;
  /** The providers in use, each with the places that keep it from having its sources changed. */
  readonly used: readonly { provider: BuiltProvider; foreign: readonly string[] }[];
}

export async function migrate(options: Options): Promise<Report> {
  const scratch = mkdtempSync(join(tmpdir(), "freehold-"));
  try {
    return await migrateIn(await survey(options, scratch), options);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function survey(
  { providers, only, env, signal, progress, ...options }: Options,
  scratch: string,
): Promise<Survey> {
  if (!statSync(options.dir, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${options.dir} is not a folder.`);
  const dir = realpathSync(options.dir);
  const { path, kind } = identifyEngine(env);
  const dataDir = resolve(dir, env.TF_DATA_DIR || ".terraform");
  const project = { dir, kind, dataDir: existsSync(dataDir) ? realpathSync(dataDir) : dataDir };
  const modules = readModules(project);
  const records = readRecords(dir);
  const engine = new Engine(path, dir, scratch, options.built, env);

  if (only !== "code") progress("Reading the state of every workspace");
  const workspaces = only === "code" ? [] : await readWorkspaces(engine, signal);
  const addresses = [
    ...addressesOf(modules),
    ...workspaces.flatMap(({ resources }) => resources.map(({ address }) => address)),
  ];
  const used = providers
    .filter((provider) => records[nameOf(provider)] || addresses.some((address) => isEither(provider, address)))
    .map((provider) => ({ provider, foreign: foreignMentions(modules, (address) => isIncumbent(provider, address)) }));
  if (used.length === 0) {
    const sources = providers.map((provider) => incumbentOf(nameOf(provider)).source).join(", ");
    throw new Error(`${dir} uses none of these, nor Freehold in their place: ${sources}.`);
  }
  return { project, engine, modules, workspaces, records, used };
}

async function migrateIn(known: Survey, options: Options): Promise<Report> {
  const { project, engine, modules, workspaces, records, used } = known;
  const { check, undo, only, env, signal } = options;
  const report = emptyReport();
  report.providers = used.map(({ provider, foreign }) => {
    const isMirrored = undo ? Object.keys(records[nameOf(provider)]?.mirrored ?? {}).length > 0 : foreign.length > 0;
    return { name: nameOf(provider), method: isMirrored ? "mirror" : "source" };
  });
  report.gaps = await findGaps(known, options);
  if (report.gaps.length > 0) return report;

  const code = new CodeStep(project, modules, env, only !== "code" || existsSync(project.dataDir));
  for (const { provider, foreign } of used) {
    if (!undo && foreign.length > 0) report.notes.push(mirrorNote(provider, foreign));
    if (only === "state") continue;
    if (undo) code.undo(provider);
    else if (foreign.length > 0) code.serveFromMirror(provider);
    else code.switchSources(provider);
  }
  const changes = only === "state" ? [] : code.changes();
  const mapping = mappingOf(known, undo);
  report.notes.push(...new Set(code.notes));
  report.files = changes
    .filter(({ path }) => !path.startsWith(join(project.dataDir, "providers")))
    .map(({ path }) => relative(project.dir, path));
  report.workspaces = workspaces
    .filter((workspace) => replacementsIn(workspace, mapping).length > 0)
    .map(({ name }) => name);

  const settings = settingsOf(modules);
  if (
    settings.some(
      (body) => itemOf(body, "cloud") || blocksOf(body, "backend", 1).some(({ labels }) => labels[0] === "remote"),
    )
  ) {
    report.notes.push(
      "If this backend runs plans on its own machines, those need Freehold too, and a check's plan does not use it.",
    );
  }
  if (report.workspaces.length > 0 && (env.TF_ENCRYPTION || settings.some((body) => itemOf(body, "encryption")))) {
    const warning = "The state is encrypted, but its backups are NOT. Delete them once the switch has proved itself.";
    report.notes.push(warning);
  }

  signal.throwIfAborted();
  if (!check) {
    report.backups = (await carryOut(known, changes, report.workspaces, mapping, options)) ?? null;
  } else if (!undo && only !== "code") {
    options.progress("Planning with Freehold, read-only");
    report.plan = await readOnlyPlan(engine.standingInFor(options.providers), signal);
  }
  return report;
}

async function findGaps(
  { engine, modules, workspaces, records, used }: Survey,
  { undo, signal }: Options,
): Promise<Gap[]> {
  const providers = used.map(({ provider }) => provider);
  const ours = undo ? undefined : await engine.namesOf(providers, signal);
  return providers.flatMap((provider) => {
    const name = nameOf(provider);
    const names = ours?.get(name) ?? incumbentNames(name, formerVersion(provider, modules, records[name]));
    return gapsOf(provider, names, modules, workspaces);
  });
}

/** The incumbent's release that the project had locked or, failing that, roughly the one that its pins lead to. */
function formerVersion(
  provider: BuiltProvider,
  modules: readonly Module[],
  record: ProviderRecord = emptyRecord(),
): string | undefined {
  const locked = Object.entries(record.locks).map(([address, text]) => new LockFile(text).get(address)?.version);
  const current = modules
    .flatMap(({ requirements }) => requirements)
    .filter(({ address }) => isIncumbent(provider, address));
  const pinned = [...record.entries, ...record.pins, ...current].map(
    ({ version }) => version?.match(/^(?:~>|=|<=)?\s*(\d[\d.]*)/)?.[1],
  );
  return [...locked, ...Object.values(record.mirrored), ...pinned].find(Boolean);
}

function mappingOf({ project, modules, records, used }: Survey, undo: boolean): Mapping {
  if (!undo) {
    const switched = used.filter(({ foreign }) => foreign.length === 0).map(({ provider }) => provider);
    return (address) => switched.find((provider) => isIncumbent(provider, address))?.address;
  }
  // The engine gives each resource the address that its module names at the next apply, so any that it installs will do.
  const former = used.map(({ provider }): [string, string] => {
    const name = nameOf(provider);
    const [entry] = records[name]?.entries ?? [];
    const named = addressesOf(modules).find((address) => isIncumbent(provider, address));
    return [
      provider.address,
      fullAddress(entry ? (entry.source ?? entry.name) : (named ?? incumbentOf(name).source), project.kind),
    ];
  });
  return (address) => former.find(([ours]) => ours === address)?.[1];
}

/** Gives the folder of the backups, if there are any. */
async function carryOut(
  { project, engine, used }: Survey,
  changes: readonly Change[],
  workspaces: readonly string[],
  mapping: Mapping,
  { undo, only, env, signal, progress }: Options,
): Promise<string | undefined> {
  for (const { provider, foreign } of used) {
    if (!undo && only !== "state" && foreign.length === 0) installProvider(provider, impliedMirror(env));
  }
  const journal = new Journal(project.dir);
  const state = new StateStep(engine, project.dir, mapping);
  try {
    for (const change of changes) journal.apply(change);
    for (const name of workspaces) {
      progress(`Converting workspace ${name}`);
      await state.convert(name);
      signal.throwIfAborted();
    }
  } catch (error) {
    progress("Taking the changes back");
    const failures = [...(await state.rollBack()), ...journal.rollBack()];
    const outcome =
      failures.length > 0
        ? [...failures, "Run the command again to finish, or its opposite to go back."]
        : ["Everything is as it was."];
    const backups = state.backups ? [`Backups, which are not encrypted, are in ${state.backups}.`] : [];
    throw new Error([(error as Error).message, ...outcome, ...backups].join("\n"));
  }
  journal.commit();
  return state.backups;
}

function mirrorNote(provider: BuiltProvider, foreign: readonly string[]): string {
  return (
    `The ${nameOf(provider)} incumbent is named by a remote or shared module, in ${foreign.join(", ")}. So sources and ` +
    "state keep its address, and terraform.d/plugins serves Freehold under it. To change the sources instead, run " +
    '"freehold migrate --only code" in each such module, and then migrate here again.'
  );
}
