import { conflict, invalid, PrismError, unsupported } from "../api/errors.ts";
import { USER } from "../api/login.ts";
import { chooseHost, enforceSoon } from "../policies/placement.ts";
import type { Prism } from "../prism.ts";
import { customizationCdRom, planDrives } from "./disks.ts";
import { exchangeLeases, planNics } from "./nics.ts";
import { AHV, type Config, configOf, type Devices, showRef, type Vm, type VmBody } from "./shapes.ts";

const NO_DEVICES: Devices = { disks: [], cdRoms: [], nics: [], serialPorts: [], gpus: [] };

const FIXED_WHILE_ON = [
  "numCoresPerSocket",
  "numThreadsPerCore",
  "numNumaNodes",
  "machineType",
  "bootConfig",
  "vtpmConfig",
  "isCpuHotplugEnabled",
  "isCpuPassthroughEnabled",
  "isVcpuHardPinningEnabled",
] as const;

/** The new VM is off. */
export function createVm(prism: Prism, body: VmBody, id: string = prism.store.newId()): Vm {
  const clusterId = prism.clusters.referenced(body.cluster.extId).id;
  const settings = planSettings(prism, body, { biosUuid: id, generationUuid: prism.store.newId() });
  const cdRoms = body.guestCustomization ? [...body.cdRoms, customizationCdRom(body, body.machineType)] : body.cdRoms;
  const devices = planDevices(prism, { clusterId, ...NO_DEVICES }, { ...body, cdRoms });
  exchangeLeases(prism, [], devices.nics);
  const projectId = settings.projectId ?? prism.projects.all()[0]?.id;
  return prism.vms.insert({
    id,
    clusterId,
    ...settings,
    ...devices,
    projectId,
    hostId: null,
    isBooted: false,
    v3Only: {},
  });
}

/** Replaces all but the power state. With `willBeOff`, the caller stops the VM next. */
export function replaceVm(prism: Prism, vm: Vm, body: VmBody, willBeOff = false): void {
  if (body.cluster.extId !== vm.clusterId) throw invalid("An update cannot move a VM to another cluster.");
  if (body.guestCustomization) throw invalid("An update cannot customize the guest.");
  const settings = planSettings(prism, body, vm.config);
  const devices = planDevices(prism, vm, body);
  if (!willBeOff) refuseWhileOn(vm, changedSetting(vm.config, settings.config) ?? changedDevice(vm, devices));
  exchangeLeases(prism, vm.nics, devices.nics);
  prism.vms.change(vm, { ...settings, ...devices });
  enforceSoon(prism);
}

export function changeDevices(prism: Prism, vm: Vm, changes: Partial<Devices>): void {
  const devices = planDevices(prism, vm, { ...vm, ...changes });
  refuseWhileOn(vm, changedDevice(vm, devices));
  exchangeLeases(prism, vm.nics, devices.nics);
  prism.vms.change(vm, devices);
}

/** Lets go of what a VM holds, before its row is deleted. */
export function releaseVm(prism: Prism, vm: Vm): void {
  exchangeLeases(prism, vm.nics, []);
  for (const pin of prism.legacyPins.where("vmId", vm.id)) prism.legacyPins.delete(pin);
  enforceSoon(prism);
}

export function powerOn(prism: Prism, vm: Vm): void {
  if (vm.hostId !== null) return;
  const host = chooseHost(prism, vm);
  if (!host) throw new PrismError(409, "NO_HOST_RESOURCES", `No host that may run the VM ${vm.name} is available.`);
  prism.vms.change(vm, { hostId: host.id });
  prism.clock.later(() => prism.vms.update(vm, { isBooted: vm.hostId !== null }));
  enforceSoon(prism);
}

export function powerOff(prism: Prism, vm: Vm): void {
  if (vm.hostId === null) return;
  prism.vms.change(vm, { hostId: null, isBooted: false });
  enforceSoon(prism);
}

export function requirePower(vm: Vm, state: "on" | "off", what: string): void {
  if ((vm.hostId === null) === (state === "off")) return;
  throw new PrismError(409, "VM_INVALID_POWER_STATE", `The VM ${vm.name} must be ${state} to ${what}.`);
}

