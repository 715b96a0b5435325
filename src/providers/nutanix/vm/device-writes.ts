// Devices have their own requests, each under the VM's ETag.
import { isRecord } from "../../../http/message.ts";
import { ArgumentError } from "../../../sdk/index.ts";
import type { Prism } from "../client/index.ts";
import { overlay } from "../declare.ts";
import { type Body, v4 } from "../wire.ts";
import { typeName, type Vm, vms } from "./api.ts";
import { at, type Block, blocksOf, textAt } from "./blocks.ts";
import { addressOf, cdRoms, type DeviceKind, disks, nics } from "./devices.ts";
import { nicBody } from "./nics.ts";
import { decodeVm } from "./read.ts";

export function deviceBody(kind: DeviceKind, wanted: Block, version: string): Body {
  return kind === nics ? nicBody(wanted, version) : v4.encode(kind.fields, { ...wanted, ext_id: null });
}

function findIn(vm: Vm, kind: DeviceKind, deviceId: unknown): Body | undefined {
  return blocksOf(vm[kind.key]).find(({ extId }) => extId === deviceId);
}

export async function addDevice(prism: Prism, id: string, kind: DeviceKind, wanted: Block): Promise<void> {
  const body = deviceBody(kind, wanted, await prism.v4.version("vmm"));
  await prism.v4.change(vms, id, () => ({ method: "POST", below: [kind.path], body }));
}

export async function removeDevice(prism: Prism, id: string, kind: DeviceKind, { ext_id }: Block): Promise<void> {
  await prism.v4.change(
    vms,
    id,
    (vm) => findIn(vm, kind, ext_id) && { method: "DELETE", below: [kind.path, String(ext_id)] },
  );
}

/** One request about a device, made from the device as it is now. Nothing is sent for `undefined`. */
type Step = (found: Body) => { method: "PUT" | "POST"; below: string[]; body?: Body } | undefined;

export async function editDevice(
  prism: Prism,
  id: string,
  kind: DeviceKind,
  wanted: Block,
  device: Block,
): Promise<void> {
  const version = await prism.v4.version("vmm");
  const below = [kind.path, String(device.ext_id)];
  const body = deviceBody(kind, wanted, version);
  const put: Step = (found) => ({
    method: "PUT",
    below,
    body: kind === nics ? nicBody(wanted, version, found) : overlay(found, body),
  });
  const special = (kind === disks && diskSteps(below, body)) || (kind === cdRoms && mediumSteps(below, body));
  for (const step of special || [put]) {
    await prism.v4.change(vms, id, (vm) => {
      const found = findIn(vm, kind, device.ext_id);
      if (!found) throw new ArgumentError(kind.name, `Device ${device.ext_id} has left the VM. Plan again.`);
      return step(found);
    });
  }
}

function diskSteps(below: string[], wanted: Body): Step[] {
  const differs = (found: Body, path: string): boolean =>
    at(wanted, path) !== undefined && at(wanted, path) !== (at(found, path) ?? false);

  const resize: Step = (found) => {
    const paths = ["backingInfo.diskSizeBytes", "backingInfo.storageConfig.isFlashModeEnabled"];
    if (!paths.some((path) => differs(found, path)) || !isRecord(wanted.backingInfo)) return undefined;
    const { storageContainer: _, ...changes } = wanted.backingInfo;
    // Prism takes a source only for a new disk.
    return { method: "PUT", below, body: overlay(found, { backingInfo: { ...changes, dataSource: undefined } }) };
  };
  const migrate: Step = (found) => {
    if (!differs(found, "backingInfo.storageContainer.extId")) return undefined;
    const plan = {
      storageContainer: at(wanted, "backingInfo.storageContainer"),
      vmDisks: [{ diskExtId: found.extId }],
    };
    const body = { migrateDisks: { $objectType: typeName("MigrationPlans"), plans: [plan] } };
    return { method: "POST", below: ["$actions", "migrate-vm-disks"], body };
  };
  return [resize, migrate];
}

function mediumSteps(below: string[], { backingInfo }: Body): Step[] {
  return [
    (found) => (found.backingInfo ? { method: "POST", below: [...below, "$actions", "eject"] } : undefined),
    () => ({ method: "POST", below: [...below, "$actions", "insert"], body: { backingInfo } }),
  ];
}

/** A copy may come out at the size of its source, whatever was asked for. */
export async function growCopies(prism: Prism, id: string, added: Block[]): Promise<void> {
  const sizeOf = (disk: unknown): number => Number(at(disk, "backing_info.vm_disk.disk_size_bytes"));
  const copies = added.filter((disk) => at(disk, "backing_info.vm_disk.data_source") && sizeOf(disk) > 0);
  if (copies.length === 0) return;
  const made = blocksOf(decodeVm(await prism.v4.get(vms, id)).disks);
  for (const wanted of copies) {
    const disk = made.find((each) => addressOf(each) === addressOf(wanted) && textAt(each, "ext_id"));
    if (sizeOf(disk) > sizeOf(wanted)) {
      const detail = `is ${sizeOf(wanted)}, less than the ${sizeOf(disk)} bytes of its source`;
      throw new ArgumentError("disks", `The disk_size_bytes of ${addressOf(wanted)} ${detail}.`);
    }
    if (disk && sizeOf(disk) < sizeOf(wanted)) await editDevice(prism, id, disks, wanted, disk);
  }
}
