// What has to be known of a template or an environment before it is sent. The rest is for Heat to judge.
import { isRecord } from "../../../http/message.ts";

export type Document = Readonly<Record<string, unknown>>;

export interface Reference {
  readonly name: string;
  readonly isTemplate: boolean;
}

/** Every scalar stays text. `undefined` stands for what is not a mapping in YAML or JSON. */
export async function parseDocument(text: string): Promise<Document | undefined> {
  const yaml = await import("yaml");
  try {
    const document = yaml.parse(text, {
      schema: "failsafe",
      merge: true,
      uniqueKeys: false,
      maxAliasCount: 10_000,
      logLevel: "error",
    });
    return isRecord(document) ? document : undefined;
  } catch {
    return undefined;
  }
}

/** The files that a template reads with `get_file`, and the templates that it uses as types. */
export function templateReferences(template: Document): Reference[] {
  return textsIn(template).flatMap(([key, name]) => {
    const isTemplate = key === "type" && namesTemplate(name);
    return isTemplate || key === "get_file" ? [{ name, isTemplate }] : [];
  });
}

/** The templates that an environment maps types to. */
export function environmentReferences({ resource_registry }: Document): Reference[] {
  const names = textsIn(resource_registry).map(([, name]) => name);
  return names.filter(namesTemplate).map((name) => ({ name, isTemplate: true }));
}

/** Every value that the documents or `parameters` give to a parameter that one of the templates hides. */
export function hiddenValues(templates: readonly Document[], environment: Document, parameters: Document): string[] {
  const declared = templates.flatMap((template) => Object.entries(section(template.parameters ?? template.Parameters)));
  const sources = [parameters, section(environment.parameters), section(environment.parameter_defaults)];
  return declared.flatMap(([name, declaration]) => {
    const { hidden, NoEcho, Default, default: fallback } = section(declaration);
    if (!/^(true|yes|on|1)$/i.test(String(hidden ?? NoEcho))) return [];
    return textsIn([fallback, Default, ...sources.map((source) => source[name])]).map(([, text]) => text);
  });
}

export function section(value: unknown): Document {
  return isRecord(value) ? value : {};
}

function namesTemplate(name: string): boolean {
  return /\.(yaml|template)$/.test(name);
}

/** Each text at any depth, with its key. An alias may make a part contain itself. */
function textsIn(value: unknown, seen = new Set<unknown>()): [string, string][] {
  if (typeof value !== "object" || value === null || seen.has(value)) return [];
  seen.add(value);
  return Object.entries(value).flatMap(([key, part]): [string, string][] =>
    typeof part === "string" ? [[key, part]] : textsIn(part, seen),
  );
}