function refuseWhileOn(vm: Vm, change: string | undefined): void {
  if (change) requirePower(vm, "off", change);
}

/** `kept` has the settings that a body may leave out without losing them. */
function planSettings(prism: Prism, body: VmBody, kept: Partial<Config>) {
  if (body.guestTools || body.source || body.pcieDevices?.length) {
    throw unsupported("a VM's guest tools, source or PCIe devices");
  }
  const { bootConfig, biosUuid, generationUuid, ownershipInfo, customAttributes } = body;
  const owner = { $objectType: `${AHV}.OwnershipInfo`, owner: showRef("Owner", USER.id) };
  const config: Config = {
    ...configOf(body),
    bootConfig: {
      ...bootConfig,
      bootOrder: bootConfig.bootOrder?.length ? bootConfig.bootOrder : ["CDROM", "DISK", "NETWORK"],
    },
    biosUuid: biosUuid ?? kept.biosUuid,
    generationUuid: generationUuid ?? kept.generationUuid,
    ownershipInfo: ownershipInfo ?? kept.ownershipInfo ?? owner,
    customAttributes: customAttributes ?? kept.customAttributes,
  };
  return {
    name: body.name,
    config,
    categoryIds: prism.categoryIds(body.categories.map(({ extId }) => extId)),
    projectId: body.project && prism.projects.referenced(body.project.extId).id,
  };
}

function planDevices(prism: Prism, vm: Devices & Pick<Vm, "clusterId">, wanted: Devices): Devices {
  const withId = <Device extends { extId?: string }>(device: Device) => ({
    ...device,
    extId: device.extId ?? prism.store.newId(),
  });
  const devices = {
    ...planDrives(prism, vm, wanted),
    nics: planNics(prism, vm, wanted.nics),
    serialPorts: wanted.serialPorts.map(withId),
    gpus: wanted.gpus.map(withId),
  };
  refuseRepeats(
    "id",
    Object.values(devices).flatMap((list) => list.map(({ extId }) => extId)),
  );
  refuseRepeats(
    "serial port index",
    devices.serialPorts.map(({ index }) => index),
  );
  refuseRepeats(
    "MAC address",
    devices.nics.map(({ backingInfo }) => backingInfo.macAddress),
  );
  return devices;
}

function refuseRepeats(what: string, values: readonly unknown[]): void {
  const seen = new Set();
  for (const value of values) {
    if (seen.has(value)) throw conflict(`Two devices have the ${what} ${value}.`);
    seen.add(value);
  }
}

/** The first change that a running VM cannot take, in words. */
function changedSetting(old: Config, config: Config): string | undefined {
  const sorted = (_: string, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
      : value;
  const fixed = FIXED_WHILE_ON.find((key) => JSON.stringify(old[key], sorted) !== JSON.stringify(config[key], sorted));
  if (fixed) return `change ${fixed}`;
  if (!old.enabledCpuFeatures?.length !== !config.enabledCpuFeatures?.length) return "change enabledCpuFeatures";
  if (config.numSockets > old.numSockets && !old.isCpuHotplugEnabled) return "add sockets without CPU hotplug";
  const lowered = (["numSockets", "memorySizeBytes"] as const).find((key) => config[key] < old[key]);
  return lowered && `lower ${lowered}`;
}

function changedDevice(old: Devices, devices: Devices): string | undefined {
  const coldPlugged = ({ disks, cdRoms, serialPorts, gpus }: Devices) => [
    ...disks.filter(({ diskAddress }) => ["IDE", "SATA"].includes(diskAddress.busType)),
    ...cdRoms,
    ...serialPorts,
    ...gpus,
  ];
  const [before, after] = [old, devices].map((each) =>
    String(
      coldPlugged(each)
        .map(({ extId }) => extId)
        .sort(),
    ),
  );
  return before === after ? undefined : "add or remove an IDE or SATA disk, a CD-ROM, a serial port or a GPU";
}
