// The code step, worked out in full before anything is written: sources, the project's mirror and lock entries.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageHash } from "../engine/hash.ts";
import { impliedMirror } from "../engine/home.ts";
import { mirrorAdvice } from "../engine/mirror-advice.ts";
import { platform } from "../engine/platform.ts";
import type { BuiltProvider } from "../engine/providers.ts";
import { isIncumbent, nameOf } from "./addresses.ts";
import { type File, type Module, type Project, placeOf } from "./configuration.ts";
import { applyEdits, type Edit } from "./hcl/edit.ts";
import { stringOf } from "./hcl/parse.ts";
import { type Installation, PROJECT_MIRROR, readInstallation } from "./installation.ts";
import type { Change } from "./journal.ts";
import { LOCK_FILE, LockFile, lockEntry } from "./lock.ts";
import { incumbentOf } from "./names.ts";
import { emptyRecord, type ProviderRecord, RECORD_FILE, readRecords, recordText } from "./record.ts";
import { blockFiles, constraintOf, type Rewrite, toIncumbent, toOurs } from "./sources.ts";
import { chooseVersion, type Pin } from "./versions.ts";

/** The places that name such an address, and that are not this project's to edit. */
export function foreignMentions(modules: readonly Module[], isWanted: (address: string) => boolean): string[] {
  const places = modules.flatMap((module) => {
    const declared = module.requirements.filter(({ file, address }) => file.isRead && !file.isOwn && isWanted(address));
    const canDeclare = module.isOwn && blockFiles(module).every(({ isOwn }) => isOwn);
    const used = module.uses.find(({ file, kind, body, localName, address }) => {
      const isPinned = kind === "provider" && !file.isOwn && stringOf(body, "version") !== undefined;
      return isWanted(address) && (isPinned || (!canDeclare && !module.required.has(localName)));
    });
    return [
      ...declared.map(({ file, item }) => placeOf(file, item.start)),
      ...(used ? [placeOf(used.file, used.body.start)] : []),
    ];
  });
  return [...new Set(places)];
}

/** Every address that the engine would install for these modules. */
export function addressesOf(modules: readonly Module[]): string[] {
  const all = modules.flatMap(({ required, uses }) => [...required.values(), ...uses].map(({ address }) => address));
  return [...new Set(all)];
}

export class CodeStep {
  readonly notes: string[] = [];
  private readonly records: Record<string, ProviderRecord>;
  private readonly lock: LockFile;
  private readonly edits = new Map<string, { file: File; edits: Edit[] }>();
  private readonly files = new Map<string, string | undefined>();
  /** By a package's folder, what to copy there, or nothing to delete it. */
  private readonly packages = new Map<string, string | undefined>();

  constructor(
    private readonly project: Project,
    private readonly modules: readonly Module[],
    private readonly env: NodeJS.ProcessEnv,
    /** Whether the engine runs in this folder. A module that is converted by itself needs no lock file or packages. */
    private readonly isWorkingFolder: boolean,
  ) {
    this.records = readRecords(project.dir);
    this.lock = new LockFile(this.read(LOCK_FILE) ?? "");
  }

  /** Points the sources at our own address. */
  switchSources(provider: BuiltProvider): void {
    const record = this.recordOf(provider);
    const rewrite = toOurs(provider, this.modules);
    this.take(rewrite);
    const place = ({ file, name, alias = "" }: { file: string; name: string; alias?: string }) =>
      [file, name, alias].join();
    record.entries = [...new Map([...record.entries, ...rewrite.entries].map((one) => [place(one), one])).values()];
    record.pins = [...new Map([...record.pins, ...rewrite.pins].map((one) => [place(one), one])).values()];

    this.rememberLocks(provider, record);
    for (const address of provider.incumbents) this.lock.delete(address);
    this.unmirror(record);

    if (this.read(LOCK_FILE) !== undefined || this.isWorkingFolder) this.lockOurs(provider, record);

    const { explicitIn, mirrors } = readInstallation(this.project, this.env);
    const home = impliedMirror(this.env);
    const isServed = mirrors.some((mirror) => mirror === home || existsSync(join(mirror, provider.address)));
    if (explicitIn && !isServed) this.notes.push(...mirrorAdvice(home, [provider.address], this.env));
  }

