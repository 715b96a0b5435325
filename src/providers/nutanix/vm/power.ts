import type { Creation, Memory, Schema } from "../../../sdk/index.ts";
import { whyOff } from "../affinity/pin.ts";
import { type Prism, PrismError } from "../client/index.ts";
import { type Vm, vms } from "./api.ts";
import { at, type Block, textAt } from "./blocks.ts";
import { DEVICE_KINDS, type DeviceChanges, type DeviceKind, deviceChanges, disks, nics } from "./devices.ts";
import { backingOf } from "./nics.ts";
import { coldSettings } from "./schema.ts";

const SHUTDOWN_MINUTES = 2;

/** The arguments whose change needs the VM to be off. An unknown value may. */
export function coldChanges(config: Block, prior: Block, planned: Block, changes: (name: string) => boolean): string[] {
  const grows = (name: string): boolean => typeof planned[name] === "number" && planned[name] > Number(prior[name]);
  const names = [
    ...Object.keys(coldSettings),
    ...(grows("memory_size_bytes") ? [] : ["memory_size_bytes"]),
    ...(grows("num_sockets") && prior.is_cpu_hotplug_enabled ? [] : ["num_sockets"]),
  ];
  const kinds = DEVICE_KINDS.filter(
    (kind) =>
      changes(kind.name) &&
      (!Array.isArray(planned[kind.name]) || isCold(kind, deviceChanges(kind, config, prior, planned))),
  );
  return [...names.filter(changes), ...kinds.map(({ name }) => name)];
}

function isCold(kind: DeviceKind, { added, removed, edited }: DeviceChanges): boolean {
  const plugged = [...added, ...removed];
  if (kind === disks) return plugged.some((disk) => (at(disk, "disk_address.bus_type") ?? "SCSI") !== "SCSI");
  if (kind === nics) {
    return edited.some(({ wanted, device }) =>
      ["model", "num_queues"].some(
        (name) => ![undefined, backingOf(device)?.[name]].includes(backingOf(wanted)?.[name]),
      ),
    );
  }
  // A CD-ROM's medium can be changed at any time.
  return plugged.length > 0 || (kind.name === "serial_ports" && edited.length > 0);
}

/** Runs a power action unless the VM is already in the state that it leads to. */
async function switchTo(prism: Prism, id: string, state: string, action: string): Promise<void> {
  await prism.v4.change(vms, id, (vm) =>
    vm.powerState === state ? undefined : { method: "POST", below: ["$actions", action] },
  );
}

/** Whether the VM came to pass the test in time. */
export function within(
  prism: Prism,
  id: string,
  minutes: number,
  what: string,
  test: (vm: Vm) => boolean,
): Promise<boolean> {
  const end = performance.now() + minutes * 60_000;
  return prism.waitFor(what, async () => {
    if (test(await prism.v4.get(vms, id))) return true;
    return performance.now() < end ? undefined : false;
  });
}

/** Lets the guest shut down, and cuts the power only if it does not. */
export async function powerOff(prism: Prism, id: string, warn: Creation<Schema>["warn"]): Promise<void> {
  try {
    await switchTo(prism, id, "OFF", "shutdown");
    if (await within(prism, id, SHUTDOWN_MINUTES, "the guest to shut down", (vm) => vm.powerState === "OFF")) return;
  } catch (error) {
    if (!(error instanceof PrismError)) throw error;
  }
  await switchTo(prism, id, "OFF", "power-off");
  warn("The VM's power was cut", `The guest could not be shut down within ${SHUTDOWN_MINUTES} minutes.`);
}

export async function powerOn(prism: Prism, memory: Memory, id: string): Promise<void> {
  try {
    await switchTo(prism, id, "ON", "power-on");
  } catch (error) {
    const reason = error instanceof PrismError && (await whyOff(prism, memory, id));
    throw reason ? new Error(`${reason}\n${error.message}`, { cause: error }) : error;
  }
}

/** Moves a running VM to the host that the configuration names, if it names one. */
export async function moveToHost(prism: Prism, id: string, config: Block): Promise<void> {
  const extId = textAt(config, "host.ext_id");
  if (!extId) return;
  await prism.v4.change(vms, id, (vm) =>
    textAt(vm, "host.extId") === extId
      ? undefined
      : { method: "POST", below: ["$actions", "migrate-to-host"], body: { host: { extId } } },
  );
}
