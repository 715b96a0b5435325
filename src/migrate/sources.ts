// The edits that point a configuration's own files at our provider, and back.
import { posix, sep } from "node:path";
import type { BuiltProvider } from "../engine/providers.ts";
import { isIncumbent, nameOf } from "./addresses.ts";
import { type File, type Module, type Requirement, requirementBlocks } from "./configuration.ts";
import { applyEdits, type Edit, prepend, remove, replace, textOf } from "./hcl/edit.ts";
import { type Body, itemOf, stringOf } from "./hcl/parse.ts";
import { incumbentOf } from "./names.ts";
import type { EntryRecord, PinRecord, ProviderRecord } from "./record.ts";

/** Made for a module that has no `required_providers`. */
const ADDED_FILE = "freehold_providers.tf";

export interface Rewrite {
  readonly edits: { file: File; edit: Edit }[];
  /** By name, files to make, or to delete if there is no text. */
  readonly files: Map<string, string | undefined>;
  readonly entries: EntryRecord[];
  readonly pins: PinRecord[];
  /** The places for which the record has no answer. */
  readonly guessed: string[];
}

function emptyRewrite(): Rewrite {
  return { edits: [], files: new Map(), entries: [], pins: [], guessed: [] };
}

/** Any later release will do, as each keeps what earlier ones took. */
export function constraintOf({ version }: BuiltProvider): string {
  return `>= ${version.split(".").slice(0, 2).join(".")}.0`;
}

export function toOurs(provider: BuiltProvider, modules: readonly Module[]): Rewrite {
  const rewrite = emptyRewrite();
  const { edits, entries, pins } = rewrite;
  const constraint = constraintOf(provider);

  for (const entry of ownEntries(modules, (address) => isIncumbent(provider, address))) {
    const { file, item, version } = entry;
    const now = entryWith(entry, provider.address, version === undefined ? undefined : constraint);
    edits.push({ file, edit: replace(item.value, now) });
    const source = stringOf(item.value, "source");
    entries.push({ file: file.name, name: item.name, was: textOf(file.text, item.value), now, source, version });
  }
  for (const { file, localName, label, pin, version } of ownPins(modules, (address) =>
    isIncumbent(provider, address),
  )) {
    edits.push({ file, edit: replace(pin, quote(constraint)) });
    pins.push({ file: file.name, name: localName, alias: label, version });
  }
  for (const module of modules) {
    const implied = module.uses.find(
      ({ localName, address }) => isIncumbent(provider, address) && !module.required.has(localName),
    );
    if (implied) declare(module, implied.localName, provider.address, rewrite);
  }
  return rewrite;
}

/** A module may have one `required_providers` block, so an entry goes in that one if it is there. */
function declare(module: Module, name: string, source: string, rewrite: Rewrite): void {
  const [file] = blockFiles(module);
  const [block] = file ? requirementBlocks(file) : [];
  const now = file?.isJson ? `{ "source": ${quote(source)} }` : `{\n  source = ${quote(source)}\n}`;
  if (file && block) {
    rewrite.edits.push({ file, edit: prepend(file, block, name, now, true) });
    rewrite.entries.push({ file: file.name, name, now });
    return;
  }
  const added = posix.join(module.folder.replaceAll(sep, "/"), ADDED_FILE);
  if (module.files.some((other) => other.name === added)) throw new Error(`${added} is in the way. Rename it.`);
  rewrite.files.set(added, addedFile(name, source));
  rewrite.entries.push({ file: added, name, now });
}

/** The files with a module's `required_providers`. An override file is often not in version control. */
export function blockFiles({ files }: Module): File[] {
  return files.filter((file) => file.isRead && !file.isOverride && requirementBlocks(file).length > 0);
}

function addedFile(name: string, source: string): string {
  return `terraform {\n  required_providers {\n    ${name} = {\n      source = ${quote(source)}\n    }\n  }\n}\n`;
}

