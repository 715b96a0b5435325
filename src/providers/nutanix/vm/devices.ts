// The kinds of device that a VM has, and which block of a configuration means which device.
import { ArgumentError, pair, type Schema } from "../../../sdk/index.ts";
import { at, type Block, blockAt, blocksOf, type Spec, satisfies, textAt, written } from "./blocks.ts";
import { backingOf, inBothSpellings, isPhysical, nicFields } from "./nics.ts";
import { gpuFields, serialPortFields, vmFields } from "./schema.ts";
import { cdRomFields, diskFields } from "./storage-schema.ts";

export interface DeviceKind {
  readonly name: string;
  /** Its list in a VM's body, and its collection below the VM's path. */
  readonly key: string;
  readonly path: string;
  readonly fields: Schema;
  /** What tells it from the others, if the block says. */
  identity(block: Block): string | undefined;
  /** Whether an edit can turn the device into what is wanted. */
  canBecome(wanted: Block, device: Block): boolean;
}

/** Such as "SCSI.0". */
export function addressOf(drive: Block): string | undefined {
  const [bus, index] = [textAt(drive, "disk_address.bus_type"), at(drive, "disk_address.index")];
  return bus && typeof index === "number" ? `${bus}.${index}` : undefined;
}

function agree(wanted: Block | undefined, device: Block | undefined, path: string): boolean {
  const [asked, held] = [at(wanted, path), at(device, path)];
  return asked === undefined || held === undefined || held === "" || asked === held;
}

const keepsAddress = (wanted: Block, drive: Block): boolean =>
  agree(wanted, drive, "disk_address.bus_type") && agree(wanted, drive, "disk_address.index");

const OWN_DISK = "backing_info.vm_disk";
export const VOLUME_GROUP: string = "backing_info.adfs_volume_group_reference";

export const disks: DeviceKind = {
  name: "disks",
  key: "disks",
  path: "disks",
  fields: diskFields,
  identity: addressOf,
  canBecome: (wanted, disk) =>
    keepsAddress(wanted, disk) &&
    agree(wanted, disk, `${VOLUME_GROUP}.volume_group_ext_id`) &&
    !(blockAt(wanted, OWN_DISK) && blockAt(disk, VOLUME_GROUP)) &&
    !(blockAt(wanted, VOLUME_GROUP) && blockAt(disk, OWN_DISK)),
};

export const cdRoms: DeviceKind = {
  name: "cd_roms",
  key: "cdRoms",
  path: "cd-roms",
  fields: cdRomFields,
  identity: addressOf,
  canBecome: keepsAddress,
};

export const nics: DeviceKind = {
  name: "nics",
  key: "nics",
  path: "nics",
  fields: nicFields,
  identity: (nic) => textAt(backingOf(nic), "mac_address")?.toLowerCase(),
  canBecome: (wanted, nic) => isPhysical(wanted) === isPhysical(nic),
};

const gpus: DeviceKind = {
  name: "gpus",
  key: "gpus",
  path: "gpus",
  fields: gpuFields,
  identity: () => undefined,
  canBecome: () => false,
};

export const serialPorts: DeviceKind = {
  name: "serial_ports",
  key: "serialPorts",
  path: "serial-ports",
  fields: serialPortFields,
  identity: ({ index }) => (typeof index === "number" ? `port ${index}` : undefined),
  canBecome: (wanted, port) => agree(wanted, port, "index"),
};

export const DEVICE_KINDS: readonly DeviceKind[] = [disks, cdRoms, nics, gpus, serialPorts];

export function specOf(name: string): Spec {
  const field = vmFields[name];
  if (!field) throw new TypeError(`a VM has no field ${name}`);
  return field.spec;
}

/** What the configuration asks of one of the VM's fields. */
export function asked(config: Block, name: string): unknown {
  const value = written(specOf(name), config[name]);
  return name === nics.name && Array.isArray(value) ? value.map(inBothSpellings) : value;
}

export function isAsWanted(kind: DeviceKind, wanted: Block, device: Block): boolean {
  return satisfies(specOf(kind.name), [wanted], [device]);
}

export function isCustomizationDrive(drive: Block): boolean {
  return drive.iso_type === "GUEST_CUSTOMIZATION";
}

type Rule = (block: Block, device: Block) => boolean;

