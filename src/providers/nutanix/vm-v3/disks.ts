// A VM's disks and CD-ROM drives: their fields, what tells them apart, and their form on the wire.
import { type Draft, type Field, map, string, UNKNOWN, type Values } from "../../../sdk/index.ts";
import { overlay } from "../declare.ts";
import { decodeReference, encodeReference, reference } from "../intent.ts";
import { type Body, count, many, one, text, v3 } from "../wire.ts";
import type { DiskAddress, WireDisk } from "./api.ts";
import { changesBetween, editDevices, type Fit } from "./devices.ts";
import { known, type Maybe, only, uuidOf } from "./drafts.ts";

export const MIB: number = 1024 * 1024;
const BUSES = ["SCSI", "IDE", "PCI", "SATA", "SPAPR"];

type Texts = Record<string, string>;

export function diskAddress(description: string): Field<Texts | null> {
  return map(string(), `${description} A map with \`adapter_type\` and \`device_index\`.`)
    .optional()
    .computed()
    .local()
    .check(({ adapter_type, device_index, ...others }) => {
      const isBlank = !adapter_type && !device_index;
      const isWhole = BUSES.includes(adapter_type ?? "") && /^\d{1,4}$/.test(device_index ?? "");
      if ((isBlank || isWhole) && Object.keys(others).length === 0) return undefined;
      return `must have just a device_index from 0 and an adapter_type, one of ${BUSES.join(", ")}`;
    });
}

export function encodeAddress(address: Maybe<Texts>): DiskAddress | undefined {
  const { adapter_type, device_index } = known(address) ?? {};
  return adapter_type ? { adapter_type, device_index: Number(device_index) } : undefined;
}

export function decodeAddress({ adapter_type, device_index = 0 }: DiskAddress = {}): Texts {
  return adapter_type ? { adapter_type, device_index: String(device_index) } : {};
}

export const notNegative = (value: number): string | undefined => (value >= 0 ? undefined : "cannot be negative");

const fields = {
  uuid: text("The disk's id."),
  disk_size_bytes: count("The size in bytes. It can only grow.").check(notNegative),
  disk_size_mib: count("The size in MiB. It can only grow.").check(notNegative),
  device_properties: one("What the device is, and where it is attached.", {
    device_type: string("The kind of device.").default("DISK").oneOf("DISK", "CDROM", "VOLUME_GROUP"),
    disk_address: diskAddress("Its bus and index, which tell it from the VM's other disks."),
  }),
  data_source_reference: reference(
    "The image that it starts from. Another one replaces the VM, unless in a CD-ROM drive.",
  ),
  volume_group_reference: reference("The volume group to attach."),
  storage_config: one("Where its data is kept.", {
    flash_mode: string("Whether it is held on flash storage.").optional().oneOf("ENABLED", "DISABLED"),
    storage_container_reference: many("Its storage container, which cannot be changed.", {
      kind: string("The kind of object.").default("storage_container"),
      uuid: text("The container's id."),
      url: text("The container's URL."),
      name: string("The container's name.").computed(),
    }).atMost(1),
  }),
};

export type Disk = Values<typeof fields>;
export type DiskDraft = Draft<Disk>;

export const disk_list: Field<Disk[]> = many(
  "A disk or CD-ROM drive. Without any such block, the VM's disks are left alone.",
  fields,
)
  .identifiedBy("uuid")
  .local();

/** What a block or a disk says of itself. What it does not say is `undefined`. */
export interface Facts {
  readonly uuid?: string;
  /** "SCSI.1" */
  readonly address?: string;
  readonly type?: string;
  readonly source?: string | typeof UNKNOWN;
  readonly group?: string | typeof UNKNOWN;
  readonly container?: string;
  readonly bytes?: number | typeof UNKNOWN;
  readonly mib?: number | typeof UNKNOWN;
}

