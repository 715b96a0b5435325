import type { Reading, Schema } from "../../../sdk/index.ts";
import { affinityBlock, readPin, reportGone, whyOff } from "../affinity/pin.ts";
import type { Prism } from "../client/index.ts";
import { v4 } from "../wire.ts";
import { type Vm, vms } from "./api.ts";
import { at, type Block, blockAt, blocksOf, textAt, written } from "./blocks.ts";
import {
  addressOf,
  cdRoms,
  DEVICE_KINDS,
  type DeviceKind,
  disks,
  hasSameId,
  isCustomizationDrive,
  pairBy,
  VOLUME_GROUP,
} from "./devices.ts";
import { inBothSpellings } from "./nics.ts";
import { vmFields } from "./schema.ts";
import { dataSource } from "./storage-schema.ts";

export function decodeVm(vm: Vm, fields: Schema = vmFields): Block {
  const values: Block = v4.decode(fields, vm);
  return { ...values, nics: blocksOf(values.nics).map(inBothSpellings) };
}

export async function read(prism: Prism, { state, memory, imported, warn }: Reading<Schema>): Promise<Block | null> {
  const vm = await prism.v4.find(vms, state.id);
  if (!vm) return reportGone({ memory, warn });
  const values = decodeVm(vm);
  for (const kind of DEVICE_KINDS) {
    values[kind.name] = inKnownOrder(kind, blocksOf(state[kind.name]), blocksOf(values[kind.name]), imported);
  }

  const wasPinned = blocksOf(state.host_affinity).length > 0;
  // A pin is in force only through a category, so most VMs need no further request.
  const mayBePinned = wasPinned || blocksOf(values.categories).length > 0;
  const { hostIds = [], category } = mayBePinned ? await readPin(prism, memory, state.id, wasPinned) : {};
  // For the plan, which cannot ask Prism.
  memory.whyOff = vm.powerState === "OFF" ? await whyOff(prism, memory, state.id) : undefined;
  return {
    ...values,
    ext_id: state.id,
    cluster: textAt(values, "cluster.ext_id") ? values.cluster : undefined,
    power_state: values.power_state ?? undefined,
    categories: blocksOf(values.categories).filter(({ ext_id }) => ext_id && ext_id !== category?.extId),
    host_affinity: affinityBlock(hostIds),
  };
}

/** The devices in the order of the state's blocks, followed by those that it lacks. */
function inKnownOrder(kind: DeviceKind, known: Block[], found: Block[], imported: boolean): Block[] {
  // Prism adds the first, and volume groups are attached by their own resource or by a storage driver.
  const isForeign = (device: Block): boolean =>
    isCustomizationDrive(device) || (!imported && Boolean(blockAt(device, VOLUME_GROUP)));
  const partners = pairBy(known, found, [
    hasSameId,
    (block, device) => kind.identity(block) !== undefined && kind.identity(block) === kind.identity(device),
    (block, device) => !block.ext_id && !kind.identity(block) && !isForeign(device),
  ]);
  const isDrive = kind === disks || kind === cdRoms;
  const pairs = [
    ...partners.flatMap((device, index) => (device ? [{ device, block: known[index] ?? {} }] : [])),
    ...found
      .filter((device) => !partners.includes(device) && !isForeign(device))
      .map((device) => ({ device, block: {} })),
  ];
  return pairs.map(({ device, block }) => (isDrive ? withHistory(device, block) : device));
}

/** Keeps what a reply may lack, and whose loss would delete a disk or replace the VM. */
function withHistory(drive: Block, known: Block): Block {
  const [storage, source] = [blockAt(drive, "backing_info.vm_disk"), at(known, "backing_info.vm_disk.data_source")];
  const hadSource = written(dataSource.spec, source) !== undefined;
  const keepsBacking = blocksOf(known.backing_info).some((backing) => "vm_disk" in backing) && !storage;
  return {
    ...drive,
    ext_id: drive.ext_id ?? known.ext_id,
    disk_address: addressOf(drive) ? drive.disk_address : (known.disk_address ?? []),
    ...(keepsBacking && !blockAt(drive, VOLUME_GROUP) && { backing_info: known.backing_info }),
    ...(storage &&
      hadSource && {
        backing_info: [{ vm_disk: [{ ...storage, data_source: source }], adfs_volume_group_reference: [] }],
      }),
  };
}
