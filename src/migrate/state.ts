// The state step: the providers' addresses in every workspace, changed by the engine under the backend's lock.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Engine, failure, jsonIn } from "./engine.ts";
import { applyEdits, replace, textOf } from "./hcl/edit.ts";
import { blocksOf, itemOf, parse, stringOf } from "./hcl/parse.ts";

const BACKUP_FOLDER = ".freehold-backups";

/** Someone who took the lock in the meantime is waited for, as giving up would leave the workspaces mixed. */
const ROLLBACK_WAIT = "-lock-timeout=2m";

export interface Workspace {
  readonly name: string;
  /** The state as the engine gave it, secrets and all. */
  readonly text: string;
  readonly resources: readonly { key: string; mode: string; type: string; address: string }[];
}

/** Gives the address that another becomes, if it is to change. */
export type Mapping = (address: string) => string | undefined;

interface State {
  resources?: { module?: string; mode: string; type: string; name: string; provider: string }[];
}

const ADDRESS = /(?<=provider\[")[^"]+(?="\])/;

export async function readWorkspaces(engine: Engine, signal: AbortSignal): Promise<Workspace[]> {
  const listed = await engine.run(["workspace", "list"]);
  const hasOnlyOne = /workspaces\s+not\s+supported|does\s+not\s+support\s+(multiple\s+)?workspaces/i.test(
    listed.stderr,
  );
  if (listed.status !== 0 && !hasOnlyOne) throw failure("list the workspaces", listed);
  const names = hasOnlyOne
    ? ["default"]
    : [...listed.stdout.matchAll(/^[* ] (\S+)\r?$/gm)].map(([, name = ""]) => name);

  const workspaces: Workspace[] = [];
  for (const name of names) {
    signal.throwIfAborted();
    workspaces.push(await pull(engine, name));
  }
  return workspaces;
}

async function pull(engine: Engine, name: string): Promise<Workspace> {
  const text = jsonIn(await engine.ask(`read the state of workspace ${name}`, ["state", "pull"], { workspace: name }));
  const resources = (parseState(text, name).resources ?? []).map((resource) => {
    const { mode, type, provider } = resource;
    return { key: keyOf((field) => resource[field]), mode, type, address: provider.match(ADDRESS)?.[0] ?? "" };
  });
  return { name, text, resources };
}

function parseState(text: string, name: string): State {
  try {
    return text ? JSON.parse(text) : {};
  } catch {
    // The parser's message quotes the text.
    throw new Error(`The state of workspace ${name} is not valid JSON.`);
  }
}

function keyOf(read: (field: "module" | "mode" | "type" | "name") => string | undefined): string {
  return [read("module"), read("mode"), read("type"), read("name")].join(" ");
}

/** The replacements that a workspace needs, as pairs of addresses. */
export function replacementsIn({ resources }: Workspace, mapping: Mapping): [string, string][] {
  return [...new Set(resources.map(({ address }) => address))].flatMap((from) => {
    const to = mapping(from);
    return to === undefined ? [] : [[from, to] as [string, string]];
  });
}

export class StateStep {
  /** Where this run's backups are, once there are any. */
  backups: string | undefined;
  /** As they were, the workspaces that may have been written to. */
  private readonly touched: Workspace[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly dir: string,
    private readonly mapping: Mapping,
  ) {}

  async convert(name: string): Promise<void> {
    // Reading all workspaces may have taken a while, and the backup must be of what is converted.
    const before = await pull(this.engine, name);
    this.backUp(before);
    this.touched.push(before);
    for (const [from, to] of replacementsIn(before, this.mapping)) await this.replace(name, from, to);
    const [left] = replacementsIn(await pull(this.engine, name), this.mapping);
    if (left) throw new Error(`The state of workspace ${name} still names ${left[0]}. Is someone else applying?`);
  }

  /** Converts back what each workspace holds now, so that nobody's later work is lost. Gives what it could not do. */
  async rollBack(): Promise<string[]> {
    const failures: string[] = [];
    for (const before of this.touched.splice(0).reverse()) {
      await this.revert(before).catch((error: Error) =>
        failures.push(`Workspace ${before.name} may still be converted. ${error.message}`),
      );
    }
    return failures;
  }

  private async revert(before: Workspace): Promise<void> {
    const { name } = before;
    const replacements = replacementsIn(before, this.mapping);
    for (const target of new Set(replacements.map(([, to]) => to))) {
      const origins = new Map(
        before.resources.flatMap(({ key, address }) =>
          (this.mapping(address) ?? address) === target ? [[key, address] as const] : [],
        ),
      );
      const current = await pull(this.engine, name);
      if (current.resources.every(({ key, address }) => address !== target || origins.get(key) === target)) continue;
      const [origin = "", ...others] = new Set(origins.values());
      if (others.length === 0) await this.replace(name, target, origin, ROLLBACK_WAIT);
      else await this.separate(current, target, origins);
    }
  }

  /**
   * Several addresses became one, which `replace-provider` cannot part again. Under its lock, the engine refuses
   * the push unless its serial is higher than the stored one, and so if anyone has written since the pull.
   */
  private async separate(
    { name, text }: Workspace,
    target: string,
    origins: ReadonlyMap<string, string>,
  ): Promise<void> {
    // As text, since a number in a state may have more digits than JavaScript keeps.
    const { body } = parse(text, `the state of workspace ${name}`, true);
    const edits = blocksOf(body, "resources").flatMap(({ body: resource }) => {
      const origin = origins.get(keyOf((field) => stringOf(resource, field)));
      const provider = itemOf(resource, "provider")?.value;
      if (!origin || provider?.kind !== "string") return [];
      return replace(provider, JSON.stringify(provider.value.replace(`["${target}"]`, `["${origin}"]`)));
    });
    const serial = itemOf(body, "serial")?.value;
    if (serial) edits.push(replace(serial, String(Number(textOf(text, serial)) + 1)));
    const input = applyEdits(text, edits);
    await this.engine.ask(`write the state of workspace ${name}`, ["state", "push", ROLLBACK_WAIT, "-"], {
      workspace: name,
      input,
    });
  }

  private async replace(workspace: string, from: string, to: string, ...flags: string[]): Promise<void> {
    // Else a local backend leaves a copy beside the state that anyone may read.
    const backup = `-backup=${join(this.engine.scratch, "engine.backup")}`;
    const args = ["state", "replace-provider", "-auto-approve", "-lock=true", backup, ...flags, from, to];
    await this.engine.ask(`convert workspace ${workspace}`, args, { workspace });
  }

  private backUp({ name, text }: Workspace): void {
    if (!this.backups) {
      const parent = join(this.dir, BACKUP_FOLDER);
      mkdirSync(parent, { recursive: true, mode: 0o700 });
      writeFileSync(join(parent, ".gitignore"), "*\n");
      this.backups = mkdtempSync(join(parent, `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-`));
    }
    writeFileSync(join(this.backups, `${encodeURIComponent(name)}.tfstate`), text, {
      mode: 0o600,
      flag: "wx",
      flush: true,
    });
  }
}
