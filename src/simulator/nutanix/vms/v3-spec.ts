import { z } from "zod";
import { pick } from "../../core/json.ts";
import { invalid, unsupported } from "../api/errors.ts";
import { MIB, parse, uuid, v3Reference } from "../api/shapes.ts";
import type { Intent } from "../api/v3.ts";
import { AHV, BODIES, type Vm, type VmBody } from "./shapes.ts";

// From v3's spec to v4's body, whose schema then checks the values and fills in the defaults.

const flag = z.boolean().optional();
const count = z.int().optional();
const text = z.string().optional();
const reference = v3Reference.optional();
const flashMode = z.enum(["ENABLED", "DISABLED"]).optional();
const address = z.strictObject({ adapter_type: z.string(), device_index: z.int() });
const keyValues = z.record(z.string(), z.string()).optional();

const drive = z.strictObject({
  uuid: uuid.optional(),
  device_properties: z
    .strictObject({ device_type: z.enum(["DISK", "CDROM"]).default("DISK"), disk_address: address.optional() })
    .prefault({}),
  disk_size_bytes: count,
  disk_size_mib: count,
  storage_config: z.strictObject({ flash_mode: flashMode, storage_container_reference: reference }).optional(),
  data_source_reference: z.object({ kind: text, uuid }).optional(),
  volume_group_reference: reference,
});

const nic = z.strictObject({
  uuid: uuid.optional(),
  nic_type: text,
  model: text,
  mac_address: text,
  is_connected: flag,
  num_queues: count,
  subnet_reference: reference,
  vlan_mode: z.enum(["ACCESS", "TRUNKED"]).optional(),
  trunked_vlan_list: z.array(z.int()).optional(),
  ip_endpoint_list: z.array(z.object({ ip: text, type: text })).default([]),
  secondary_ip_address_list: z.array(z.string()).optional(),
  network_function_nic_type: text,
  network_function_chain_reference: reference,
});

const resources = z.strictObject({
  power_state: z.enum(["ON", "OFF"]).optional(),
  num_sockets: count,
  num_vcpus_per_socket: count,
  num_threads_per_core: count,
  memory_size_mib: count,
  machine_type: text,
  hardware_clock_timezone: text,
  bios_uuid: text,
  generation_uuid: text,
  is_agent_vm: flag,
  disable_branding: flag,
  enable_cpu_passthrough: flag,
  gpu_console_enabled: flag,
  vga_console_enabled: flag,
  memory_overcommit_enabled: flag,
  is_vcpu_hard_pinned: flag,
  hardware_virtualization_enabled: flag,
  vnuma_config: z.strictObject({ num_vnuma_nodes: count }).optional(),
  vtpm_config: z.strictObject({ vtpm_enabled: flag }).optional(),
  apc_config: z.strictObject({ enabled: flag, cpu_model_reference: reference }).optional(),
  boot_config: z
    .strictObject({
      boot_type: z.enum(["LEGACY", "UEFI", "SECURE_BOOT"]).default("LEGACY"),
      boot_device_order_list: z.array(z.string()).optional(),
      boot_device: z.strictObject({ disk_address: address.optional(), mac_address: text }).optional(),
    })
    .prefault({}),
  disk_list: z.array(drive).default([]),
  nic_list: z.array(nic).default([]),
  serial_port_list: z.array(z.strictObject({ index: z.int(), is_connected: flag })).default([]),
  gpu_list: z.array(z.strictObject({ vendor: text, mode: text, device_id: count })).default([]),
  guest_customization: z
    .strictObject({
      is_overridable: z.boolean().default(false),
      cloud_init: z
        .strictObject({
          user_data: z.base64().optional(),
          meta_data: z.base64().optional(),
          custom_key_values: keyValues,
        })
        .optional(),
      sysprep: z.strictObject({ install_type: text, unattend_xml: text, custom_key_values: keyValues }).optional(),
    })
    .refine(({ cloud_init, sysprep }) => !(cloud_init && sysprep), "Only one of cloud_init and sysprep may be given")
    .optional(),
  guest_os_id: text,
  power_state_mechanism: z
    .strictObject({
      mechanism: z.enum(["ACPI", "GUEST", "HARD"]).default("HARD"),
      guest_transition_config: z
        .strictObject({
          enable_script_exec: z.boolean().default(false),
          should_fail_on_script_failure: z.boolean().default(false),
        })
        .prefault({}),
    })
    .optional(),
  guest_tools: z.unknown().optional(),
  parent_reference: reference,
  storage_config: z.unknown().optional(),
});

