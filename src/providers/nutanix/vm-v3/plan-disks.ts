// Decides which disk each block means. A wrong guess deletes data, so where there is doubt the plan is refused.
import { ArgumentError, type Planning, UNKNOWN } from "../../../sdk/index.ts";
import { type Match, matchInTiers, unmatched } from "./devices.ts";
import { type Disk, type DiskDraft, type Facts, FIRST_EDITED_TIER, factsOf, MIB, TIERS } from "./disks.ts";
import { isStated, known, type Maybe, only, referenceOr, statedOr } from "./drafts.ts";
import type { VmSchema } from "./schema.ts";

export const TO_REBUILD: string = "To rebuild the VM instead, taint it.";

export function validateDisks(blocks: Maybe<readonly Maybe<DiskDraft>[]>): void {
  const holders = new Map<string, number>();
  for (const [position, block] of (known(blocks) ?? []).entries()) {
    if (!block || block === UNKNOWN) continue;
    const { uuid, address, bytes, mib } = factsOf(block);
    for (const key of [address, uuid]) {
      if (!key) continue;
      if (holders.has(key)) throw refusal(position, `and disk_list[${holders.get(key)}] are both ${key}.`);
      holders.set(key, position);
    }
    if (typeof bytes === "number" && typeof mib === "number" && Math.ceil(bytes / MIB) !== mib) {
      throw refusal(position, "has a disk_size_bytes and a disk_size_mib that disagree. Set one of them.");
    }
  }
}

export function planDisks({ config, prior, planned, warn, replace, isReplaced }: Planning<VmSchema>): void {
  if (!prior || !isStated(config.disk_list) || isReplaced()) return;
  const blocks = known(config.disk_list)?.filter(isIdentifiable);
  if (!blocks || blocks.length !== known(config.disk_list)?.length) {
    planned.disk_list = UNKNOWN;
    warn(
      "Disks may be deleted",
      "Which disks disk_list names is not known until the apply. Any that it no longer names is deleted with its data.",
      "disk_list",
    );
    return;
  }

  const [wanted, disks] = [blocks.map(factsOf), prior.disk_list.map(factsOf)];
  const matches = matchInTiers(wanted, disks, TIERS);
  planned.disk_list = blocks.map((block, position) => planDisk(block, prior.disk_list[matches[position]?.index ?? -1]));

  const pairs = wanted.flatMap((block, position) => {
    const disk = disks[matches[position]?.index ?? -1];
    return disk?.type === "DISK" ? [{ block, disk, position }] : [];
  });
  refuseDoubt(wanted, disks, matches);
  const reimaged = pairs.find(({ block, disk }) => block.source && block.source !== disk.source);
  if (reimaged) {
    replace("disk_list");
    warn(
      "Another image replaces the VM",
      `${describe(reimaged.disk)} was not made from the image that its block names. The VM is deleted with all its disks.`,
      ["disk_list", reimaged.position],
    );
    return;
  }
  for (const { block, disk, position } of pairs) refuseImpossible(block, disk, position);
  for (const disk of unmatched(disks, matches).filter(({ type }) => type === "DISK")) {
    warn("A disk will be deleted", `${describe(disk)} has no disk_list block. Its data will be lost.`, "disk_list");
  }
}

function isIdentifiable(block: DiskDraft | typeof UNKNOWN): block is DiskDraft {
  if (block === UNKNOWN || block.device_properties === UNKNOWN) return false;
  const [properties] = block.device_properties;
  if (properties === UNKNOWN) return false;
  const address = properties?.disk_address;
  return ![block.uuid, properties?.device_type, address, ...Object.values(known(address) ?? {})].includes(UNKNOWN);
}

