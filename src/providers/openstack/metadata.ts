import type { Cloud, Kind } from "./client/index.ts";
import { unlessGone } from "./errors.ts";
import { entryChanges } from "./managed.ts";

/** Sends only the difference, through the metadata API that Nova and Cinder share. */
export async function updateMetadata(
  cloud: Cloud,
  kind: Kind<unknown>,
  id: string,
  before: Readonly<Record<string, string>> | null,
  after: Readonly<Record<string, string>> | null,
): Promise<void> {
  const path = [...kind.path, id, "metadata"];
  const { written, removed } = entryChanges(before, after);
  for (const key of removed) {
    await cloud.call(kind.service, { method: "DELETE", path: [...path, key] }).catch(unlessGone);
  }
  if (Object.keys(written).length > 0) {
    await cloud.call(kind.service, { method: "POST", path, body: { metadata: written }, repeatable: true });
  }
}

/** A map of strings from an object whose values may be of any type. */
export function asStrings(object: Readonly<Record<string, unknown>>): Record<string, string> {
  const entries = Object.entries(object).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}
