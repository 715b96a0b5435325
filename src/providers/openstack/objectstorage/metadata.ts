import { ArgumentError, type Field, map, string, UNKNOWN } from "../../../sdk/index.ts";
import type { Headers } from "../client/index.ts";
import { entryChanges, managedEntries } from "../managed.ts";
import { fitsHeader } from "./checks.ts";

type Entries = Readonly<Record<string, string>>;
type Owner = "account" | "container" | "object";

/** The keys that sign temporary URLs, in the order in which they are tried. */
export const TEMP_URL_KEYS: readonly string[] = ["temp-url-key", "temp-url-key-2"];

export const metadata: Field<Record<string, string> | null> = map(
  string(),
  "Keys and values. Only the keys named here are managed. A key's case is ignored, and `_` is sent as `-`.",
)
  .optional()
  .comparedAs(asStored);

/** Depending on its web server, Swift reads an underscore as a hyphen or drops the header. */
export function storedKey(key: string): string {
  return key.toLowerCase().replaceAll("_", "-");
}

/** Metadata as Swift keeps it. An empty value is no entry. */
export function asStored(entries: Entries | null): Entries {
  const stored = Object.entries(entries ?? {}).map(([key, value]) => [storedKey(key), value.trim()]);
  return Object.fromEntries(stored.filter(([, value]) => value));
}

/** For `validate`. A field's own check would quote the values, which may be secret. */
export function validateMetadata(config: { readonly metadata: unknown }): void {
  if (config.metadata === UNKNOWN) return;
  const seen = new Set<string>();
  for (const [key, value] of Object.entries(config.metadata ?? {})) {
    const refuse = (why: string) => new ArgumentError("metadata", `The metadata key ${JSON.stringify(key)} ${why}.`);
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(key)) throw refuse("is not a valid name for an HTTP header");
    if (seen.has(storedKey(key))) throw refuse('is given twice: case is ignored, and "_" is sent as "-"');
    if (typeof value === "string" && fitsHeader(value)) throw refuse(`has a value that ${fitsHeader(value)}`);
    seen.add(storedKey(key));
  }
}

/** All the metadata in a reply. */
export function metadataIn(headers: Headers, owner: Owner): Entries {
  const prefix = `x-${owner}-meta-`;
  const own = Object.entries(headers).filter(([name]) => name.startsWith(prefix));
  return asStored(Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value ?? ""])));
}

/**
 * The managed entries, spelt as in state. An import manages all but the keys of temporary URLs, which its plan
 * would print, and the account's quota, which is the operator's.
 */
export function managedMetadata(headers: Headers, owner: Owner, known: Entries | null, imported: boolean): Entries {
  const isWithheld = (key: string) => TEMP_URL_KEYS.includes(key) || (owner === "account" && key === "quota-bytes");
  const spellings = new Map(Object.keys(known ?? {}).map((key) => [storedKey(key), key]));
  const actual = Object.entries(metadataIn(headers, owner))
    .filter(([key]) => !(imported && isWithheld(key)))
    .map(([key, value]) => [spellings.get(key) ?? key, value]);
  return managedEntries(Object.fromEntries(actual), known, imported) ?? {};
}

export function metadataHeaders(entries: Entries | null, owner: Owner): Headers {
  return Object.fromEntries(Object.entries(asStored(entries)).map(([key, value]) => [`x-${owner}-meta-${key}`, value]));
}

/** The headers that take an account's or a container's managed keys from `before` to `after`, less what is `present`. */
export function metadataChanges(
  owner: Owner,
  before: Entries | null,
  after: Entries | null,
  present: Headers,
): Headers {
  const { removed } = entryChanges(asStored(before), asStored(after));
  const { written } = entryChanges(metadataIn(present, owner), asStored(after));
  return {
    ...Object.fromEntries(removed.map((key) => [`x-remove-${owner}-meta-${key}`, "x"])),
    ...metadataHeaders(written, owner),
  };
}