const vmSpec = z.strictObject({
  name: z.string(),
  description: text,
  cluster_reference: v3Reference,
  availability_zone_reference: reference,
  resources,
});

type Resources = z.output<typeof resources>;

/** `old` supplies what v3 has no words for, so that an update keeps it. */
export function readSpec(intent: Intent, old?: Vm): { body: VmBody; v3Only: Vm["v3Only"] } {
  const spec = intent.spec(vmSpec);
  const given = spec.resources;
  if (given.storage_config) throw unsupported("a v3 VM's storage_config");
  const drives = (type: string) => given.disk_list.filter((each) => each.device_properties.device_type === type);
  const { cloud_init, sysprep } = given.guest_customization ?? {};
  const body = parse(BODIES.vm, {
    ...old?.config,
    ...settings(given),
    name: spec.name,
    description: spec.description,
    cluster: ref(spec.cluster_reference),
    availabilityZone: ref(spec.availability_zone_reference),
    project: intent.row.projectId && { extId: intent.row.projectId },
    categories: intent.row.categoryIds.map((extId) => ({ extId })),
    bootConfig: bootConfig(given.boot_config, old),
    disks: drives("DISK").map((each) => toDisk(each, old)),
    cdRoms: drives("CDROM").map(toCdRom),
    nics: given.nic_list.map((each) => toNic(each, old)),
    serialPorts: given.serial_port_list.map(({ index, is_connected }) => ({
      extId: old?.serialPorts.find((port) => port.index === index)?.extId,
      index,
      isConnected: is_connected,
    })),
    gpus: given.gpu_list.map(({ vendor, mode, device_id: deviceId }, position) => {
      const had = old?.gpus[position];
      const isSame = had && had.vendor === vendor && had.mode === mode && had.deviceId === deviceId;
      return isSame ? had : { vendor, mode, deviceId };
    }),
    guestCustomization:
      !old && (cloud_init || sysprep)
        ? { config: { $objectType: `${AHV}.${sysprep ? "Sysprep" : "CloudInit"}` } }
        : undefined,
  });
  return { body, v3Only: pick(given, "guest_customization", "guest_os_id", "power_state_mechanism") };
}

function ref(reference: { uuid: string } | undefined): object | undefined {
  return reference && { extId: reference.uuid };
}

function settings(given: Resources): object {
  return {
    powerState: given.power_state,
    numSockets: given.num_sockets,
    numCoresPerSocket: given.num_vcpus_per_socket,
    numThreadsPerCore: given.num_threads_per_core,
    numNumaNodes: given.vnuma_config?.num_vnuma_nodes,
    memorySizeBytes: given.memory_size_mib && given.memory_size_mib * MIB,
    machineType: given.machine_type,
    hardwareClockTimezone: given.hardware_clock_timezone,
    biosUuid: given.bios_uuid,
    generationUuid: given.generation_uuid,
    isAgentVm: given.is_agent_vm,
    isBrandingEnabled: !given.disable_branding,
    isCpuPassthroughEnabled: given.enable_cpu_passthrough,
    isGpuConsoleEnabled: given.gpu_console_enabled,
    isVgaConsoleEnabled: given.vga_console_enabled,
    isMemoryOvercommitEnabled: given.memory_overcommit_enabled,
    isVcpuHardPinningEnabled: given.is_vcpu_hard_pinned,
    enabledCpuFeatures: given.hardware_virtualization_enabled ? ["HARDWARE_VIRTUALIZATION"] : undefined,
    vtpmConfig: { isVtpmEnabled: given.vtpm_config?.vtpm_enabled },
    apcConfig: { isApcEnabled: given.apc_config?.enabled, cpuModel: ref(given.apc_config?.cpu_model_reference) },
    guestTools: given.guest_tools,
    source: given.parent_reference,
  };
}

