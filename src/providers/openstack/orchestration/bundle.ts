// Gathers what Heat needs to run a template. Texts are sent as they were written, and files under the names used there.
import { isRecord, parseJson } from "../../../http/message.ts";
import { ArgumentError } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import {
  type Document,
  environmentReferences,
  hiddenValues,
  parseDocument,
  type Reference,
  section,
  templateReferences,
} from "./documents.ts";
import { describe, locate, readText, workingFolder } from "./sources.ts";

type Texts = Readonly<Record<string, string>>;

interface Inputs {
  readonly template_opts: Texts;
  readonly environment_opts: Texts | null;
  readonly parameters: Texts | null;
}

export interface Bundle {
  readonly fields: { template: string; environment: string; files: Texts; parameters: Texts };
  /** The values of hidden parameters. */
  readonly secrets: string[];
}

/** A document's place. What it names is found from `base`, and must be on the origin that it was `downloadedFrom`. */
interface Place {
  readonly base: URL;
  readonly downloadedFrom?: URL;
}

const KEYS = ["Bin", "URL", "Files"];
const MOST_FILES = 1000;

/** For `check`, on `template_opts` and `environment_opts`. */
export function hasKnownKeys(options: Texts): string | undefined {
  const stray = Object.keys(options).find((key) => !KEYS.includes(key));
  if (stray !== undefined) return `can have only the keys ${KEYS.join(", ")}, and not ${JSON.stringify(stray)}`;
  return filesIn(options) ? undefined : "must have under Files a JSON object of texts, as jsonencode makes from a map";
}

function filesIn(options: Texts | null): Texts | undefined {
  const files = parseJson(options?.Files || "{}");
  return isRecord(files) && Object.values(files).every((text) => typeof text === "string")
    ? (files as Texts)
    : undefined;
}

export async function bundleOf(cloud: Cloud, inputs: Inputs): Promise<Bundle> {
  const files = new Files(cloud, { ...filesIn(inputs.environment_opts), ...filesIn(inputs.template_opts) });

  const template = await blaming("template_opts", async () => {
    const { text, place } = await open(cloud, inputs.template_opts);
    return { text, isParsed: await files.addTemplate(text, place) };
  });
  const environment = await blaming("environment_opts", async () => {
    const { text, place } = await open(cloud, inputs.environment_opts ?? {});
    const document = (await parseDocument(text)) ?? {};
    const { base_url } = section(document.resource_registry);
    const base = typeof base_url === "string" ? locate(`${base_url}/.`, place.base) : place.base;
    await files.add(environmentReferences(document), { ...place, base });
    return { text, document };
  });

  const parameters = inputs.parameters ?? {};
  return {
    fields: { template: template.text, environment: environment.text, files: files.texts(), parameters },
    secrets: template.isParsed
      ? hiddenValues(files.templates, environment.document, parameters)
      : Object.values(parameters),
  };
}

async function open(cloud: Cloud, options: Texts): Promise<{ text: string; place: Place }> {
  const location = options.URL ? locate(options.URL, workingFolder()) : undefined;
  if (location && !options.Bin) return { text: await readText(cloud, location), place: placeOf(location) };
  return { text: options.Bin ?? "", place: { base: location ?? workingFolder() } };
}

function placeOf(location: URL): Place {
  return { base: location, downloadedFrom: location.protocol === "file:" ? undefined : location };
}

async function blaming<T>(argument: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new ArgumentError(argument, (error as Error).message);
  }
}

/** The files that the documents name, directly or through nested templates. */
class Files {
  readonly templates: Document[] = [];
  readonly #cloud: Cloud;
  readonly #given: ReadonlyMap<string, string>;
  readonly #texts: Map<string, string>;
  readonly #visited = new Set<string>();

  constructor(cloud: Cloud, given: Texts) {
    this.#cloud = cloud;
    this.#given = new Map(Object.entries(given));
    this.#texts = new Map(this.#given);
  }

  texts(): Texts {
    return Object.fromEntries(this.#texts);
  }

  /** Resolves to false if the text cannot be parsed, which Heat will explain. */
  async addTemplate(text: string, place: Place): Promise<boolean> {
    const template = await parseDocument(text);
    if (!template) return false;
    this.templates.push(template);
    await this.add(templateReferences(template), place);
    return true;
  }

  async add(references: readonly Reference[], place: Place): Promise<void> {
    for (const { name, isTemplate } of references) {
      const given = this.#given.get(name);
      const location = locate(name, place.base);
      const visit = JSON.stringify([name, isTemplate, given === undefined && location]);
      if (this.#visited.has(visit)) continue;
      if (this.#visited.add(visit).size > MOST_FILES) throw new Error(`More than ${MOST_FILES} files are named.`);

      const text = given ?? (await this.#read(name, location, place));
      if (isTemplate) await this.addTemplate(text, given === undefined ? placeOf(location) : place);
    }
  }

  async #read(name: string, location: URL, { downloadedFrom }: Place): Promise<string> {
    // Whoever serves a template must not be able to have this machine's files or other sites sent to the cloud.
    if (downloadedFrom && location.origin !== downloadedFrom.origin) {
      throw new Error(
        `${describe(downloadedFrom)} names ${describe(location)}, but a downloaded document may name only files of ` +
          "its own site. If that file is meant, give its text under Files.",
      );
    }
    const text = await readText(this.#cloud, location);
    if ((this.#texts.get(name) ?? text) !== text) {
      throw new Error(
        `${describe(location)} differs from another file that is named by the same text, and Heat knows files by ` +
          "that text alone. Write one of the paths differently, as by putting ./ before it.",
      );
    }
    this.#texts.set(name, text);
    return text;
  }
}
