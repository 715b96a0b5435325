// A group's `disks` blocks. They cover only the disks that they name, so other resources can add theirs.
import { ArgumentError, type Draft, type Memory, type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import type { Prism } from "../../client/index.ts";
import { dig } from "../drafts.ts";
import { type Disk, disksOf } from "./api.ts";
import { createDisk, decodeDisk, madeDisks, refuseLoss, sourceOf, updateDisk, validateDisk } from "./disks.ts";
import { isFlash } from "./features.ts";
import type { DiskValues, diskBlocks } from "./schema.ts";

export function validateBlocks(blocks: unknown): void {
  if (!Array.isArray(blocks)) return;
  for (const block of blocks) validateDisk(block, "disks");
  const indexes = blocks.map((block) => dig(block, "index")).filter((index) => typeof index === "number");
  const repeated = indexes.find((index, position) => indexes.indexOf(index) !== position);
  if (repeated !== undefined) throw new ArgumentError("disks", `Two disks have the index ${repeated}.`);
}

/** Pairs blocks with disks here, since the SDK takes an index of 0 for none. */
export function planBlocks(
  planning: Pick<Planning<typeof diskBlocks>, "config" | "prior" | "planned" | "memory" | "warn">,
): void {
  const { config, prior, planned, memory, warn } = planning;
  const before = prior?.disks ?? [];
  if (config.disks === UNKNOWN || config.disks.length === 0) return;
  const blocks = config.disks as Draft<DiskValues>[];
  const partners = partnersOf(blocks, before);

  planned.disks = blocks.map((block, position) => {
    const disk = partners[position];
    if (disk) refuseLoss(disk, block, memory, "disks");
    const flash = isFlash(block.disk_storage_features);
    const keepsFlash = flash === undefined || flash === isFlash(disk?.disk_storage_features);
    const keepsSource = disk && sourceOf(block) === sourceOf(disk);
    return {
      ext_id: disk ? disk.ext_id : UNKNOWN,
      index: block.index ?? (disk ? disk.index : UNKNOWN),
      disk_size_bytes: block.disk_size_bytes,
      description: block.description || (disk ? disk.description : UNKNOWN),
      disk_data_source_reference: (keepsSource ? disk : block).disk_data_source_reference,
      disk_storage_features: keepsFlash ? (disk?.disk_storage_features ?? UNKNOWN) : block.disk_storage_features,
    };
  });

  for (const { ext_id, index } of before.filter((disk) => !partners.includes(disk))) {
    const disk = `The disk at index ${index} (${ext_id}) has no block any more`;
    if (madeDisks(memory).includes(ext_id ?? ""))
      warn("A disk will be deleted", `${disk}. Its data will be lost.`, "disks");
    else warn("A disk stays in its group", `${disk}. This resource did not make it, so it is not deleted.`, "disks");
  }
}

/** A block without an index stands for the disk at its position, which holds only while no block comes, goes or moves. */
function partnersOf(blocks: readonly Draft<DiskValues>[], before: readonly DiskValues[]): (DiskValues | undefined)[] {
  if (before.length === 0) return [];
  if (blocks.some(({ index }) => index === UNKNOWN)) {
    throw new ArgumentError("disks", "The index of each disk must be known when the group's change is planned.");
  }
  const partners = blocks.map(({ index }, position) =>
    index === null ? before[position] : before.find((disk) => disk.index === index),
  );
  const isInPlace = blocks.length === before.length && partners.every((disk, position) => disk === before[position]);
  if (isInPlace || blocks.every(({ index }) => index !== null)) return partners;
  const indexes = before.map(({ index }) => index).join(", ");
  throw new ArgumentError("disks", `To add or remove a disk, give every block its index. The disks are at ${indexes}.`);
}

/** Leaves out a block whose disk is gone. After an import, every disk gets a block. */
export async function readBlocks(
  prism: Prism,
  groupId: string,
  blocks: readonly DiskValues[],
  imported: boolean,
): Promise<DiskValues[]> {
  if (blocks.length === 0 && !imported) return [];
  const disks = (await disksFor(prism, groupId, blocks)).toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
  if (imported) return disks.map((disk) => decodeDisk(disk));
  if (disks.some(({ extId }) => !extId))
    throw new Error(`Prism lists a disk of volume group ${groupId} without its id.`);

  // The vendor's provider stored no ids, and an index of 0 where none was set.
  const free = new Set(disks.filter(({ extId }) => !blocks.some(({ ext_id }) => ext_id === extId)));
  const claim = ({ index }: DiskValues): Disk | undefined => {
    const isFirst = (disk: Disk): boolean => !blocks.some((other) => other.index && other.index === disk.index);
    const disk = [...free].find((each) => (index ? each.index === index : isFirst(each)));
    if (disk) free.delete(disk);
    return disk;
  };
  return blocks.flatMap((block) => {
    const disk = block.ext_id ? disks.find(({ extId }) => extId === block.ext_id) : claim(block);
    return disk ? [decodeDisk(disk, block)] : [];
  });
}

/** A disk that the list lacks is asked for by its id. For blocks without one, all that can be done is to list again. */
async function disksFor(prism: Prism, groupId: string, blocks: readonly DiskValues[]): Promise<Disk[]> {
  const kind = disksOf(groupId);
  const first = await prism.v4.list(kind);
  const isShort = first.length < blocks.length && blocks.some(({ ext_id }) => !ext_id);
  const listed = isShort ? await prism.afresh().v4.list(kind) : first;
  const missing = blocks.flatMap(({ ext_id }) =>
    ext_id && !listed.some(({ extId }) => extId === ext_id) ? ext_id : [],
  );
  const found = await Promise.all(missing.map((id) => prism.v4.find(kind, id)));
  return [...listed, ...found.filter((disk) => disk !== undefined)];
}

interface BlockChange {
  readonly before: readonly DiskValues[];
  readonly wanted: readonly DiskValues[];
  readonly memory: Memory;
  readonly save: (values: { disks: DiskValues[] }) => void;
}

/** Deletes last, so that a failure on the way loses nothing. */
export async function applyBlocks(prism: Prism, groupId: string, change: BlockChange): Promise<void> {
  const { before, memory, save } = change;
  const wanted = change.wanted.map((disk) => ({ ...disk }));
  const dropped = before.filter(({ ext_id }) => !wanted.some((disk) => disk.ext_id === ext_id));
  const record = (leftovers: readonly DiskValues[]): void =>
    save({ disks: [...wanted.filter(({ ext_id }) => ext_id), ...leftovers] });
  record(dropped);

  // Those with an index go first, or Prism might give their place to another.
  for (const disk of wanted.toSorted((a, b) => Number(a.index === null) - Number(b.index === null))) {
    const prior = before.find(({ ext_id }) => ext_id && ext_id === disk.ext_id);
    if (prior) {
      await updateDisk(prism, groupId, prior, disk);
      continue;
    }
    await createDisk(prism, groupId, disk, memory, (id) => {
      disk.ext_id = id;
      record(dropped);
    });
  }
  for (const { ext_id } of dropped) {
    if (ext_id && madeDisks(memory).includes(ext_id)) await prism.v4.remove(disksOf(groupId), ext_id);
  }
  record([]);
}
