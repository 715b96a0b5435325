import { type Field, map, string } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { secrets, trimmed } from "./api.ts";

type Entries = Readonly<Record<string, string>>;

function inLowerCase(entries: Entries | null): Record<string, string> {
  return Object.fromEntries(Object.entries(entries ?? {}).map(([key, value]) => [key.toLowerCase(), value]));
}

export const metadata: Field<Record<string, string> | null> = map(
  string().comparedAs(trimmed),
  "Entries that are no secret. Barbican puts the keys in lower case. Other keys are left alone.",
)
  .optional()
  .local()
  .comparedAs(inLowerCase)
  .check((entries) =>
    Object.keys(entries).every((key) => /^[\w-]+$/.test(key))
      ? undefined
      : "must have only letters, digits, hyphens and underscores in its keys",
  );

export async function readMetadata(cloud: Cloud, id: string): Promise<Entries> {
  const path = [...secrets.path, id, "metadata"];
  return (await cloud.call<{ metadata?: Entries }>(secrets.service, { method: "GET", path })).metadata ?? {};
}

/** The present values of the known keys, in their known spelling. */
export function knownEntries(actual: Entries, known: Entries | null): Entries {
  const values = new Map(Object.entries(actual));
  const entries = Object.keys(known ?? {}).map((key) => [key, values.get(key.toLowerCase())]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Barbican replaces all entries at once, so those of others are sent again. */
export async function writeMetadata(
  cloud: Cloud,
  id: string,
  { actual, before, after }: Record<"actual" | "before" | "after", Entries | null>,
): Promise<void> {
  const managed = inLowerCase(before);
  const others = Object.entries(actual ?? {}).filter(([key]) => !Object.hasOwn(managed, key));
  const body = { metadata: { ...Object.fromEntries(others), ...inLowerCase(after) } };
  await cloud.call(secrets.service, { method: "PUT", path: [...secrets.path, id, "metadata"], body });
}