export function factsOf(disk: DiskDraft): Facts {
  const properties = only(disk.device_properties);
  const { adapter_type, device_index } = known(properties?.disk_address) ?? {};
  const hasAddress = known(adapter_type) && known(device_index);
  const group = uuidOf(disk.volume_group_reference);
  const source = uuidOf(disk.data_source_reference);
  const bytes = disk.disk_size_bytes || undefined;
  // A block that names only an image may be a drive: that depends on the image.
  const isOpen = !properties && source && !bytes && !disk.disk_size_mib;
  return {
    uuid: known(disk.uuid) || undefined,
    address: hasAddress ? `${String(adapter_type)}.${Number(device_index)}` : undefined,
    type: group ? "VOLUME_GROUP" : isOpen ? undefined : known(properties?.device_type || "DISK"),
    source,
    group,
    container: known(only(only(disk.storage_config)?.storage_container_reference)?.uuid) || undefined,
    bytes,
    mib: disk.disk_size_mib || (bytes === UNKNOWN ? UNKNOWN : bytes && Math.ceil(bytes / MIB)),
  };
}

const agree = (block: Facts, disk: Facts, ...names: (keyof Facts)[]): boolean =>
  names.every((name) => block[name] === undefined || block[name] === disk[name]);

const byContent =
  (fits: Fit<Facts>): Fit<Facts> =>
  (block, disk) =>
    !block.uuid && !block.address && agree(block, disk, "type", "group") && fits(block, disk);

const hasSameSource: Fit<Facts> = (block, disk) => block.source === disk.source && block.group === disk.group;

/** How a block finds its disk, from the surest way to the least sure. */
export const TIERS: readonly Fit<Facts>[] = [
  (block, disk) => !!block.uuid && block.uuid === disk.uuid,
  (block, disk) =>
    !!block.address &&
    block.address === disk.address &&
    (!disk.uuid || !block.uuid) &&
    agree(block, disk, "type", "group"),
  byContent((block, disk) => hasSameSource(block, disk) && agree(block, disk, "mib", "container")),
  // The block was edited: its size, then its image.
  byContent((block, disk) => hasSameSource(block, disk) && agree(block, disk, "container")),
  byContent(hasSameSource),
  byContent((block, disk) => !!block.source && !!disk.source),
  // The block does not name the image, as for an imported or cloned VM.
  byContent((block, disk) => !disk.group && agree(block, disk, "source", "mib", "container")),
];

/** The tiers from here on mean that the block no longer describes its disk. */
export const FIRST_EDITED_TIER: number = 3;

export function isSameDisk(a: DiskDraft, b: DiskDraft): boolean {
  return TIERS.slice(0, 2).some((fits) => fits(factsOf(a), factsOf(b)));
}

export function decodeDisk(found: WireDisk): Disk {
  const { device_type = "DISK", disk_address } = found.device_properties ?? {};
  const { disk_size_bytes, disk_size_mib = Math.ceil((disk_size_bytes ?? 0) / MIB) } = found;
  return {
    ...(v3.decode(fields, found) as Disk),
    disk_size_mib,
    disk_size_bytes: disk_size_bytes ?? disk_size_mib * MIB,
    device_properties: [{ device_type, disk_address: decodeAddress(disk_address) }],
    data_source_reference: decodeReference(found.data_source_reference),
    volume_group_reference: decodeReference(found.volume_group_reference),
  };
}

export function encodeDisk(disk: Disk): Body {
  const [properties] = disk.device_properties;
  return overlay(v3.encode(fields, disk), {
    device_properties: properties && { disk_address: encodeAddress(properties.disk_address) },
    data_source_reference: encodeReference(disk.data_source_reference, "image"),
    volume_group_reference: encodeReference(disk.volume_group_reference, "volume_group"),
  });
}

/** The VM's new `disk_list`. Only a disk that was in state can be removed: the plan has shown no other. */
export function editDisks(found: readonly WireDisk[], prior: readonly Disk[], planned: readonly Disk[]): object[] {
  return editDevices(found, changesBetween<Disk>(prior, planned, isSameDisk), {
    isOf: (disk, wire) => isSameDisk(disk, decodeDisk(wire)),
    encode: encodeDisk,
  });
}
