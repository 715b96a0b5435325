// Turns ids and names into references, to a resource if there is one and else to a data source.
import type { Census, Entry } from "../providers/openstack/listing/census.ts";
import type { Key, Target } from "../providers/openstack/listing/listing.ts";
import { lookUp, type Outsider } from "../providers/openstack/listing/outsiders.ts";
import type { Survey } from "../providers/openstack/listing/survey.ts";
import { isObject, type Value } from "../sdk/values.ts";
import type { Draft } from "./draft.ts";
import { type Block, Expression } from "./hcl.ts";
import { labelsOf } from "./labels.ts";

export class Links {
  readonly #outsiders = new Map<string, Outsider>();
  readonly #edges = new Map<Entry, Set<Entry>>();
  #dataLabels = new Map<string, string>();

  /** `labels` has those of the objects that are adopted. */
  private constructor(
    private readonly census: Census,
    private readonly labels: ReadonlyMap<Entry, string>,
  ) {}

  static async between(
    drafts: readonly Draft[],
    labels: ReadonlyMap<Entry, string>,
    census: Census,
    survey: Survey,
  ): Promise<Links> {
    const links = new Links(census, labels);
    for (const { entry, config } of drafts) {
      for (const [path, text] of textsIn(config)) {
        const keys = keysOf(entry, path, text);
        if (keys.some((key) => links.#adopted(key))) continue;
        for (const [target] of keys) {
          const outsider = await lookUp(survey, target, text);
          if (outsider) links.#outsiders.set(`${target} ${text}`, outsider);
        }
      }
    }
    const labelled = labelsOf(links.#distinctOutsiders(), ({ id, type, name }) => ({ id, type, title: name ?? "" }));
    links.#dataLabels = new Map([...labelled].map(([outsider, label]) => [identityOf(outsider), label]));
    return links;
  }

  addressOf(entry: Entry): string {
    return `${entry.listing.type}.${this.labels.get(entry)}`;
  }

  /** What to write for a text at an argument's path. A reference that would close a circle stays text. */
  refer(from: Entry, path: string, text: string): Expression | string {
    for (const key of keysOf(from, path, text)) {
      const referent = this.#adopted(key);
      if (referent) {
        return this.#depend(from, referent.entry)
          ? new Expression(`${this.addressOf(referent.entry)}.${referent.attribute}`)
          : text;
      }
      const outsider = this.#outsiders.get(key.join(" "));
      if (outsider) {
        return new Expression(
          `data.${outsider.type}.${this.#dataLabels.get(identityOf(outsider))}.${outsider.attribute}`,
        );
      }
    }
    return text;
  }

  /** What an object needs, and does not refer to. Call it after `refer`. */
  dependencies(from: Entry): Expression[] {
    const needed = (from.found.needs ?? []).flatMap((key) => this.census.referentsOf(key)).map(({ entry }) => entry);
    const unsaid = [...new Set(needed)].filter((to) => this.labels.has(to) && !this.#edges.get(from)?.has(to));
    const addresses = unsaid.filter((to) => this.#depend(from, to)).map((to) => this.addressOf(to));
    return addresses.sort().map((address) => new Expression(address));
  }

  dataSources(): Block[] {
    const blocks = this.#distinctOutsiders().map((outsider) => ({
      type: "data",
      labels: [outsider.type, this.#dataLabels.get(identityOf(outsider)) ?? ""],
      arguments: Object.entries(outsider.arguments),
    }));
    return blocks.sort((a, b) => (a.labels.join(" ") < b.labels.join(" ") ? -1 : 1));
  }

  #adopted(key: Key): ReturnType<Census["find"]> {
    const referent = this.census.find(key);
    return referent && this.labels.has(referent.entry) ? referent : undefined;
  }

  #distinctOutsiders(): Outsider[] {
    return [...new Map([...this.#outsiders.values()].map((outsider) => [identityOf(outsider), outsider])).values()];
  }

  /** Records a dependency, unless it would close a circle. */
  #depend(from: Entry, to: Entry): boolean {
    const reached = new Set([to]);
    for (const entry of reached) for (const next of this.#edges.get(entry) ?? []) reached.add(next);
    if (reached.has(from)) return false;
    this.#edges.set(from, (this.#edges.get(from) ?? new Set<Entry>()).add(to));
    return true;
  }
}

function identityOf({ type, id }: Outsider): string {
  return `${type} ${id}`;
}

function keysOf({ listing }: Entry, path: string, text: string): Key[] {
  const { references = {} } = listing;
  const targets: readonly Target[] = Object.hasOwn(references, path) ? [references[path] ?? []].flat() : [];
  return targets.map((target) => [target, text]);
}

/** Every text, with its path less the positions in lists. */
function textsIn(value: Value, path = ""): [path: string, text: string][] {
  if (Array.isArray(value)) return value.flatMap((element) => textsIn(element, path));
  if (!isObject(value)) return typeof value === "string" ? [[path, value]] : [];
  return Object.entries(value).flatMap(([name, inner]) => textsIn(inner, path ? `${path}.${name}` : name));
}
