// A configuration's modules, and what each says about providers.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { EngineKind } from "../engine/home.ts";
import { fullAddress } from "./addresses.ts";
import { type Body, blocksOf, type Document, type Item, itemOf, lineAt, parse, stringOf } from "./hcl/parse.ts";

export interface Project {
  /** The root module's folder, with no link in its path. */
  readonly dir: string;
  /** Where the engine keeps what `init` installs. */
  readonly dataDir: string;
  readonly kind: EngineKind;
}

export interface File extends Document {
  /** Relative to the project, and past any link. */
  readonly name: string;
  /** Whether it is this project's alone, and so may be edited. */
  readonly isOwn: boolean;
  /** Whether the engine in use reads it. Terraform ignores `x.tofu`, for which OpenTofu ignores `x.tf`. */
  readonly isRead: boolean;
  readonly isOverride: boolean;
}

/** An entry of `required_providers`. */
export interface Requirement {
  readonly file: File;
  readonly block: Body;
  readonly item: Item;
  readonly address: string;
  readonly version: string | undefined;
}

/** A block that belongs to a provider: a `provider` itself, or a `resource`, `data`, `ephemeral` or `list`. */
export interface Use {
  readonly file: File;
  readonly kind: "provider" | (typeof TYPED_BLOCKS)[number];
  readonly type: string;
  readonly label: string;
  readonly body: Body;
  readonly localName: string;
  readonly address: string;
}

export interface Module {
  /** Relative to the project. */
  readonly folder: string;
  readonly isOwn: boolean;
  readonly files: readonly File[];
  /** All entries, even those that are overridden or are in files for the other engine. */
  readonly requirements: readonly Requirement[];
  /** By local name, the entry that counts. */
  readonly required: ReadonlyMap<string, Requirement>;
  readonly uses: readonly Use[];
}

