// No request changes the labels of a cluster or a node group, but a driver may, in an upgrade. That must not replace
// anything. So state keeps the labels as they were written, and an edit is held against those that Magnum has.
import { bool, type Field, type Memory, map, type Planning, string, UNKNOWN } from "../../../sdk/index.ts";
import type { Built, Labels } from "./api.ts";

export type LabelFields = {
  labels: Field<Record<string, string> | null>;
  merge_labels: Field<boolean | null>;
};

interface Seen {
  readonly actual: Labels;
  readonly inherited: Labels;
}

export function labelFields(parent: string): LabelFields {
  const labels = `Settings for the driver, in place of the ${parent}'s. A change replaces the object, unless Magnum already has the result.`;
  return {
    labels: map(string(), labels).optional().computed(),
    merge_labels: bool(`Whether \`labels\` are added to the ${parent}'s instead.`).optional(),
  };
}

/** Notes Magnum's labels for the next plan, and reports them if state has none. */
export function readLabels(object: Built, known: Labels | null, memory: Memory): Labels | undefined {
  const { labels: actual, labels_added = {}, labels_overridden, labels_skipped } = object;
  if (!actual) return undefined;
  const common = Object.entries(actual).filter(([key]) => !Object.hasOwn(labels_added, key));
  const inherited = { ...Object.fromEntries(common), ...labels_overridden, ...labels_skipped };
  memory.labels = { actual, inherited } satisfies Seen;
  return known ? undefined : actual;
}

export function planLabels(planning: Pick<Planning<LabelFields>, "planned" | "memory" | "changes" | "replace">): void {
  const { planned, memory, changes, replace } = planning;
  if (!changes("labels") && !changes("merge_labels")) return;
  const { labels, merge_labels } = planned;
  const seen = memory.labels as Seen | undefined;
  if (seen && labels !== UNKNOWN && merge_labels !== UNKNOWN) {
    const inherits = merge_labels || Object.keys(labels ?? {}).length === 0;
    const result = Object.entries({ ...(inherits && seen.inherited), ...labels });
    const isComplete = result.length === Object.keys(seen.actual).length;
    if (isComplete && result.every(([key, value]) => seen.actual[key] === value)) return;
  }
  replace("labels");
  replace("merge_labels");
}