function refuseDoubt(blocks: readonly Facts[], disks: readonly Facts[], matches: readonly (Match | undefined)[]): void {
  const guessed = blocks.flatMap((block, position) => {
    const match = matches[position];
    return match && !block.uuid && !block.address ? [{ block, position, ...match }] : [];
  });
  const leftOver = unmatched(disks, matches).filter(({ type }) => type === "DISK");
  for (const { block, position, index, tier } of guessed) {
    const rival = leftOver.find((disk) => TIERS[tier]?.(block, disk));
    // From 10 and 20 GiB to 20 and 30: were both grown, or was one removed and one added?
    const crossed = guessed.find((other) => other.position < position !== other.index < index);
    const other = rival ?? (tier >= FIRST_EDITED_TIER ? disks[crossed?.index ?? -1] : undefined);
    if (other) {
      throw refusal(
        position,
        `could mean the disk at ${disks[index]?.address} or the one at ${other.address}. ` +
          "Give each block the device_properties.disk_address that its disk has in state.",
      );
    }
  }
}

function refuseImpossible(block: Facts, disk: Facts, position: number): void {
  const [wanted, size] = [Number(known(bytesOf(block))), Number(known(bytesOf(disk)))];
  if (Math.ceil(wanted / MIB) < Math.ceil(size / MIB)) {
    throw refusal(position, `is smaller than its disk. ${describe(disk)} cannot shrink. ${TO_REBUILD}`);
  }
  if (block.container && disk.container && block.container !== disk.container) {
    throw refusal(
      position,
      `names another storage container than its disk's, ${disk.container}. Migrate the disk in Prism first. ${TO_REBUILD}`,
    );
  }
}

function bytesOf({ bytes, mib }: Facts): Facts["bytes"] {
  return bytes ?? (typeof mib === "number" ? mib * MIB : mib);
}

/** `disk` is `undefined` for a new one. */
function planDisk(block: DiskDraft, disk: Disk | undefined): DiskDraft {
  const [wanted, has] = [factsOf(block), disk && factsOf(disk)];
  const data_source_reference = referenceOr(block.data_source_reference, disk?.data_source_reference);
  const isResized =
    wanted.mib !== undefined && (wanted.mib !== has?.mib || !!(wanted.bytes && wanted.bytes !== has?.bytes));
  // A drive is as large as the image in it.
  const sized = isResized || data_source_reference !== disk?.data_source_reference ? undefined : disk;
  return {
    uuid: statedOr(block.uuid, disk?.uuid),
    disk_size_mib: statedOr(block.disk_size_mib, sized?.disk_size_mib),
    disk_size_bytes: statedOr(block.disk_size_bytes, sized?.disk_size_bytes),
    data_source_reference,
    volume_group_reference: referenceOr(block.volume_group_reference, disk?.volume_group_reference),
    device_properties: planProperties(block, disk),
    storage_config: planStorage(block, disk),
  };
}

function planProperties(block: DiskDraft, disk: Disk | undefined): DiskDraft["device_properties"] {
  const properties = only(block.device_properties);
  const { address } = factsOf(block);
  if (disk && (!address || address === factsOf(disk).address)) return disk.device_properties;
  if (!properties) return UNKNOWN;
  return [{ device_type: properties.device_type || "DISK", disk_address: address ? properties.disk_address : UNKNOWN }];
}

function planStorage(block: DiskDraft, disk: Disk | undefined): DiskDraft["storage_config"] {
  const storage = only(block.storage_config);
  if (!storage) return statedOr(block.storage_config, disk?.storage_config);
  const [had] = disk?.storage_config ?? [];
  const container = only(storage.storage_container_reference);
  const asked: typeof container = container && {
    kind: container.kind || "storage_container",
    uuid: statedOr(container.uuid, undefined),
    url: statedOr(container.url, undefined),
    name: statedOr(null, undefined),
  };
  const isKept = had && (isStated(had.storage_container_reference) || !asked) && container?.uuid !== UNKNOWN;
  return [
    {
      flash_mode: storage.flash_mode || (had?.flash_mode === "ENABLED" ? "DISABLED" : (had?.flash_mode ?? null)),
      storage_container_reference: isKept ? had.storage_container_reference : asked ? [asked] : UNKNOWN,
    },
  ];
}

function describe({ address, mib }: Facts): string {
  return `The disk at ${address} (${known(mib)} MiB)`;
}

function refusal(position: number, problem: string): ArgumentError {
  return new ArgumentError(["disk_list", position], `disk_list[${position}] ${problem}`);
}
