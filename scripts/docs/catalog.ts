import type { Provider } from "../../src/sdk/index.ts";
import type { Fields, Spec } from "../../src/sdk/schema/spec.ts";

/** What a provider's pages need that its schemas do not say. */
export interface Manual {
  readonly title: string;
  /** What its cases are checked against, unless they are `simulatorOnly`. */
  readonly evidence: "real service" | "vendor document";
  /** Paragraphs of Markdown for its index page. */
  readonly notes?: readonly string[];
  subcategory?(type: string): string;
  /** The one of `types` that `type` is a second name for. An alias has no page or example, only a line on that page. */
  aliasOf?(type: string, types: readonly string[]): string | undefined;
}

export interface Documented extends Manual {
  readonly provider: Provider;
}

/** The registry's folders, each with the word for one of its types. */
export const KINDS = {
  resources: "Resource",
  "data-sources": "Data source",
  "ephemeral-resources": "Ephemeral resource",
  functions: "Function",
} as const;

export type Kind = keyof typeof KINDS;

interface Declared {
  readonly type: string;
  readonly description: string;
  readonly deprecated?: string;
  /** A function's are its parameters. */
  readonly fields: Fields;
  readonly conflicts?: readonly (readonly string[])[];
  readonly returns?: Spec;
}

/** A type that has a page. */
export interface Entry extends Declared {
  readonly kind: Kind;
  readonly provider: string;
  /** Where its page and example are in the provider's folders, less the extension: `resources/compute_keypair_v2`. */
  readonly path: string;
  readonly subcategory: string;
  readonly aliases: readonly string[];
}

/** By kind, then by name. */
export function entriesOf({ provider, subcategory, aliasOf }: Documented): Entry[] {
  const { name } = provider.definition;
  return declarationsOf(provider).flatMap(([kind, declarations]) => {
    const types = declarations.map(({ type }) => type).sort();
    const targets = new Map(types.map((type) => [type, aliasOf?.(type, types)]));
    return declarations
      .filter(({ type }) => !targets.get(type))
      .sort((a, b) => types.indexOf(a.type) - types.indexOf(b.type))
      .map((declared) => ({
        ...declared,
        kind,
        provider: name,
        path: `${kind}/${declared.type.replace(`${name}_`, "")}`,
        subcategory: (kind !== "functions" && subcategory?.(declared.type)) || "",
        aliases: types.filter((type) => targets.get(type) === declared.type),
      }));
  });
}

function declarationsOf({ definition }: Provider): [Kind, Declared[]][] {
  const { resources = [], dataSources = [], ephemeralResources = [], functions = [] } = definition;
  const declared = (types: readonly { definition: Omit<Declared, "fields">; fields: Fields }[]): Declared[] =>
    types.map(({ definition: { type, description, deprecated, conflicts }, fields }) => ({
      type,
      description,
      deprecated,
      conflicts,
      fields,
    }));
  const declaredFunctions = functions.map(({ definition: { name, description }, parameters, returns }) => ({
    type: name,
    description,
    fields: parameters,
    returns,
  }));
  return [
    ["resources", declared(resources)],
    ["data-sources", declared(dataSources)],
    ["ephemeral-resources", declared(ephemeralResources)],
    ["functions", declaredFunctions],
  ];
}
