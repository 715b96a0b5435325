import { join } from "node:path";
import type { Environment } from "../../../http/message.ts";
import { badSetting, type Host, homeOf, type Setting, SettingError } from "./settings.ts";
import { readYamlFile } from "./yaml-file.ts";

/** A mapping in one of the files. */
class Section {
  readonly file: string;
  readonly #entries: ReadonlyMap<unknown, unknown>;

  constructor(file: string, name: string, content: unknown) {
    if (content != null && !(content instanceof Map)) {
      throw new SettingError(`${name} in ${file} must be a mapping of names to values. Check the indentation.`);
    }
    this.file = file;
    this.#entries = content ?? new Map();
  }

  names(): string[] {
    return [...this.#entries.keys()].filter((name) => typeof name === "string");
  }

  section(name: string): Section {
    return new Section(this.file, name, this.#entries.get(name));
  }

  setting(name: string): Setting | undefined {
    const value = this.#entries.get(name) ?? "";
    const source = `${name} in ${this.file}`;
    if (typeof value !== "string") throw new SettingError(`${source} must be a single value. Put it in quotes.`);
    return value === "" ? undefined : { value, source, origin: "file" };
  }

  /** The `values` of one of `regions`, which may also be listed by bare name. */
  regionValues(region: string): Section | undefined {
    const regions = this.#entries.get("regions") ?? [];
    if (!Array.isArray(regions)) throw new SettingError(`regions in ${this.file} must be a list.`);
    const match = regions.find((entry) => entry instanceof Map && entry.get("name") === region);
    return match && new Section(this.file, "regions", match).section("values");
  }
}

/** One cloud, as the files together describe it. */
export interface CloudEntry {
  setting(name: string): Setting | undefined;
  /** A setting under `auth`. */
  auth(name: string): Setting | undefined;
}

export function configFolders(env: Environment): string[] {
  const home = homeOf(env);
  return [process.cwd(), ...(home ? [join(home, ".config", "openstack")] : []), "/etc/openstack"];
}

/** Finds a cloud. Rising precedence: its profile, its entry, secure.yaml, and the values of `region`. */
export async function findCloud(
  cloud: Setting,
  region: string | undefined,
  host: Pick<Host, "env" | "warn">,
  folders: readonly string[],
): Promise<CloudEntry> {
  const name = cloud.value;
  const clouds = await readClouds(cloud, host, folders);
  if (!clouds.names().includes(name)) {
    throw badSetting(cloud, `names the cloud ${JSON.stringify(name)}, but ${contentsOf(clouds)}.`);
  }
  const entry = clouds.section(name);
  const secure = (await readFirst(pathsOf("secure", folders)))?.section("clouds").section(name);
  const profile = await readProfile(entry, folders);
  const layers = [secure, entry, profile].filter((layer) => layer !== undefined);

  const valuesOf = (wanted: string) => firstOf(layers, (layer) => layer.regionValues(wanted));
  const regional = region ? valuesOf(region) : undefined;
  const ownRegion = firstOf(layers, (layer) => layer.setting("region_name"))?.value;
  if (!region && ownRegion && valuesOf(ownRegion)?.names().length) {
    host.warn(
      "Region values are ignored",
      `The values for ${ownRegion} under regions in ${clouds.file} apply only when region or OS_REGION_NAME names it.`,
    );
  }

  const all = regional ? [regional, ...layers] : layers;
  return {
    setting: (key) => firstOf(all, (layer) => layer.setting(key)),
    auth: (key) => firstOf(all, (layer) => layer.section("auth").setting(key)),
  };
}

async function readClouds(
  cloud: Setting,
  host: Pick<Host, "env" | "warn">,
  folders: readonly string[],
): Promise<Section> {
  const chosen = host.env.OS_CLIENT_CONFIG_FILE;
  const file = await readFirst([...(chosen ? [chosen] : []), ...pathsOf("clouds", folders)]);
  if (!file) {
    const missing = chosen ? `OS_CLIENT_CONFIG_FILE (${chosen}) does not exist and ` : "";
    const complaint = `${missing}there is no clouds.yaml in ${folders.join(", ")}`;
    throw badSetting(cloud, `names the cloud ${JSON.stringify(cloud.value)}, but ${complaint}.`);
  }
  if (chosen && file.file !== chosen) {
    host.warn("OS_CLIENT_CONFIG_FILE is ignored", `${chosen} does not exist, so ${file.file} is used.`);
  }
  return file.section("clouds");
}

async function readProfile(entry: Section, folders: readonly string[]): Promise<Section | undefined> {
  const profile = entry.setting("profile") ?? entry.setting("cloud");
  if (!profile) return undefined;
  const profiles = (await readFirst(pathsOf("clouds-public", folders)))?.section("public-clouds");
  if (profiles?.names().includes(profile.value)) return profiles.section(profile.value);
  const complaint = profiles ? contentsOf(profiles) : `there is no clouds-public.yaml in ${folders.join(", ")}`;
  throw badSetting(profile, `names the profile ${JSON.stringify(profile.value)}, but ${complaint}.`);
}

function pathsOf(stem: string, folders: readonly string[]): string[] {
  return folders.flatMap((folder) => [join(folder, `${stem}.yaml`), join(folder, `${stem}.yml`)]);
}

async function readFirst(paths: readonly string[]): Promise<Section | undefined> {
  for (const path of paths) {
    const file = await readYamlFile(path);
    if (file) return new Section(path, "The top level", file.content);
  }
  return undefined;
}

function contentsOf(clouds: Section): string {
  const names = clouds.names();
  return names.length > 0 ? `${clouds.file} has only: ${names.join(", ")}` : `${clouds.file} lists no clouds`;
}

function firstOf<T>(layers: readonly Section[], read: (layer: Section) => T | undefined): T | undefined {
  return layers.map(read).find((value) => value !== undefined);
}