export function toIncumbent(provider: BuiltProvider, modules: readonly Module[], record: ProviderRecord): Rewrite {
  const rewrite = emptyRewrite();
  const incumbent = incumbentOf(nameOf(provider));
  const fallback = {
    source: record.entries.find(({ source }) => source)?.source ?? incumbent.source,
    version: [...record.entries, ...record.pins].find(({ version }) => version)?.version ?? `~> ${incumbent.version}`,
  };

  for (const entry of ownEntries(modules, (address) => address === provider.address)) {
    const { file, block, item } = entry;
    const old = recalled(record.entries, file, item.name);
    const squeezed = (text: string): string => text.replace(/\s+/g, "");
    const isUntouched = old?.file === file.name && squeezed(old.now) === squeezed(textOf(file.text, item.value));
    const isAdded =
      posix.basename(file.name) === ADDED_FILE &&
      squeezed(file.text) === squeezed(addedFile(item.name, provider.address));
    if (isUntouched && old.was !== undefined) {
      rewrite.edits.push({ file, edit: replace(item.value, old.was) });
    } else if (isUntouched && isAdded) {
      rewrite.files.set(file.name, undefined);
    } else if (isUntouched) {
      rewrite.edits.push({ file, edit: remove(file, block, item) });
    } else {
      const source = old ? (old.source ?? `hashicorp/${item.name}`) : fallback.source;
      const version = entry.version === undefined ? undefined : (old?.version ?? fallback.version);
      rewrite.edits.push({ file, edit: replace(item.value, entryWith(entry, source, version)) });
      if (!old) rewrite.guessed.push(`${file.name} gets ${[source, version].filter(Boolean).join(" ")}`);
    }
  }
  for (const { file, localName, label, pin } of ownPins(modules, (address) => address === provider.address)) {
    const old = recalled(
      record.pins.filter(({ alias }) => alias === label),
      file,
      localName,
    );
    rewrite.edits.push({ file, edit: replace(pin, quote(old?.version ?? fallback.version)) });
  }
  return rewrite;
}

/** An entry may have moved to another file of its module. */
function recalled<T extends { file: string; name: string }>(
  all: readonly T[],
  file: File,
  name: string,
): T | undefined {
  const near = all.filter((old) => old.name === name && posix.dirname(old.file) === posix.dirname(file.name));
  return near.find((old) => old.file === file.name) ?? near[0];
}

/** An entry's value with another source and, if given, version. All else in it stays, such as `configuration_aliases`. */
function entryWith({ file, item: { value } }: Requirement, source: string, version: string | undefined): string {
  if (value.kind !== "object") {
    const pair = (name: string, text: string): string => (file.isJson ? `"${name}": ` : `${name} = `) + quote(text);
    return `{ ${[pair("source", source), ...(version ? [pair("version", version)] : [])].join(", ")} }`;
  }
  const set = (body: Body, name: string, text: string): Edit => {
    const old = itemOf(body, name);
    return old ? replace(old.value, quote(text)) : prepend(file, body, name, quote(text));
  };
  const edits = [set(value, "source", source), ...(version ? [set(value, "version", version)] : [])];
  const shifted = edits.map(({ start, end, text }) => ({ start: start - value.start, end: end - value.start, text }));
  return applyEdits(file.text.slice(value.start, value.end), shifted).replaceAll("\r\n", "\n");
}

function ownEntries(modules: readonly Module[], isWanted: (address: string) => boolean): Requirement[] {
  const entries = modules.flatMap(({ requirements }) => requirements);
  return distinct(
    entries.filter(({ file, address }) => file.isOwn && isWanted(address)),
    ({ item }) => item.start,
  );
}

function ownPins(modules: readonly Module[], isWanted: (address: string) => boolean) {
  const pins = modules
    .flatMap(({ uses }) => uses)
    .flatMap((use) => {
      const pin = use.kind === "provider" ? itemOf(use.body, "version")?.value : undefined;
      return pin?.kind === "string" && use.file.isOwn && isWanted(use.address)
        ? { ...use, pin, version: pin.value }
        : [];
    });
  return distinct(pins, ({ pin }) => pin.start);
}

/** Several modules may link to one file. */
function distinct<T extends { file: File }>(all: readonly T[], offsetOf: (one: T) => number): T[] {
  return [...new Map(all.map((one) => [`${offsetOf(one)} ${one.file.name}`, one])).values()];
}

function quote(text: string): string {
  return JSON.stringify(text);
}