  /** Serves ours under the incumbent's addresses, from a mirror that only this project sees. */
  serveFromMirror(provider: BuiltProvider): void {
    const record = this.recordOf(provider);
    const installation = readInstallation(this.project, this.env);
    const addresses = addressesOf(this.modules).filter((address) => isIncumbent(provider, address));
    const hash = packageHash(provider.folder);
    this.rememberLocks(provider, record);

    for (const address of addresses) {
      const preferred = incumbentOf(nameOf(provider)).version;
      const { version, isAmbiguous } = chooseVersion(this.pinsOf(address), preferred, provider.version);
      this.guardOthers(address, version, isAmbiguous, installation);
      const served = record.mirrored[address];
      const folder = join(this.project.dir, PROJECT_MIRROR, address, version);
      if (served !== version && existsSync(folder)) throw new Error(`${folder} is in the way. Move it elsewhere.`);
      if (served !== undefined && served !== version) this.uninstall(address, served);
      record.mirrored[address] = version;

      this.packages.set(join(folder, platform()), provider.folder);
      this.install(address, version, provider.folder);
      const old = this.lock.get(address);
      const isOurs = served === version && old?.version === version && old.text !== record.locks[address];
      const hashes = [hash, ...(isOurs ? old.hashes : [])];
      this.lock.set(address, lockEntry(address, { version, constraints: old?.constraints, hashes }));
    }

    if (installation.explicitIn && !installation.mirrors.includes(join(this.project.dir, PROJECT_MIRROR))) {
      this.notes.push(hiddenMirrorAdvice(installation.explicitIn, addresses));
    }
  }

  /** Goes back to the incumbent, whichever way the project took. */
  undo(provider: BuiltProvider): void {
    const shared = foreignMentions(this.modules, (address) => address === provider.address);
    if (shared.length > 0) {
      throw new Error(
        `${provider.address} is named in ${shared.join(", ")}, which is not this project's to edit. ` +
          'Run "freehold migrate --undo --only code" in that module first, or use another version of it.',
      );
    }
    const record = this.recordOf(provider);
    const rewrite = toIncumbent(provider, this.modules, record);
    this.take(rewrite);
    for (const guess of rewrite.guessed) this.notes.push(`${RECORD_FILE} has no earlier source for it, so ${guess}.`);

    for (const [address, text] of Object.entries(record.locks)) this.lock.set(address, text);
    for (const address of [provider.address, ...Object.keys(record.mirrored)]) {
      if (!record.locks[address]) this.lock.delete(address);
    }
    this.unmirror(record);
    delete this.records[nameOf(provider)];
  }

  /** What differs from the disk. The record is written first and deleted last, so that a crash cannot lose it. */
  changes(): Change[] {
    const texts = new Map(this.files);
    for (const [name, { file, edits }] of this.edits) {
      const isUtf8 = Buffer.from(file.text).equals(readFileSync(join(this.project.dir, name)));
      if (!isUtf8) throw new Error(`${name} is not valid UTF-8, and an edit would damage it.`);
      texts.set(name, applyEdits(file.text, edits));
    }
    texts.set(LOCK_FILE, this.lock.text || undefined);
    const record = [RECORD_FILE, recordText(this.records)] as const;
    const lines = (text: string | undefined) => text?.replaceAll("\r\n", "\n");
    const files = (record[1] ? [record, ...texts] : [...texts, record])
      .filter(([name, text]) => lines(text) !== lines(this.read(name)))
      .map(([name, text]) => ({ path: join(this.project.dir, name), text }));
    const packages = [...this.packages]
      .filter(([path, from]) => (existsSync(path) ? !from || packageHash(from) !== packageHash(path) : from))
      .map(([path, from]) => ({ path, from }));
    return [...files, ...packages];
  }

  private lockOurs(provider: BuiltProvider, record: ProviderRecord): void {
    const { address, version, folder } = provider;
    const old = this.lock.get(address);
    if (old && old.version !== version) {
      this.notes.push(`The lock file keeps ${address} ${old.version}. "init -upgrade" moves it to an installed build.`);
      return;
    }
    const isPinned = [...record.entries, ...record.pins].some((one) => one.version !== undefined);
    const constraints = old?.constraints ?? (isPinned ? constraintOf(provider) : undefined);
    // Colleagues on other platforms add their hashes to the same entry.
    const hashes = [packageHash(folder), ...(old?.hashes ?? [])];
    this.lock.set(address, lockEntry(address, { version, constraints, hashes }));
    this.install(address, version, folder);
  }