function toAddress(given: z.output<typeof address> | undefined): object | undefined {
  return given && { busType: given.adapter_type, index: given.device_index };
}

function bootConfig({ boot_type, boot_device_order_list, boot_device }: Resources["boot_config"], old?: Vm): object {
  const { disk_address, mac_address } = boot_device ?? {};
  const fromNic = mac_address ? { $objectType: `${AHV}.BootDeviceNic`, macAddress: mac_address } : undefined;
  const fromDisk = disk_address && { $objectType: `${AHV}.BootDeviceDisk`, diskAddress: toAddress(disk_address) };
  const common = { bootOrder: boot_device_order_list, bootDevice: fromDisk ?? fromNic };
  if (boot_type === "LEGACY") return { $objectType: `${AHV}.LegacyBoot`, ...common };
  const isSecureBootEnabled = boot_type === "SECURE_BOOT";
  return { ...old?.config.bootConfig, $objectType: `${AHV}.UefiBoot`, ...common, isSecureBootEnabled };
}

function toData(given: z.output<typeof drive>): object {
  const { disk_size_bytes: bytes, disk_size_mib: mib, storage_config, data_source_reference: source } = given;
  if (bytes && mib && Math.ceil(bytes / MIB) !== mib) throw invalid("disk_size_mib does not match disk_size_bytes.");
  if (source && !["image", "vm_disk"].includes(source.kind ?? "")) throw unsupported(`a disk from a ${source.kind}`);
  const reference =
    source?.kind === "image"
      ? { $objectType: `${AHV}.ImageReference`, imageExtId: source.uuid }
      : { $objectType: `${AHV}.VmDiskReference`, diskExtId: source?.uuid };
  return {
    $objectType: `${AHV}.VmDisk`,
    diskSizeBytes: bytes ?? (mib && mib * MIB),
    storageContainer: ref(storage_config?.storage_container_reference),
    storageConfig: storage_config?.flash_mode && { isFlashModeEnabled: storage_config.flash_mode === "ENABLED" },
    dataSource: source && { reference },
  };
}

function toDisk(given: z.output<typeof drive>, old?: Vm): object {
  const had = old?.disks.find(({ extId }) => extId === given.uuid);
  const group = given.volume_group_reference;
  return {
    ...had,
    extId: given.uuid,
    diskAddress: toAddress(given.device_properties.disk_address) ?? had?.diskAddress,
    backingInfo: group
      ? { $objectType: `${AHV}.ADSFVolumeGroupReference`, volumeGroupExtId: group.uuid }
      : toData(given),
  };
}

function toCdRom(given: z.output<typeof drive>): object {
  const hasMedium = given.data_source_reference ?? given.disk_size_bytes ?? given.disk_size_mib;
  const diskAddress = toAddress(given.device_properties.disk_address);
  return { extId: given.uuid, diskAddress, backingInfo: hasMedium ? toData(given) : undefined };
}

function toNic(given: z.output<typeof nic>, old?: Vm): object {
  const had = old?.nics.find(({ extId }) => extId === given.uuid)?.networkInfo;
  const assigned = given.ip_endpoint_list.find(({ type }) => type !== "LEARNED");
  return {
    extId: given.uuid,
    backingInfo: {
      model: given.model,
      macAddress: given.mac_address?.replaceAll("-", ":"),
      isConnected: given.is_connected,
      numQueues: given.num_queues,
    },
    networkInfo: {
      shouldAllowUnknownMacs: had?.shouldAllowUnknownMacs,
      nicType: given.nic_type,
      subnet: ref(given.subnet_reference),
      vlanMode: given.vlan_mode === "TRUNKED" ? "TRUNK" : "ACCESS",
      trunkedVlans: given.trunked_vlan_list?.length ? given.trunked_vlan_list : undefined,
      networkFunctionNicType: given.network_function_nic_type,
      networkFunctionChain: ref(given.network_function_chain_reference),
      ipv4Config: {
        shouldAssignIp: had?.ipv4Config?.shouldAssignIp,
        ipAddress: assigned?.ip && { value: assigned.ip },
        secondaryIpAddressList: given.secondary_ip_address_list?.map((value) => ({ value })),
      },
    },
  };
}
