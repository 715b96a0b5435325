import { isDeepStrictEqual } from "node:util";
import { invalid } from "../api/errors.ts";
import type { Prism } from "../prism.ts";
import { AHV, type CdRom, type Devices, type Disk, showRef, type Vm, type VmDisk } from "./shapes.ts";

type Drive = Disk | CdRom;
type Drives = Pick<Devices, "disks" | "cdRoms">;
type Owner = Drives & Pick<Vm, "clusterId">;

const BUS_SIZES = { SCSI: 256, IDE: 4, SATA: 6, PCI: 7, SPAPR: 256 };

/** Undefined for a volume group, and for an empty CD-ROM. */
export function dataOf({ backingInfo }: Drive): VmDisk | undefined {
  return backingInfo && !("volumeGroupExtId" in backingInfo) ? backingInfo : undefined;
}

/** The drives as they would be stored. One with a known `extId` is that drive; any other is new, and blank. */
export function planDrives(prism: Prism, vm: Owner, wanted: Drives): Drives {
  const taken = new Set<string>();
  for (const { diskAddress } of [...wanted.disks, ...wanted.cdRoms]) {
    const { busType, index } = diskAddress;
    if (index === undefined) continue;
    if (index >= BUS_SIZES[busType]) throw invalid(`The ${busType} bus has no index ${index}.`);
    if (taken.has(`${busType}.${index}`)) throw invalid(`Two disks have the address ${busType}.${index}.`);
    taken.add(`${busType}.${index}`);
  }

  function claimIndex(busType: keyof typeof BUS_SIZES): number {
    for (let index = 0; index < BUS_SIZES[busType]; index++) {
      if (taken.has(`${busType}.${index}`)) continue;
      taken.add(`${busType}.${index}`);
      return index;
    }
    throw invalid(`The ${busType} bus is full.`);
  }

  function place<D extends Drive>(drive: D, old: D | undefined): D {
    const { busType, index = claimIndex(busType) } = drive.diskAddress;
    const diskAddress = { ...drive.diskAddress, index };
    if (old && !isDeepStrictEqual(old.diskAddress, diskAddress)) throw invalid("A disk's address cannot be changed.");
    return { ...drive, extId: drive.extId ?? prism.store.newId(), diskAddress };
  }

  const disks = wanted.disks.map((disk): Disk => {
    const old = vm.disks.find(({ extId }) => extId === disk.extId);
    const [before, data] = [old && dataOf(old), dataOf(disk)];
    if (old && !before !== !data) throw invalid("A disk cannot change to or from a volume group.");
    const placed = place(disk, old);
    if ("volumeGroupExtId" in disk.backingInfo)
      prism.storage.volumeGroups.referenced(disk.backingInfo.volumeGroupExtId);
    if (!data) return placed;
    const stored = before ? changeData(before, data) : newData(prism, vm, data, placed.extId);
    return { ...placed, backingInfo: { ...stored, $objectType: `${AHV}.VmDisk` } };
  });

  const cdRoms = wanted.cdRoms.map((cdRom): CdRom => {
    const old = vm.cdRoms.find(({ extId }) => extId === cdRom.extId);
    const placed = place(cdRom, old);
    const medium = cdRom.backingInfo;
    if (!medium) return { ...placed, isoType: undefined };
    if (old?.backingInfo && isSameSource(old.backingInfo, medium)) return old;
    const backingInfo = newData(prism, vm, medium, prism.store.newId());
    return { ...placed, backingInfo, isoType: cdRom.isoType ?? "OTHER" };
  });

  return { disks, cdRoms };
}

/** Holds the guest customization, at the IDE bus's last free index or, on a Q35 machine, the SATA bus's. */
export function customizationCdRom({ disks, cdRoms }: Drives, machineType: string): CdRom {
  const busType = machineType === "Q35" ? "SATA" : "IDE";
  const onBus = [...disks, ...cdRoms].filter(({ diskAddress }) => diskAddress.busType === busType);
  const indexes = Array.from({ length: BUS_SIZES[busType] }, (_, index) => index);
  const index = indexes.findLast((each) => onBus.every(({ diskAddress }) => diskAddress.index !== each));
  return {
    $objectType: `${AHV}.CdRom`,
    diskAddress: { $objectType: `${AHV}.CdRomAddress`, busType, index },
    backingInfo: { $objectType: `${AHV}.VmDisk`, diskSizeBytes: 374 * 1024 },
    isoType: "GUEST_CUSTOMIZATION",
  };
}

function isSameSource(a: VmDisk, b: VmDisk): boolean {
  return JSON.stringify(a.dataSource) === JSON.stringify(b.dataSource);
}

/** The source is read only when a disk is made, so a new one has no effect. */
function changeData(old: VmDisk, data: VmDisk): VmDisk {
  const { diskSizeBytes = old.diskSizeBytes ?? 0, storageContainer = old.storageContainer, storageConfig } = data;
  if (diskSizeBytes < (old.diskSizeBytes ?? 0)) throw invalid("A disk cannot shrink.");
  if (storageContainer?.extId !== old.storageContainer?.extId) {
    throw invalid("An update cannot move a disk to another storage container.");
  }
  return { ...old, diskSizeBytes, storageConfig };
}

function newData(prism: Prism, vm: Owner, data: VmDisk, diskExtId: string | undefined): VmDisk {
  const { containers } = prism.storage;
  const least = sourceSize(prism, data);
  const { diskSizeBytes = least } = data;
  if (diskSizeBytes === undefined) throw invalid("A disk needs a size or a data source.");
  if (diskSizeBytes < (least ?? 0)) throw invalid(`A disk cannot be smaller than its source, of ${least} bytes.`);
  const container = containers.referenced(
    data.storageContainer?.extId ?? containers.where("clusterId", vm.clusterId)[0]?.id,
  );
  if (container.clusterId !== vm.clusterId) {
    throw invalid(`The storage container ${container.name} is not in the VM's cluster.`);
  }
  const storageContainer = showRef("VmDiskContainer", container.id);
  return { ...data, diskExtId, diskSizeBytes, storageContainer, isMigrationInProgress: false };
}

function sourceSize({ storage, vms }: Prism, { dataSource }: VmDisk): number | undefined {
  const source = dataSource?.reference;
  if (!source) return undefined;
  if ("imageExtId" in source) {
    const image = storage.images.referenced(source.imageExtId);
    if (image.sizeBytes === undefined) throw invalid(`The image ${image.name} has no data.`);
    return image.sizeBytes;
  }
  const owners = source.vmReference ? [vms.referenced(source.vmReference.extId)] : vms.all();
  const found = owners
    .flatMap((vm) => vm.disks)
    .find(({ extId, diskAddress }) =>
      source.diskExtId
        ? extId === source.diskExtId
        : source.vmReference && isDeepStrictEqual(diskAddress, source.diskAddress),
    );
  if (!found) throw invalid("The disk to clone does not exist.");
  return dataOf(found)?.diskSizeBytes;
}
