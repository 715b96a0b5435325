import { ArgumentError, UNKNOWN } from "../../../sdk/index.ts";
import type { Body } from "../wire.ts";

/** Follows names through blocks that occur once, in values that may be unknown. `UNKNOWN` ends the way. */
export function dig(value: unknown, ...names: string[]): unknown {
  let found = value;
  for (const name of names) {
    if (Array.isArray(found)) found = found[0];
    if (found === UNKNOWN) return UNKNOWN;
    found = (found as Body | null | undefined)?.[name];
  }
  return found ?? undefined;
}

/** For an argument that Prism cannot change, where a replacement would lose more than the user may expect. */
export function cannotChange(argument: string, reason: string): ArgumentError {
  return new ArgumentError(argument, `${reason} Put the old value back, or taint the resource to have it made anew.`);
}

/** Splits an import id such as `<volume_group_ext_id>/<ext_id>`. */
export function twoIds(id: string, form: string): [string, string] {
  const [first, second, ...rest] = id.split("/");
  if (!first || !second || rest.length > 0) throw new Error(`The import id must have the form ${form}.`);
  return [first, second];
}
