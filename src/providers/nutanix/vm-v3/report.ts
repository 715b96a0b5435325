// Replies to values.
import { isRecord } from "../../../http/message.ts";
import type { Report, Values } from "../../../sdk/index.ts";
import { decodeIntent, decodeReference } from "../intent.ts";
import { type Body, v3 } from "../wire.ts";
import { type Resources, resourcesOf, type Vm } from "./api.ts";
import { inBlockOrder, matchInTiers, unmatched } from "./devices.ts";
import { type Disk, decodeAddress, decodeDisk, factsOf, isSameDisk, TIERS } from "./disks.ts";
import { decodeNic, decodeNicStatus, NIC_TIERS } from "./nics.ts";
import { GUEST_TOOLS_FLAGS, GUEST_TOOLS_TEXTS, settings, type shared, type VmValues } from "./schema.ts";
import { isCustomized } from "./spec.ts";

/** Everything that the resource and the data source report alike. */
export function reportShared(vm: Vm): Report<Values<typeof shared>> {
  const { name, description, cluster_reference, availability_zone_reference } = { ...vm.spec, ...vm.status };
  const resources = resourcesOf(vm);
  return {
    ...decodeIntent(vm),
    ...v3.decode(settings, flatten(resources)),
    ...reportGuest(resources),
    name,
    description: description ?? null,
    cluster_uuid: cluster_reference?.uuid,
    cluster_name: cluster_reference?.name,
    availability_zone_reference: decodeReference(availability_zone_reference),
    host_reference: decodeReference(resources.host_reference),
    parent_reference: resources.parent_reference?.uuid ? decodeReference(resources.parent_reference) : undefined,
    power_state: resources.power_state,
    boot_device_disk_address: decodeAddress(resources.boot_config?.boot_device?.disk_address),
  };
}

/** Customization that Prism leaves out keeps its value: reading it as empty would replace the VM. */
function reportGuest({ guest_customization, guest_tools }: Resources): Report<Values<typeof shared>> {
  const { cloud_init, sysprep, is_overridable } = guest_customization ?? {};
  const tools = guest_tools?.nutanix_guest_tools;
  return {
    guest_customization_is_overridable: is_overridable,
    guest_customization_cloud_init_user_data: cloud_init?.user_data || undefined,
    guest_customization_cloud_init_meta_data: cloud_init?.meta_data || undefined,
    guest_customization_cloud_init_custom_key_values: unlessEmpty(cloud_init?.custom_key_values),
    guest_customization_sysprep:
      sysprep?.unattend_xml && sysprep.install_type
        ? { install_type: sysprep.install_type, unattend_xml: sysprep.unattend_xml }
        : undefined,
    guest_customization_sysprep_custom_key_values: unlessEmpty(sysprep?.custom_key_values),
    ngt_enabled_capability_list: (tools?.enabled_capability_list as string[] | undefined) ?? null,
    nutanix_guest_tools: tools
      ? Object.fromEntries([
          ...GUEST_TOOLS_TEXTS.map((key) => [key, String(tools[key] ?? "")]),
          ...GUEST_TOOLS_FLAGS.map((key) => [key, String(tools[key] ?? false)]),
        ])
      : {},
  };
}

function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined;
}

/** Adds each nested field under its dotted path. */
function flatten(body: object, prefix = ""): Body {
  const flat: Body = {};
  for (const [key, value] of Object.entries(body)) {
    Object.assign(flat, { [prefix + key]: value }, isRecord(value) ? flatten(value, `${prefix}${key}.`) : {});
  }
  return flat;
}

/** The resource's devices, in the order of their blocks. */
export function reportDevices(vm: Vm, state: VmValues, imported: boolean): Report<VmValues> {
  const resources = resourcesOf(vm);
  const { nic_list } = resources;
  const nics = nic_list && inBlockOrder(nic_list, matchInTiers(state.nic_list, nic_list.map(decodeNic), NIC_TIERS));
  return {
    nic_list: nics?.map(decodeNic),
    nic_list_status: nics?.map(decodeNicStatus),
    ...reportDisks(resources, state, imported),
  };
}

function reportDisks(
  { disk_list, guest_customization }: Resources,
  state: VmValues,
  imported: boolean,
): Report<VmValues> {
  if (!disk_list) return {};
  const disks = disk_list.map(decodeDisk).filter(({ uuid }) => !uuid || uuid !== state.cloud_init_cdrom_uuid);
  const matches = matchInTiers(state.disk_list.map(factsOf), disks.map(factsOf), TIERS);
  const strangers = unmatched(disks, matches);

  const seeksDrive = !state.cloud_init_cdrom_uuid && (guest_customization || isCustomized(state));
  const drive = seeksDrive ? customizationDrive(strangers) : undefined;
  // Volume groups are also attached by their own resource, and by storage drivers inside the guest.
  const isForeign = (disk: Disk): boolean => !imported && strangers.includes(disk) && !!factsOf(disk).group;
  return {
    cloud_init_cdrom_uuid: drive?.uuid ?? state.cloud_init_cdrom_uuid ?? "",
    disk_list: inBlockOrder(disks, matches)
      .filter((disk) => disk !== drive && !isForeign(disk))
      .map((disk) => withKnownSource(disk, state.disk_list)),
  };
}

/** v3 does not mark that drive. It is one that no block asked for and that holds no image, if possible not empty. */
function customizationDrive(strangers: readonly Disk[]): Disk | undefined {
  const drives = strangers.filter((disk) => factsOf(disk).type === "CDROM" && !factsOf(disk).source);
  return drives.findLast(({ disk_size_bytes }) => disk_size_bytes) ?? drives.at(-1);
}

/** What a disk was made from never changes, so a reply that names no image must not look like another image. */
function withKnownSource(disk: Disk, known: readonly Disk[]): Disk {
  const isInDoubt = factsOf(disk).type === "DISK" && disk.data_source_reference?.kind !== "image";
  const before = isInDoubt ? known.find((other) => isSameDisk(other, disk)) : undefined;
  return before?.data_source_reference?.uuid ? { ...disk, data_source_reference: before.data_source_reference } : disk;
}
