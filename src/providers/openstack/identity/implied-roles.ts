// Keystone adds to an application credential the roles that its roles imply, and tells only administrators which
// those are.
import { without } from "../managed.ts";

/** As Keystone sets them up: each implies those after it. */
const STANDARD = ["admin", "manager", "member", "reader"];

const folded = (names: readonly string[]): string[] => names.map((name) => name.toLowerCase());

export function hasAll(granted: readonly string[], asked: readonly string[]): boolean {
  return without(folded(asked), folded(granted)).length === 0;
}

/** Whether asking for these roles is known to give exactly those that were granted. */
export function yields(asked: readonly string[], granted: readonly string[]): boolean {
  const highest = STANDARD.findIndex((name) => hasAll(asked, [name]));
  const implied = highest < 0 ? [] : STANDARD.slice(highest);
  return hasAll(granted, asked) && hasAll([...asked, ...implied], granted);
}
