import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Something that a cloud lists. */
export interface Listed {
  /** "COLLECTION/ID" */
  key: string;
  /** What a second one made by the same create would share with it. */
  label: string;
  /** The key of the object that it comes and goes with, if it has no resource of its own. */
  partOf?: string;
  object: unknown;
}

/** A resource in state, by the key of its object. */
export interface Held {
  key: string;
  isTainted?: boolean;
}

export function keyOf(example, type: string, id: string) {
  if (!example.collections[type]) throw new Error(`No collection is known for ${type}.`);
  return `${example.collections[type]}/${id}`;
}

export function heldIn(example, folder: string): Held[] {
  const path = join(folder, "terraform.tfstate");
  const { resources } = JSON.parse((existsSync(path) && readFileSync(path, "utf8")) || '{"resources":[]}');
  return resources
    .filter(({ mode }) => mode === "managed")
    .flatMap(({ type, instances }) =>
      instances.map(({ attributes, status }) => ({
        key: keyOf(example, type, attributes.id),
        isTainted: status === "tainted",
      })),
    );
}

/**
 * What is wrong between a cloud and a state. `before` is the cloud before the first run, and `kept` are the keys that
 * must be in both. Whatever else state has may be gone: a delete can take effect in a run that fails.
 */
export function violations({
  before,
  now,
  held,
  kept,
}: {
  before: Listed[];
  now: Listed[];
  held: Held[];
  kept: string[];
}) {
  const keys = (items: { key: string }[]) => new Set(items.map(({ key }) => key));
  const [old, present, inState] = [keys(before), keys(now), keys(held)];
  const made = now.filter(({ key }) => !old.has(key));
  const named = ({ key, label }: Listed) => `${key} (${label})`;
  const twin = ({ key, label }: Listed) => `${key.split("/")[0]} ${label}`;
  const repeated = (texts: string[]) => texts.filter((text, index) => texts.indexOf(text) < index);
  const found = {
    orphan: made.filter(({ key, partOf }) => !inState.has(key) && !inState.has(partOf)).map(named),
    duplicate: [...repeated(made.map(twin)), ...repeated(held.map(({ key }) => `${key} in state`))],
    "lost from the cloud": [...old, ...kept].filter((key) => !present.has(key)),
    "lost from state": kept.filter((key) => !inState.has(key)),
    "taken over": [...inState].filter((key) => old.has(key)),
    marker: now.filter(({ object }) => JSON.stringify(object).includes("freehold-creating-")).map(named),
  };
  return Object.entries(found).flatMap(([kind, items]) => items.map((item) => `${kind}: ${item}`));
}