/** Gives each block a device of its own, trying each rule in turn on those that are left. */
export function pairBy(blocks: Block[], devices: Block[], rules: Rule[]): (Block | undefined)[] {
  let partners: (Block | undefined)[] = blocks.map(() => undefined);
  for (const rule of rules) {
    const taken = partners;
    const fits = (index: number, device: Block): boolean =>
      !taken[index] && !taken.includes(device) && rule(blocks[index] ?? {}, device);
    partners = pair([...blocks.keys()], devices, fits).map((found, index) => taken[index] ?? devices[found ?? -1]);
  }
  return partners;
}

export function hasSameId(block: Block, device: Block): boolean {
  return Boolean(block.ext_id) && block.ext_id === device.ext_id;
}

/**
 * The existing device that each block means: by id, else by identity, else by content. A block that is still left is
 * an edit of the device left at its position.
 */
export function match(kind: DeviceKind, wanted: Block[], existing: Block[]): (Block | undefined)[] {
  const isVague = (block: Block): boolean => !block.ext_id && !kind.identity(block);
  const partners = pairBy(wanted, existing, [
    hasSameId,
    (block, device) =>
      !block.ext_id &&
      !isVague(block) &&
      kind.identity(block) === kind.identity(device) &&
      kind.canBecome(block, device),
    (block, device) => isVague(block) && !isCustomizationDrive(device) && isAsWanted(kind, block, device),
    (block, device) => isVague(block) && isAsWanted(kind, block, device),
    (block, device) =>
      isVague(block) &&
      !isCustomizationDrive(device) &&
      existing[wanted.indexOf(block)] === device &&
      kind.canBecome(block, device),
  ]);

  const left = existing.filter((device) => !partners.includes(device));
  for (const [index, block] of wanted.entries()) {
    const partner = partners[index];
    if (typeof block.ext_id === "string" && !partner) {
      throw new ArgumentError([kind.name, index, "ext_id"], "The VM has no device with this id. Leave ext_id out.");
    }
    if (kind !== disks || !isVague(block)) continue;
    const isExact = partner !== undefined && isAsWanted(kind, block, partner);
    // Once blocks come or go, a position says nothing.
    const isGuess = partner ? !isExact && wanted.length !== existing.length : false;
    if (isGuess || left.some((disk) => !isExact || isAsWanted(kind, block, disk))) {
      throw new ArgumentError(
        [kind.name, index],
        "This block does not say which disk it is, and a guess could delete the wrong one. Give each disk a disk_address with " +
          `bus_type and index. The VM has ${existing.map(describeDisk).join(", ")}.`,
      );
    }
  }
  return partners;
}

export function describeDisk(disk: Block): string {
  const size = at(disk, `${OWN_DISK}.disk_size_bytes`);
  return `${addressOf(disk) ?? disk.ext_id}${size ? ` (${size} bytes)` : ""}`;
}

/** What a finished plan does to the devices of one kind. */
export interface DeviceChanges {
  readonly removed: Block[];
  readonly added: Block[];
  readonly edited: { wanted: Block; device: Block }[];
}

export function deviceChanges(kind: DeviceKind, config: Block, prior: Block, planned: Block): DeviceChanges {
  const [existing, kept] = [blocksOf(prior[kind.name]), blocksOf(planned[kind.name])];
  const wanted = blocksOf(asked(config, kind.name));
  const pairs = match(kind, wanted, existing).map((device, index) => ({ wanted: wanted[index] ?? {}, device }));
  return {
    removed: existing.filter((device) => device.ext_id && !kept.some((block) => hasSameId(block, device))),
    added: pairs.filter(({ device }) => !device).map((each) => each.wanted),
    edited: pairs.flatMap(({ wanted, device }) =>
      device && !isAsWanted(kind, wanted, device) ? [{ wanted, device }] : [],
    ),
  };
}

/** Gives each drive that lacks a whole address the first free one, so that it can be recognised once it exists. */
export function assignAddresses(drives: Block[], defaultBus: string, others: Block[]): void {
  const taken = new Set([...drives, ...others].map(addressOf));
  for (const drive of drives.filter((each) => !addressOf(each))) {
    const bus_type = textAt(drive, "disk_address.bus_type") ?? defaultBus;
    let index = 0;
    while (taken.has(`${bus_type}.${index}`)) index++;
    drive.disk_address = [{ bus_type, index: at(drive, "disk_address.index") ?? index }];
    taken.add(addressOf(drive));
  }
}
