// The provider's `default_tags`, for every type with `tags`. A type's handlers see them as part of its own tags, and
// know nothing of this file.
import {
  type Creation,
  type Field,
  type Memory,
  type Planning,
  type Reading,
  type ResourceDefinition,
  type Schema,
  type Settings,
  set,
  string,
  UNKNOWN,
  type Update,
} from "../../sdk/index.ts";
import type { Cloud } from "./client/index.ts";
import { isSameSet, withChange, without } from "./managed.ts";

type Tags = readonly string[] | null | undefined;
type Tagged = { tags: Field<string[] | null>; all_tags: Field<string[] | null> };
type Definition = ResourceDefinition<Cloud, Tagged>;

/** What is kept in private state. This format is released: add to it, never change it. */
interface Notes {
  /** The default tags, present or former, that the object had when it was last read. */
  defaultTags?: string[];
}

/** A plan can show a change only in an attribute, so a type without `all_tags` gets this one. */
const all_tags = set(string(), "`tags` and the provider's `default_tags`. Null without the latter.").computed();

/** Leaves a type as it is unless it has string `tags` that can change in place. */
export function withDefaultTags<S extends Schema>(type: ResourceDefinition<Cloud, S>): ResourceDefinition<Cloud, S> {
  const spec = type.schema.tags?.spec;
  const isTagged = spec?.optional && (spec.shape.kind === "set" || spec.shape.kind === "list");
  if (!isTagged || spec.block || spec.replaces || !type.update) return type;
  return layered(type as unknown as Definition) as unknown as ResourceDefinition<Cloud, S>;
}

function layered(type: Definition): Definition {
  const hasAllTags = Object.hasOwn(type.schema, "all_tags");
  return {
    ...type,
    schema: { ...type.schema, ...(!hasAllTags && { all_tags }) },
    derived: derivedOf(type, hasAllTags),

    plan(planning) {
      type.plan?.(planning);
      if (!planning.settings) planUnknownDefaults(planning);
      else if (hasAllTags) planAllTags(planning, defaultsIn(planning.settings));
      else planAddedAllTags(planning, defaultsIn(planning.settings));
    },

    create: (cloud, creation) => type.create(cloud, carryingDefaults(creation)),

    async read(cloud, reading) {
      const inPlay = defaultsInPlay(reading);
      if (inPlay.length === 0) return type.read(cloud, reading);
      const report = await type.read(cloud, { ...reading, state: carrying(reading.state, inPlay) });
      if (!report || report.tags === undefined) return report;
      return { ...report, ...reportTags(report.tags ?? [], reading, hasAllTags) };
    },

    async update(cloud, update) {
      const inner = updateCarryingDefaults(update);
      if (inner.changed.size > 0) await type.update?.(cloud, inner);
    },
  };
}

/** What follows from `tags` follows from the defaults too. */
function derivedOf({ derived = {} }: Definition, hasAllTags: boolean): Definition["derived"] {
  const others = Object.entries(derived)
    .filter(([name]) => name !== "all_tags")
    .map(([name, from]) => [name, from !== "always" && from.includes("tags") ? [...from, "all_tags"] : from]);
  // An `all_tags` that is unknown for any other reason would hide a change of the defaults from `update`.
  return { ...Object.fromEntries(others), ...(hasAllTags && { all_tags: ["tags"] }) };
}

function defaultsIn(settings: Settings): readonly string[] {
  return (settings.default_tags as Tags) ?? [];
}

function notesIn(memory: Readonly<Memory>): Notes {
  return memory;
}

/** The present defaults, and former ones that are still to be taken off. */
function defaultsInPlay({ settings, memory }: Pick<Reading<Tagged>, "settings" | "memory">): string[] {
  return union(defaultsIn(settings), notesIn(memory).defaultTags);
}

function union(a: Tags, b: Tags): string[] {
  return [...new Set([...(a ?? []), ...(b ?? [])])];
}

function carrying<T extends { tags: string[] | null }>(values: T, defaults: Tags): T {
  return defaults?.length ? { ...values, tags: union(values.tags, defaults) } : values;
}

function carryingDefaults<T extends Creation<Tagged>>(change: T): T {
  const { values, config, settings } = change;
  const notOwn = without(defaultsInPlay(change), values.tags);
  const save: T["save"] = (saved) => change.save(saved.tags ? { ...saved, tags: without(saved.tags, notOwn) } : saved);
  const defaults = defaultsIn(settings);
  return { ...change, save, values: carrying(values, defaults), config: carrying(config, defaults) };
}

function updateCarryingDefaults(update: Update<Tagged>): Update<Tagged> {
  const changed = new Set(update.changed);
  const inner = { ...carryingDefaults(update), prior: carrying(update.prior, notesIn(update.memory).defaultTags) };
  changed.delete("all_tags");
  if (defaultsInPlay(update).length > 0) {
    if (isSameSet(inner.prior.tags, inner.values.tags)) changed.delete("tags");
    else changed.add("tags");
  }
  return { ...inner, changed };
}

/** Splits the tags that a type has reported into its own and the defaults, and notes the latter. */
function reportTags(
  found: readonly string[],
  reading: Reading<Tagged>,
  hasAllTags: boolean,
): { tags: readonly string[]; all_tags?: readonly string[] } {
  const { state, settings, memory } = reading;
  const notes = notesIn(memory);
  const defaults = defaultsIn(settings);
  // A former default that is the resource's own is now only that.
  const inPlay = union(defaults, without(notes.defaultTags, state.tags));
  const carried = inPlay.filter((tag) => found.includes(tag));
  notes.defaultTags = carried.length > 0 ? carried : undefined;

  const tags = without(found, without(carried, state.tags));
  return hasAllTags || defaults.length + carried.length === 0 ? { tags } : { tags, all_tags: found };
}

/** The tags, once all of them are known. */
function known(tags: Planning<Tagged>["planned"]["tags"]): Tags {
  return tags === UNKNOWN || tags?.includes(UNKNOWN) ? undefined : ((tags ?? []) as string[]);
}

/** The apply plans again with the defaults known, and may only fill in what this plan has left open. */
function planUnknownDefaults({ prior, planned, changes }: Planning<Tagged>): void {
  const names = Object.keys(planned) as (keyof Tagged)[];
  if (prior && names.some(changes)) planned.all_tags = UNKNOWN;
}

/** For a type's own `all_tags`, which holds the tags of others too. */
function planAllTags({ prior, planned, memory, changes }: Planning<Tagged>, defaults: readonly string[]): void {
  if (!prior || changes("tags")) return;
  const [before, after] = [union(prior.tags, notesIn(memory).defaultTags), union(prior.tags, defaults)];
  if (!isSameSet(before, after)) planned.all_tags = withChange(prior.all_tags ?? [], before, after);
}

/** For the `all_tags` that this file adds. It stays null without defaults, so that inherited state plans nothing. */
function planAddedAllTags({ prior, planned }: Planning<Tagged>, defaults: readonly string[]): void {
  const own = known(planned.tags);
  if (defaults.length === 0) planned.all_tags = null;
  else if (!own) planned.all_tags = UNKNOWN;
  else if (!isSameSet(prior?.all_tags ?? null, union(own, defaults))) planned.all_tags = union(own, defaults);
}
