import { ArgumentError, type Creation, type Schema, type Update } from "../../../sdk/index.ts";
import { setPin } from "../affinity/pin.ts";
import type { Prism } from "../client/index.ts";
import { overlay } from "../declare.ts";
import { type Body, v4 } from "../wire.ts";
import { type Vm, vms } from "./api.ts";
import { at, type Block, blocksOf, satisfies, textAt } from "./blocks.ts";
import { checkWithPrism, knownPins } from "./checks.ts";
import { customizationBody } from "./customization.ts";
import { addDevice, deviceBody, editDevice, growCopies, removeDevice } from "./device-writes.ts";
import {
  asked,
  assignAddresses,
  cdRoms,
  DEVICE_KINDS,
  type DeviceKind,
  deviceChanges,
  disks,
  specOf,
} from "./devices.ts";
import { backingOf, hasAddress } from "./nics.ts";
import { coldChanges, moveToHost, powerOff, powerOn, within } from "./power.ts";
import { decodeVm } from "./read.ts";
import { coldSettings, liveSettings, vmFields } from "./schema.ts";

const SETTINGS = Object.keys({ ...liveSettings, ...coldSettings });
const ADDRESS_MINUTES = 5;

function bodyOf(config: Block, names: string[]): Body {
  const values = Object.fromEntries(names.map((name) => [name, asked(config, name)]));
  return v4.encode(vmFields, values, new Set(names));
}

function categoryIds(values: Block): string[] {
  return blocksOf(values.categories).flatMap((category) => textAt(category, "ext_id") ?? []);
}

function placeDrives(kind: DeviceKind, drives: Block[], values: Block, others: Block[]): void {
  if (kind === disks) assignAddresses(drives, "SCSI", others);
  // The Q35 chipset has no IDE bus.
  if (kind === cdRoms) assignAddresses(drives, values.machine_type === "Q35" ? "SATA" : "IDE", others);
}

/** The planned blocks, with the addresses that new drives were given, by which the next read knows them. */
function withAddresses(planned: unknown, added: Block[]): Block[] {
  const addresses = added.map(({ disk_address }) => disk_address);
  return blocksOf(planned).map((block) => (block.ext_id ? block : { ...block, disk_address: addresses.shift() }));
}

export async function create(prism: Prism, { config, values, memory, save, warn }: Creation<Schema>): Promise<void> {
  await checkWithPrism(prism, config, null);
  const version = await prism.v4.version("vmm");
  const body = bodyOf(config, [...SETTINGS, "cluster", "ownership_info", "guest_tools"]);
  const categories = categoryIds(config).map((extId) => ({ extId }));
  if (categories.length > 0) body.categories = categories;
  const [customization] = blocksOf(asked(config, "guest_customization"));
  if (customization) body.guestCustomization = customizationBody(customization);

  const devices = new Map(DEVICE_KINDS.map((kind) => [kind, blocksOf(asked(config, kind.name))]));
  const drives = [disks, cdRoms].flatMap((kind) => devices.get(kind) ?? []);
  for (const [kind, wanted] of devices) {
    placeDrives(kind, wanted, values, drives);
    if (wanted.length > 0) body[kind.key] = wanted.map((block) => deviceBody(kind, block, version));
    if (kind === disks || kind === cdRoms) save({ [kind.name]: withAddresses(values[kind.name], wanted) });
  }

  memory.created = true;
  const id = await prism.v4.create(vms, body, (id) => save({ id }));
  await growCopies(prism, id, devices.get(disks) ?? []);
  if (knownPins(values).length > 0) await setPin(prism, memory, id, knownPins(values));
  if (values.power_state !== "ON") return;
  await powerOn(prism, memory, id);
  await moveToHost(prism, id, config);

  // Provisioners and outputs count on an address. Only a guest with something to boot can ask for one.
  const boots = drives.some(
    (drive) => at(drive, "backing_info.vm_disk.data_source") ?? at(drive, "backing_info.data_source"),
  );
  const isConnected = blocksOf(asked(config, "nics")).some((nic) => backingOf(nic)?.is_connected !== false);
  const isReachable = (vm: Vm): boolean => blocksOf(decodeVm(vm).nics).some(hasAddress);
  if (boots && isConnected && !(await within(prism, id, ADDRESS_MINUTES, "the VM's address", isReachable))) {
    warn("The VM has no address yet", `No NIC had one after ${ADDRESS_MINUTES} minutes. A later refresh reads it.`);
  }
}

