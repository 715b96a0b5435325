// A volume disk, whether it is a block of its group or a resource of its own. No edit ever replaces or shrinks one.
import { ArgumentError, type Memory } from "../../../../sdk/index.ts";
import type { Prism } from "../../client/index.ts";
import { overlay } from "../../declare.ts";
import { v4 } from "../../wire.ts";
import { cannotChange, dig } from "../drafts.ts";
import { type Disk, disksOf } from "./api.ts";
import { decodeFeatures, isFlash } from "./features.ts";
import { CONTAINER, type DiskValues, diskFields } from "./schema.ts";

export const sourceOf = (disk: unknown): unknown => dig(disk, "disk_data_source_reference", "ext_id");

/** The disks that this resource itself made, as opposed to those that came by import or from another provider. */
export function madeDisks(memory: Readonly<Memory>): readonly string[] {
  return Array.isArray(memory.disks) ? memory.disks : [];
}

/** `block` is the group's argument that holds the disk, if one does. */
export function validateDisk(config: unknown, block?: string): void {
  if (sourceOf(config)) return;
  throw new ArgumentError(block ?? "disk_data_source_reference", "A disk needs a disk_data_source_reference block.");
}

/** Refuses what only a new, empty disk could honour. Values that are still unknown are looked at again in the apply. */
export function refuseLoss(prior: DiskValues, config: unknown, memory: Readonly<Memory>, block?: string): void {
  const [index, size, source] = [dig(config, "index"), dig(config, "disk_size_bytes"), sourceOf(config)];
  if (typeof index === "number" && index !== (prior.index ?? 0)) {
    throw cannotChange(block ?? "index", `Disk ${prior.ext_id} is at index ${prior.index}, and Prism cannot move it.`);
  }
  if (typeof size === "number" && size < prior.disk_size_bytes) throw cannotShrink(prior.disk_size_bytes, block);

  const [was] = prior.disk_data_source_reference;
  if (!was || typeof source !== "string" || source === was.ext_id) return;
  // Of a disk that we did not make, only the container is known: it may well be a clone.
  const type = dig(config, "disk_data_source_reference", "entity_type");
  const isGuess = was.entity_type === CONTAINER && !madeDisks(memory).includes(prior.ext_id ?? "");
  if (isGuess && type && type !== CONTAINER) return;
  const reason = `Disk ${prior.ext_id} was made from ${was.ext_id}. Another source means another disk, without its data.`;
  throw cannotChange(block ?? "disk_data_source_reference", reason);
}

function cannotShrink(size: number, argument = "disk_size_bytes"): ArgumentError {
  return new ArgumentError(
    argument,
    `The disk has ${size} bytes and cannot shrink. Set disk_size_bytes to that or more.`,
  );
}

export function decodeDisk(found: Disk, state?: DiskValues): DiskValues {
  const { extId = found.storageContainerId, entityType = CONTAINER } = found.diskDataSourceReference ?? {};
  const guess = extId ? [{ ext_id: extId, entity_type: entityType, name: null, uris: null }] : [];
  return {
    ext_id: found.extId ?? state?.ext_id ?? null,
    index: found.index ?? state?.index ?? null,
    disk_size_bytes: found.diskSizeBytes ?? state?.disk_size_bytes ?? 0,
    description: found.description ?? null,
    disk_data_source_reference: state && sourceOf(state) ? state.disk_data_source_reference : guess,
    disk_storage_features: decodeFeatures(found.diskStorageFeatures, state?.disk_storage_features),
  };
}

export async function createDisk(
  prism: Prism,
  groupId: string,
  disk: DiskValues,
  memory: Memory,
  saveId: (id: string) => void,
): Promise<string> {
  return prism.v4.create(disksOf(groupId), v4.encode(diskFields, disk), (id) => {
    memory.disks = [...new Set([...madeDisks(memory), id])];
    saveId(id);
  });
}

export async function updateDisk(prism: Prism, groupId: string, prior: DiskValues, disk: DiskValues): Promise<void> {
  const changed = new Set<keyof DiskValues>();
  if (disk.disk_size_bytes !== prior.disk_size_bytes) changed.add("disk_size_bytes");
  if ((disk.description ?? "") !== (prior.description ?? "")) changed.add("description");
  if (isFlash(disk.disk_storage_features) !== isFlash(prior.disk_storage_features))
    changed.add("disk_storage_features");
  if (changed.size === 0) return;

  // An update may name neither the index nor the source.
  await prism.v4.update(disksOf(groupId), prior.ext_id ?? "", ({ index, diskDataSourceReference, ...found }) => {
    // It may have grown since the plan.
    const size = found.diskSizeBytes ?? 0;
    if (changed.has("disk_size_bytes") && disk.disk_size_bytes < size) throw cannotShrink(size);
    return overlay(found, v4.encode(diskFields, disk, changed));
  });
}
