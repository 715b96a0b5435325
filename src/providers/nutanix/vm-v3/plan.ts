import { ArgumentError, type Draft, type Name, type Planning, UNKNOWN } from "../../../sdk/index.ts";
import { planMetadata } from "../intent.ts";
import type { Reference } from "../vm/references.ts";
import { isStated, known } from "./drafts.ts";
import { planNics } from "./nics.ts";
import { planDisks, TO_REBUILD, validateDisks } from "./plan-disks.ts";
import { planPower } from "./power.ts";
import { schema, type VmSchema, type VmValues } from "./schema.ts";

const NAMES = Object.keys(schema) as Name<VmSchema>[];

export function validate(config: Draft<VmValues>): void {
  validateDisks(config.disk_list);
  refuseTogether(config, "boot_device_disk_address", "boot_device_mac_address");
  for (const cloudInit of NAMES.filter((name) => name.includes("_cloud_init_"))) {
    for (const sysprep of NAMES.filter((name) => name.includes("_sysprep"))) refuseTogether(config, cloudInit, sysprep);
  }
  for (const [position, block] of (known(config.nic_list) ?? []).entries()) {
    if (block !== UNKNOWN && known(block.subnet_name) && !block.subnet_uuid) {
      throw new ArgumentError(
        ["nic_list", position, "subnet_name"],
        "subnet_name does not choose a subnet. Set subnet_uuid, which the nutanix_subnet data source finds by name.",
      );
    }
  }
}

export function plan(planning: Planning<VmSchema>): void {
  const { config, prior, planned, changes, isReplaced } = planning;
  if (!prior) return;
  // Prism cannot take these away, so an empty one is no opinion.
  for (const name of NAMES.filter((name) => /_reference$|^guest_customization|^boot_device|^ngt_cred/.test(name))) {
    if (!isStated(config[name]) && config[name] !== false) Object.assign(planned, { [name]: prior[name] });
  }
  if (config.nutanix_guest_tools !== UNKNOWN && prior.nutanix_guest_tools) {
    const asked = Object.entries(config.nutanix_guest_tools ?? {}).filter(([, value]) => value);
    planned.nutanix_guest_tools = { ...prior.nutanix_guest_tools, ...Object.fromEntries(asked) };
  }
  planDisks(planning);
  if (isReplaced()) return;
  if (changes("guest_customization_is_overridable") && planned.guest_customization_is_overridable !== UNKNOWN) {
    throw new ArgumentError(
      "guest_customization_is_overridable",
      `Prism takes guest_customization_is_overridable only for a new VM. ${TO_REBUILD}`,
    );
  }
  planNics(planning);
  planEffects(planning, planPower(planning));
  planMetadata(planning);
}

export function referencesOf({ cluster_uuid, disk_list, nic_list }: Draft<VmValues>): Reference[] {
  const sources = (known(disk_list) ?? []).map((disk) => known(known(disk)?.data_source_reference));
  const images = sources.filter((source) => (source?.kind || "image") === "image").map((source) => source?.uuid);
  const subnets = (known(nic_list) ?? []).map((nic) => known(nic)?.subnet_uuid);
  return [
    { noun: "cluster", argument: "cluster_uuid", id: cluster_uuid },
    ...images.map((id): Reference => ({ noun: "image", argument: "disk_list", id })),
    ...subnets.map((id): Reference => ({ noun: "subnet", argument: "nic_list", id })),
  ];
}

function refuseTogether(config: Draft<VmValues>, first: Name<VmSchema>, second: Name<VmSchema>): void {
  if ([config[first], config[second]].every((value) => value !== UNKNOWN && isStated(value))) {
    throw new ArgumentError(second, `Set ${first} or ${second}, not both.`);
  }
}

/** Marks what an update changes besides its arguments. */
function planEffects({ config, prior, planned, changes }: Planning<VmSchema>, cyclesPower: boolean): void {
  if (!prior || !NAMES.some(changes)) return;
  if (prior.state !== "COMPLETE") planned.state = UNKNOWN;
  if (cyclesPower || changes("host_affinity")) planned.host_reference = UNKNOWN;
  if (cyclesPower || changes("nic_list")) planned.nic_list_status = UNKNOWN;
  if (changes("boot_device_disk_address") && !config.boot_device_mac_address) planned.boot_device_mac_address = UNKNOWN;
  else if (changes("boot_device_mac_address") && !config.boot_device_disk_address)
    planned.boot_device_disk_address = UNKNOWN;
}