export async function update(prism: Prism, change: Update<Schema>): Promise<void> {
  const { config, prior, values, changed, memory, warn } = change;
  const { id } = prior;
  await checkWithPrism(prism, config, prior);
  const isCold = coldChanges(config, prior, values, (name) => changed.has(name)).length > 0;
  const shouldRun = values.power_state === "ON";

  if (isCold || (changed.has("power_state") && !shouldRun)) await powerOff(prism, id, warn);
  try {
    await reconfigure(prism, change);
  } catch (error) {
    // A refused edit is no reason to leave the service down.
    if (isCold && shouldRun && prior.power_state === "ON") {
      await powerOn(prism, memory, id).catch((cause: Error) => warn("The VM is still off", cause.message));
    }
    throw error;
  }
  if (!shouldRun) return;
  if (isCold || changed.has("power_state")) await powerOn(prism, memory, id);
  await moveToHost(prism, id, config);
}

async function reconfigure(prism: Prism, change: Update<Schema>): Promise<void> {
  const { config, prior, values, changed, memory } = change;
  const { id } = prior;
  const settings = SETTINGS.filter((name) => changed.has(name));
  // Prism checks the boot device against the devices, and the devices against the chipset.
  const kinds = DEVICE_KINDS.filter(({ name }) => changed.has(name));
  const deletions: (() => Promise<void>)[] = [];
  for (const kind of kinds) deletions.push(await changeDevices(prism, change, kind));

  if (settings.length > 0) await prism.v4.update(vms, id, (vm) => overlay(vm, bodyOf(config, settings)));
  if (changed.has("ownership_info")) {
    await prism.v4.act(vms, id, "assign-owner", bodyOf(config, ["ownership_info"]).ownershipInfo as Body);
  }
  if (changed.has("guest_tools")) await changeGuestTools(prism, id, config);
  await confirm(prism, id, config, [
    ...settings,
    ...["ownership_info", "guest_tools"].filter((name) => changed.has(name)),
  ]);

  if (changed.has("categories")) await changeCategories(prism, id, categoryIds(prior), categoryIds(values));
  if (changed.has("host_affinity")) await setPin(prism, memory, id, knownPins(values));
  for (const finish of deletions) await finish();
}

/** Returns the deletion of the disks that are in nothing's way. It cannot be undone, so it comes after all else. */
async function changeDevices(prism: Prism, change: Update<Schema>, kind: DeviceKind): Promise<() => Promise<void>> {
  const { config, prior, values, save } = change;
  const { removed, added, edited } = deviceChanges(kind, config, prior, values);
  if (added.length > 0) {
    const vm = decodeVm(await prism.v4.get(vms, prior.id));
    const drives = [vm.disks, vm.cd_roms, asked(config, "disks"), asked(config, "cd_roms")].flatMap(blocksOf);
    placeDrives(kind, added, values, drives);
  }
  const claimed = [...added, ...blocksOf(asked(config, "cd_roms"))].map(kind.identity);
  const canWait = (device: Block): boolean => kind === disks && !claimed.includes(kind.identity(device));

  for (const device of removed.filter((each) => !canWait(each))) await removeDevice(prism, prior.id, kind, device);
  for (const { wanted, device } of edited) await editDevice(prism, prior.id, kind, wanted, device);
  for (const wanted of added) await addDevice(prism, prior.id, kind, wanted);
  if (kind === disks) await growCopies(prism, prior.id, added);
  if (kind === disks || kind === cdRoms) save({ [kind.name]: withAddresses(values[kind.name], added) });
  return async () => {
    for (const device of removed.filter(canWait)) await removeDevice(prism, prior.id, kind, device);
  };
}

async function changeGuestTools(prism: Prism, id: string, config: Block): Promise<void> {
  const parts = { ...vms, listed: false, noun: "guest tools", path: [...vms.path, id], partOf: `${vms.noun} ${id}` };
  const capabilities = at(config, "guest_tools.capabilities");
  const changes = {
    ...(bodyOf(config, ["guest_tools"]).guestTools as Body),
    ...(capabilities ? { capabilities } : {}),
  };
  await prism.v4.update(parts, "guest-tools", (tools) => overlay(tools, changes));
}

/** Touches only the categories that the plan names, so a pin's stays. */
async function changeCategories(prism: Prism, id: string, before: string[], after: string[]): Promise<void> {
  const actions = {
    "disassociate-categories": before.filter((category) => !after.includes(category)),
    "associate-categories": after.filter((category) => !before.includes(category)),
  };
  for (const [action, ids] of Object.entries(actions)) {
    if (ids.length > 0) await prism.v4.act(vms, id, action, { categories: ids.map((extId) => ({ extId })) });
  }
}

/** Prism passes over a field that it will not change, and still reports success. */
async function confirm(prism: Prism, id: string, config: Block, names: string[]): Promise<void> {
  if (names.length === 0) return;
  const vm = decodeVm(await prism.v4.get(vms, id));
  const ignored = names.find((name) => name in vm && !satisfies(specOf(name), asked(config, name), vm[name]));
  if (ignored) throw new ArgumentError(ignored, `Prism accepted the new ${ignored}, but the VM does not have it.`);
}
