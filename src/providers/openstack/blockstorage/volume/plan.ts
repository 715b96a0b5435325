import { ArgumentError, type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import type { VolumeSchema } from "./schema.ts";

/** Keys that Cinder puts among the user's. */
export const CINDER_KEYS: readonly string[] = ["readonly", "attached_mode", "src_backup_id"];

export function planVolume(planning: Planning<VolumeSchema>): void {
  keepCinderKeys(planning);
  keepMovedVolume(planning);
  refuseShrinking(planning);
}

function keepCinderKeys({ prior, planned }: Planning<VolumeSchema>): void {
  const kept = Object.entries(prior?.metadata ?? {}).filter(([key]) => CINDER_KEYS.includes(key));
  if (kept.length === 0 || planned.metadata === UNKNOWN) return;
  planned.metadata = { ...Object.fromEntries(kept), ...planned.metadata };
}

/** An operator may migrate a volume, and Cinder may fall back to another zone. Neither is a reason to lose the data. */
function keepMovedVolume({ prior, planned, memory, changes, warn }: Planning<VolumeSchema>): void {
  const formerZones = (memory.formerZones ?? []) as unknown[];
  if (!prior || !changes("availability_zone") || !formerZones.includes(planned.availability_zone)) return;
  planned.availability_zone = prior.availability_zone;
  warn(
    "The volume is not in the configured zone",
    `The cloud has put it in ${prior.availability_zone}. Name that zone, or, to lose its data, plan with -replace.`,
    "availability_zone",
  );
}

function refuseShrinking({ prior, planned, isReplaced }: Planning<VolumeSchema>): void {
  if (!prior || planned.size === UNKNOWN || planned.size >= prior.size || isReplaced()) return;
  throw new ArgumentError(
    "size",
    `The volume has ${prior.size} GiB and cannot shrink to ${planned.size}. Set size to ${prior.size} or more, ` +
      "or, to replace the volume and lose its data, taint it first.",
  );
}
