// What the code step replaced. It is committed with the change, so that `--undo` finds it in any clone.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

export const RECORD_FILE: string = "freehold-migration.json";

/** An entry of `required_providers`. */
export interface EntryRecord {
  file: string;
  name: string;
  /** Its value before, as written. An entry that the code step added has none. */
  was?: string | undefined;
  now: string;
  source?: string | undefined;
  version?: string | undefined;
}

/** The `version` of a `provider` block. */
export interface PinRecord {
  file: string;
  name: string;
  alias: string;
  version: string;
}

export interface ProviderRecord {
  entries: EntryRecord[];
  pins: PinRecord[];
  /** By address, the incumbent's entries of the lock file. */
  locks: Record<string, string>;
  /** By address, the version at which the project's mirror serves ours. */
  mirrored: Record<string, string>;
}

const text = z.string();
// These two become the path of a folder that is deleted.
const address = text.regex(/^\w[\w.-]*(\/\w[\w-]*){2}$/);
const version = text.regex(/^\d[\w.-]*$/);

const schema = z.object({
  format: z.literal(1),
  providers: z.record(
    text,
    z.object({
      entries: z.array(
        z.object({
          file: text,
          name: text,
          was: text.optional(),
          now: text,
          source: text.optional(),
          version: text.optional(),
        }),
      ),
      pins: z.array(z.object({ file: text, name: text, alias: text, version: text })),
      locks: z.record(address, text),
      mirrored: z.record(address, version),
    }),
  ),
});

export function emptyRecord(): ProviderRecord {
  return { entries: [], pins: [], locks: {}, mirrored: {} };
}

export function readRecords(dir: string): Record<string, ProviderRecord> {
  const file = join(dir, RECORD_FILE);
  if (!existsSync(file)) return {};
  try {
    return schema.parse(JSON.parse(readFileSync(file, "utf8"))).providers;
  } catch (cause) {
    throw new Error(`${file} is damaged, or is from a later Freehold. Take it from version control again.`, { cause });
  }
}

/** The file's text, or nothing if there is nothing to remember. */
export function recordText(records: Record<string, ProviderRecord>): string | undefined {
  const kept = Object.entries(records).filter(([, record]) => JSON.stringify(record) !== JSON.stringify(emptyRecord()));
  if (kept.length === 0) return undefined;
  const about = 'Written by "freehold migrate" for its --undo. Keep it in version control.';
  return `${JSON.stringify({ about, format: 1, providers: Object.fromEntries(kept) }, null, 2)}\n`;
}