  /** A shared cache is filed by address and version alone, and `init` fills it from any mirror. */
  private guardOthers(address: string, version: string, isAmbiguous: boolean, { cache, mirrors }: Installation): void {
    const remedy = "Unset TF_PLUGIN_CACHE_DIR and plugin_cache_dir for this project";
    if (cache && mirrors.includes(cache)) {
      throw new Error(
        `The plugin cache ${cache} is also a mirror, where other projects would find Freehold as ${address}. ${remedy}.`,
      );
    }
    if (!isAmbiguous) return;
    const cause = `The pins allow only ${address} ${version}, which may be a real release`;
    if (cache)
      throw new Error(
        `${cause}, so "init" would replace it for all who share ${cache}. ${remedy}, or loosen the pins.`,
      );
    this.notes.push(`${cause}. Never run "init" here with a shared plugin cache: it would replace that release there.`);
  }

  private pinsOf(address: string): Pin[] {
    return this.modules.flatMap(({ required, uses }) => [
      ...[...required.values()].flatMap(({ file, item, version, address: own }) =>
        own === address && version !== undefined ? { constraint: version, where: placeOf(file, item.start) } : [],
      ),
      ...uses.flatMap(({ file, kind, body, address: own }) => {
        const constraint = own === address && kind === "provider" ? stringOf(body, "version") : undefined;
        return constraint === undefined ? [] : { constraint, where: placeOf(file, body.start) };
      }),
    ]);
  }

  private rememberLocks(provider: BuiltProvider, record: ProviderRecord): void {
    for (const address of provider.incumbents) {
      const entry = record.mirrored[address] ? undefined : this.lock.get(address);
      if (entry) record.locks[address] ??= entry.text;
    }
  }

  /** Does `init`'s part, so that the next plan needs no registry. */
  private install(address: string, version: string, from: string): void {
    const { dataDir } = this.project;
    if (this.isWorkingFolder) this.packages.set(join(dataDir, "providers", address, version, platform()), from);
  }

  private uninstall(address: string, version: string): void {
    this.packages.set(join(this.project.dir, PROJECT_MIRROR, address, version), undefined);
    this.packages.set(join(this.project.dataDir, "providers", address, version), undefined);
  }

  private unmirror(record: ProviderRecord): void {
    for (const [address, version] of Object.entries(record.mirrored)) this.uninstall(address, version);
    record.mirrored = {};
  }

  private take({ edits, files }: Rewrite): void {
    for (const { file, edit } of edits) {
      this.edits.set(file.name, { file, edits: [...(this.edits.get(file.name)?.edits ?? []), edit] });
    }
    for (const [name, text] of files) this.files.set(name, text);
  }

  private recordOf(provider: BuiltProvider): ProviderRecord {
    const record = this.records[nameOf(provider)] ?? { ...emptyRecord(), mirrored: this.findMirrored(provider) };
    this.records[nameOf(provider)] = record;
    return record;
  }

  /** For a project that has lost its record. Unlike the incumbents' packages, ours have a package.json. */
  private findMirrored({ incumbents }: BuiltProvider): Record<string, string> {
    const served = incumbents.flatMap((address) => {
      const version = this.lock.get(address)?.version ?? "";
      const folder = join(this.project.dir, PROJECT_MIRROR, address, version, platform());
      return /^\d[\w.-]*$/.test(version) && existsSync(join(folder, "package.json")) ? [[address, version]] : [];
    });
    return Object.fromEntries(served);
  }

  private read(name: string): string | undefined {
    const path = join(this.project.dir, name);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }
}

/** A block in the user's usual CLI configuration would apply to every project. */
function hiddenMirrorAdvice(file: string, addresses: readonly string[]): string {
  const list = JSON.stringify(addresses);
  return [
    `The provider_installation block in ${file} hides ${PROJECT_MIRROR} from "init". Leave that file as it is.`,
    `For this project alone, name a copy in TF_CLI_CONFIG_FILE. Give its other blocks exclude = ${list}, and add:`,
    "  filesystem_mirror {",
    `    path    = "${PROJECT_MIRROR}"`,
    `    include = ${list}`,
    "  }",
  ].join("\n");
}
