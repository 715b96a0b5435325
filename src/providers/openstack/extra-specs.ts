import type { Cloud, Service } from "./client/index.ts";
import { unlessGone } from "./errors.ts";
import { entryChanges } from "./managed.ts";

type Specs = Readonly<Record<string, string>> | null;

/** Sends the difference to a flavor's or a volume type's specs at `path`. Old keys go first, as they may exclude new ones. */
export async function updateExtraSpecs(
  cloud: Cloud,
  service: Service,
  path: readonly string[],
  before: Specs,
  after: Specs,
): Promise<void> {
  const { written, removed } = entryChanges(before, after);
  for (const key of removed) await cloud.call(service, { method: "DELETE", path: [...path, key] }).catch(unlessGone);
  if (Object.keys(written).length === 0) return;
  await cloud.call(service, { method: "POST", path, body: { extra_specs: written }, repeatable: true });
}
