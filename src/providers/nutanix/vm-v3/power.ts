// When a VM is turned off and on.
import { isDeepStrictEqual } from "node:util";
import { type Draft, type Name, type Planning, type Reading, UNKNOWN } from "../../../sdk/index.ts";
import type { Prism } from "../client/index.ts";
import { overlay } from "../declare.ts";
import { resourcesOf, vms } from "./api.ts";
import { changesBetween } from "./devices.ts";
import { type DiskDraft, factsOf, isSameDisk } from "./disks.ts";
import { isStated, known } from "./drafts.ts";
import { isSameNic, type Nic } from "./nics.ts";
import type { VmSchema, VmValues } from "./schema.ts";

const ADDRESS_WAIT_MS = 60_000;

/** What AHV cannot change in a running VM. */
const COLD: readonly Name<VmSchema>[] = [
  "availability_zone_reference",
  "boot_device_disk_address",
  "boot_device_mac_address",
  "boot_device_order_list",
  "boot_type",
  "enable_cpu_passthrough",
  "gpu_list",
  "guest_os_id",
  "hardware_clock_timezone",
  "is_vcpu_hard_pinned",
  "machine_type",
  "num_vcpus_per_socket",
  "num_vnuma_nodes",
  "serial_port_list",
  "vga_console_enabled",
];
const COLD_IN_NIC = ["mac_address", "model", "nic_type", "num_queues"] as const;

/** The arguments whose change needs the VM off, or may. */
export function needingPowerOff(
  prior: VmValues,
  planned: Draft<VmValues>,
  changes: (name: Name<VmSchema>) => boolean,
): Name<VmSchema>[] {
  const isHotAdded = (name: "num_sockets" | "memory_size_mib"): boolean =>
    planned.use_hot_add === true && Number(known(planned[name])) > Number(prior[name]);
  const others: Name<VmSchema>[] = (["num_sockets", "memory_size_mib"] as const).filter((name) => !isHotAdded(name));
  if (changesColdDisk(prior, planned)) others.push("disk_list");
  if (changesColdNic(prior, planned)) others.push("nic_list");
  return [...COLD, ...others].filter(changes);
}

/** Only SCSI disks come and go while the VM runs. */
function changesColdDisk(prior: VmValues, { disk_list }: Draft<VmValues>): boolean {
  if (disk_list === UNKNOWN) return true;
  const disks = disk_list.filter((disk) => disk !== UNKNOWN);
  return changesBetween<DiskDraft>(prior.disk_list, disks, isSameDisk).some(({ before, after }) => {
    const [was, now] = [before && factsOf(before), after && factsOf(after)];
    if (was && now) return was.address !== now.address;
    const { type, address = "SCSI" } = was ?? now ?? {};
    return type === "CDROM" || !address.startsWith("SCSI");
  });
}

function changesColdNic(prior: VmValues, { nic_list }: Draft<VmValues>): boolean {
  if (nic_list === UNKNOWN) return true;
  const nics = nic_list.filter((nic) => nic !== UNKNOWN);
  return changesBetween<Draft<Nic>>(prior.nic_list, nics, isSameNic).some(
    ({ before, after }) => before && after && COLD_IN_NIC.some((name) => !isDeepStrictEqual(before[name], after[name])),
  );
}

/** Plans `power_state`, and returns whether the VM stops or starts on the way. */
export function planPower({ config, prior, planned, memory, changes, warn }: Planning<VmSchema>): boolean {
  if (!prior) return true;
  if (prior.power_state === "OFF" && config.power_state !== "OFF") {
    if (typeof memory.whyOff === "string" && !changes("host_affinity")) {
      // Turning it on would fail, and with it an apply that may be needed for other things.
      planned.power_state = "OFF";
      warn("The VM is off, and cannot start", memory.whyOff, "power_state");
    } else if (!isStated(config.power_state) && (isStated(config.host_affinity) || memory.owesPowerOn)) {
      planned.power_state = "ON";
    }
  }

  const cold = needingPowerOff(prior, planned, changes);
  const restarts = cold.length > 0 && prior.power_state === "ON" && planned.power_state !== "OFF";
  if (restarts) {
    warn(
      "The VM will be restarted",
      `To change ${cold.join(", ")}, VM ${JSON.stringify(prior.name)} is turned off and then on again. ` +
        `Its power_state_mechanism is ${prior.power_state_mechanism || "HARD"}.`,
      cold[0],
    );
  }
  return restarts || changes("power_state");
}

export async function setPower(prism: Prism, id: string, power_state: "ON" | "OFF"): Promise<void> {
  await prism.v3.update(vms, id, (vm) =>
    resourcesOf(vm).power_state === power_state
      ? undefined
      : { spec: overlay(vm.spec ?? {}, { resources: { power_state } }) },
  );
}

/** On a subnet that Prism does not manage, an address shows only once the guest uses it, which may be never. */
export async function awaitAddress(prism: Prism, id: string, warn: Reading<VmSchema>["warn"]): Promise<void> {
  const end = performance.now() + ADDRESS_WAIT_MS;
  const hasAddress = await prism.waitFor(`an address for VM ${id}`, async () => {
    const nic = resourcesOf(await prism.v3.get(vms, id)).nic_list?.find(({ is_connected }) => is_connected !== false);
    if (!nic || nic.ip_endpoint_list?.some(({ ip }) => ip)) return true;
    return performance.now() < end ? undefined : false;
  });
  if (!hasAddress) {
    warn(
      "The VM has no address yet",
      `VM ${id} is on, but after a minute Prism knows no address for its first interface. A later refresh reads it.`,
      "nic_list",
    );
  }
}