const TYPED_BLOCKS = ["resource", "data", "ephemeral", "list"] as const;
const CONFIGURATION_FILE = /^[^.#].*\.(tf|tofu|tfquery)(\.json)?$|^[^.#].*\.tfquery\.hcl$/;

export const INIT_ADVICE: string =
  'Run the engine\'s init first. "freehold exec -- tofu init" does without the incumbent.';

/** The root module and all that it calls, each once. */
export function readModules(project: Project): Module[] {
  const installed = installedModules(project);
  const modules = new Map<string, Module>();

  function visit(folder: string, key: string, callers: readonly string[]): void {
    if (callers.includes(folder)) throw new Error(`The module in ${folder} calls itself.`);
    const module = modules.get(folder) ?? readModule(project, folder);
    modules.set(folder, module);
    for (const [name, source] of callsOf(module)) {
      const childKey = key ? `${key}.${name}` : name;
      const isLocal = source !== undefined && /^\.\.?[/\\]/.test(source);
      const child = isLocal ? resolve(folder, source.replaceAll("\\", "/")) : installed.get(childKey);
      if (!child || !existsSync(child)) {
        const cause = isLocal ? `is not in ${child}.` : `is not installed. ${INIT_ADVICE}`;
        throw new Error(`The module "${childKey}" ${cause}`);
      }
      visit(realpathSync(child), childKey, [...callers, folder]);
    }
  }

  visit(project.dir, "", []);
  if (modules.get(project.dir)?.files.length === 0) throw new Error(`${project.dir} has no .tf or .tofu files.`);
  return [...modules.values()];
}

/** The root module's `terraform` blocks. */
export function settingsOf([root]: readonly Module[]): Body[] {
  const files = root?.files.filter(({ isRead }) => isRead) ?? [];
  return files.flatMap(({ body }) => blocksOf(body, "terraform")).map(({ body }) => body);
}

export function requirementBlocks({ body }: File): Body[] {
  return blocksOf(body, "terraform").flatMap((block) => blocksOf(block.body, "required_providers").map((b) => b.body));
}

export function placeOf(file: File, offset: number): string {
  return `${file.name}:${lineAt(file.text, offset)}`;
}

function installedModules({ dir, dataDir }: Project): Map<string, string> {
  const manifest = join(dataDir, "modules", "modules.json");
  if (!existsSync(manifest)) return new Map();
  try {
    const listed: { Key: string; Dir: string }[] = JSON.parse(readFileSync(manifest, "utf8")).Modules ?? [];
    return new Map(listed.map(({ Key, Dir }) => [Key, resolve(dir, Dir)]));
  } catch (cause) {
    throw new Error(`Cannot read ${manifest}. ${INIT_ADVICE}`, { cause });
  }
}

/** By name, each call's source, unless that is an expression. */
function callsOf({ files }: Module): Map<string, string | undefined> {
  const blocks = files.filter(({ isRead }) => isRead).flatMap(({ body }) => blocksOf(body, "module", 1));
  const sourced = blocks.filter(({ body }) => itemOf(body, "source"));
  return new Map(sourced.map(({ labels: [name = ""], body }) => [name, stringOf(body, "source")]));
}

function readModule(project: Project, folder: string): Module {
  const names = readdirSync(folder)
    .filter((name) => CONFIGURATION_FILE.test(name) && statSync(join(folder, name)).isFile())
    .sort();
  const files = names
    .map((name) => readFile(project, join(folder, name), isReadBy(project.kind, name, names)))
    .sort((first, second) => Number(first.isOverride) - Number(second.isOverride));
  const requirements = files.flatMap((file) => requirementsOf(file, project.kind));
  const required = new Map(requirements.filter(({ file }) => file.isRead).map((entry) => [entry.item.name, entry]));
  const addressOf = (localName: string): string =>
    required.get(localName)?.address ?? fullAddress(localName, project.kind);

  const uses = files.filter(({ isRead }) => isRead).flatMap(usesOf);
  return {
    folder: relative(project.dir, folder),
    isOwn: isOwn(project, folder),
    files,
    requirements,
    required,
    uses: uses.map((use) => {
      const localName = explicitProvider(use, uses) ?? use.localName;
      return { ...use, localName, address: addressOf(localName) };
    }),
  };
}

function isReadBy(kind: EngineKind, name: string, names: readonly string[]): boolean {
  if (kind === "terraform") return !/\.tofu(\.json)?$/.test(name);
  const twin = name.replace(/\.tf(\.json)?$/, ".tofu$1");
  return twin === name || !names.includes(twin);
}

function readFile(project: Project, path: string, isRead: boolean): File {
  const real = realpathSync(path);
  const name = relative(project.dir, real).replaceAll(sep, "/");
  const isOverride = /[/\\_]override\.(tf|tofu)(\.json)?$/.test(path);
  const document = parse(readFileSync(real, "utf8"), name, path.endsWith(".json"));
  return { ...document, name, isOwn: isOwn(project, dirname(real)), isRead, isOverride };
}

/** A folder is shared if it is outside the project, was fetched by the engine, or is in a repository of its own. */
function isOwn(project: Project, folder: string): boolean {
  if (folder === project.dir) return true;
  if (folder === dirname(folder) || folder === project.dataDir || existsSync(join(folder, ".git"))) return false;
  return isOwn(project, dirname(folder));
}

function requirementsOf(file: File, kind: EngineKind): Requirement[] {
  return requirementBlocks(file).flatMap((block) =>
    block.items
      .filter(({ name }) => name !== "//")
      .map((item) => {
        const { name, value } = item;
        const address = fullAddress(stringOf(value, "source") ?? name, kind);
        return {
          file,
          block,
          item,
          address,
          version: value.kind === "string" ? value.value : stringOf(value, "version"),
        };
      }),
  );
}

type Unresolved = Omit<Use, "address">;

function usesOf(file: File): Unresolved[] {
  const providers = blocksOf(file.body, "provider", 1).map(({ labels: [localName = ""], body }): Unresolved => {
    return { file, kind: "provider", type: "", label: stringOf(body, "alias") ?? "", body, localName };
  });
  const scopes = [file.body, ...blocksOf(file.body, "check", 1).map(({ body }) => body)];
  const typed = TYPED_BLOCKS.flatMap((kind) =>
    scopes
      .flatMap((scope) => blocksOf(scope, kind, 2))
      .map(({ labels: [type = "", label = ""], body }) => ({ file, kind, type, label, body, localName: prefix(type) })),
  );
  return [...providers, ...typed];
}

function prefix(type: string): string {
  return type.split("_")[0] ?? "";
}

/** The local name in a block's `provider` argument, which an override file may give or leave out. */
function explicitProvider({ kind, type, label }: Unresolved, all: readonly Unresolved[]): string | undefined {
  if (kind === "provider") return undefined;
  const parts = all.filter((use) => use.label === label && use.type === type && use.kind === kind);
  const value = parts.flatMap(({ body }) => itemOf(body, "provider")?.value ?? []).at(-1);
  if (value?.kind === "string") return value.value.match(/[\w-]+/)?.[0];
  return value?.kind === "other" ? value.tokens[0]?.text : undefined;
}
