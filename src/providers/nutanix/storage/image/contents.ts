// An image's contents never change, so the arguments that say what they are either replace it or are only recorded.
import { ArgumentError, type Name, type Planning, type Schema, UNKNOWN } from "../../../../sdk/index.ts";
import type { Checksum } from "./api.ts";

const DIGITS = { sha1: 40, sha256: 64 };

export function assertDigest({ algorithm, digest }: Checksum): void {
  if (digest.length === DIGITS[algorithm] && /^[\da-f]+$/i.test(digest)) return;
  throw new ArgumentError("checksum", `A ${algorithm} checksum must be ${DIGITS[algorithm]} hexadecimal digits.`);
}

/** What one set of values says of the contents. A part that is not known yet is `UNKNOWN`. */
export interface Contents<Argument extends string> {
  /** For each argument that can name a source: the URL, path or id that it names. */
  readonly sources: Readonly<Partial<Record<Argument, unknown>>>;
  readonly checksum: { readonly algorithm: unknown; readonly digest: unknown } | undefined;
}

/** Replaces the image when `now` contradicts `was`. What merely adds to it, as after an import, is recorded. */
export function planContents<S extends Schema>(
  { changes, replace, warn, isReplaced }: Planning<S>,
  was: Contents<Name<S>>,
  now: Contents<Name<S>>,
): void {
  const recorded: Name<S>[] = [];
  const hadSource = Object.values(was.sources).some(Boolean);
  for (const name of Object.keys(now.sources) as Name<S>[]) {
    if (!changes(name) || !now.sources[name] || now.sources[name] === was.sources[name]) continue;
    if (hadSource) replace(name);
    else recorded.push(name);
  }

  const checksum = "checksum" as Name<S>;
  if (changes(checksum) && now.checksum) {
    const isComparable = was.checksum && [UNKNOWN, was.checksum.algorithm].includes(now.checksum.algorithm);
    if (isComparable) replace(checksum);
    else recorded.push(checksum);
  }

  if (recorded.length === 0 || isReplaced()) return;
  const detail = `Prism has nothing to compare ${recorded.join(" and ")} with. To load the image anew, plan with -replace.`;
  warn("Recorded without changing the image", detail, recorded[0]);
}
