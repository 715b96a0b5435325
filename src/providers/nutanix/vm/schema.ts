import { blockList, blockSet, bool, computedOnly, int, list, type Schema, string } from "../../../sdk/index.ts";
import { count, flag, many, one, text, variant } from "../wire.ts";
import { typeName } from "./api.ts";
import { guestCustomization } from "./customization.ts";
import { macAddress, nicFields } from "./nics.ts";
import { cdRomFields, diskAddress, diskFields, notNegative, reference, vmDisk } from "./storage-schema.ts";

const positive = (description: string) => count(description).check((n) => (n > 0 ? undefined : "must be at least 1"));
const choices = (description: string, ...values: string[]) =>
  list(string().oneOf(...values), description)
    .optional()
    .computed();

export const apiLinks: Schema = computedOnly({
  tenant_id: text("The owning tenant."),
  links: many("Related API objects.", { href: text("The URL."), rel: text("What it leads to.") }),
});

const boot = {
  boot_order: choices("The kinds of device to try, in order.", "CDROM", "DISK", "NETWORK"),
  boot_device: one("The one device to boot from.", {
    boot_device_disk: variant(typeName("BootDeviceDisk"), "A drive.", { disk_address: diskAddress() }),
    boot_device_nic: variant(typeName("BootDeviceNic"), "A NIC.", { mac_address: macAddress }),
  }),
};

export const gpuFields: Schema = {
  ...apiLinks,
  ext_id: string("The GPU's id.").computed(),
  mode: text("How the VM gets it.").oneOf("PASSTHROUGH_GRAPHICS", "PASSTHROUGH_COMPUTE", "VIRTUAL"),
  vendor: text("Its maker.").oneOf("NVIDIA", "AMD", "INTEL"),
  device_id: count("The id of its model or profile."),
  pci_address: one("Its place in the host.", {
    segment: count("The PCI segment."),
    bus: count("The PCI bus."),
    device: count("The PCI device."),
    func: count("The PCI function."),
  }),
  name: string("Its name.").computed(),
  guest_driver_version: string("The version of the guest's driver.").computed(),
  frame_buffer_size_bytes: int("The size of its frame buffer.").computed(),
  num_virtual_display_heads: int("How many displays it drives.").computed(),
  fraction: int("The share of the physical GPU.").computed(),
};

export const serialPortFields: Schema = {
  ext_id: string("The port's id.").computed(),
  index: count("The port's number, from 0.").check(notNegative),
  is_connected: flag("Whether it is connected."),
};

/** What a PUT of the VM changes while it runs. Sockets and memory can only grow so. */
export const liveSettings: Schema = {
  name: text("A name, which need not be unique."),
  description: text("Free text."),
  num_sockets: positive("How many CPU sockets it has."),
  memory_size_bytes: positive("How much memory it has."),
  is_agent_vm: flag("Whether it stays on its host, starts before other VMs and stops after them."),
  project: reference("The project that it belongs to. Needs API v4.2."),
  availability_zone: reference("Its availability zone."),
  storage_config: one("How all its disks are stored.", {
    is_flash_mode_enabled: flag("Whether they stay on the fastest tier."),
    qos_config: one("Limits.", { throttled_iops: count("The most operations a second.") }),
  }),
  protection_type: text("How it is protected.").oneOf("UNPROTECTED", "PD_PROTECTED", "RULE_PROTECTED"),
  protection_policy_state: one("Its protection.", { policy: reference("The protection policy.") }),
};

/** What a PUT of the VM changes only while it is off. */
export const coldSettings: Schema = {
  num_cores_per_socket: positive("How many cores each socket has."),
  num_threads_per_core: positive("How many threads each core has."),
  num_numa_nodes: count("How many NUMA nodes it has. 0 turns NUMA off.").check(notNegative),
  is_vcpu_hard_pinning_enabled: flag("Whether each vCPU is bound to a physical one."),
  is_cpu_passthrough_enabled: flag("Whether the guest sees all features of the host's CPU."),
  enabled_cpu_features: choices("Further CPU features.", "HARDWARE_VIRTUALIZATION"),
  is_cpu_hotplug_enabled: flag("Whether sockets can be added while it runs."),
  is_memory_overcommit_enabled: flag("Whether the host may reclaim its unused memory."),
  is_gpu_console_enabled: flag("Whether the console uses the GPU."),
  is_vga_console_enabled: flag("Whether it has a VGA console."),
  is_scsi_controller_enabled: flag("Whether it has a SCSI controller."),
  is_branding_enabled: flag("Whether its firmware names Nutanix."),
  generation_uuid: text("The id by which the guest notices a restore or a clone."),
  bios_uuid: text("The id that its firmware reports."),
  hardware_clock_timezone: text("The time zone of its clock, such as `UTC`."),
  machine_type: text("The emulated chipset.").oneOf("PC", "PSERIES", "Q35"),
  boot_config: one("How it boots.", {
    legacy_boot: variant(typeName("LegacyBoot"), "By BIOS.", boot),
    uefi_boot: variant(typeName("UefiBoot"), "By UEFI.", {
      ...boot,
      is_secure_boot_enabled: flag("Whether only signed code boots."),
      nvram_device: one("The firmware's variables.", { backing_storage_info: one("Where they are kept.", vmDisk) }),
    }),
  }),
  vtpm_config: one("Its virtual TPM.", {
    is_vtpm_enabled: flag("Whether it has one."),
    version: string("The TPM's version.").computed(),
  }),
  apc_config: one("Advanced processor compatibility.", {
    is_apc_enabled: flag("Whether the guest sees a fixed CPU model."),
    cpu_model: one("That model.", { ext_id: text("Its id."), name: text("Its name.") }),
  }),
};

export const vmFields: Schema = {
  ext_id: string("The VM's id.").computed(),
  ...liveSettings,
  ...coldSettings,
  cluster: reference("The cluster that it is made on."),
  host: reference("The host that it runs on. Setting this moves it there, but does not keep it there."),
  power_state: string("Whether it runs.").default("ON").oneOf("ON", "OFF"),
  categories: blockSet("A category that it has.", { ext_id: text("The category's id.") }).computed(),
  ownership_info: one("Whose it is.", { owner: reference("The user.") }),
  source: one("What it was cloned or restored from.", {
    entity_type: text("The kind of source.").oneOf("VM", "VM_RECOVERY_POINT"),
    ext_id: string("The source's id.").computed(),
  }),
  guest_customization: guestCustomization,
  guest_tools: one("Nutanix Guest Tools.", {
    is_enabled: flag("Whether they may talk to the cluster."),
    capabilities: choices("What they may do.", "SELF_SERVICE_RESTORE", "VSS_SNAPSHOT").comparedAs((all) =>
      all.toSorted(),
    ),
    version: string("The installed version.").computed(),
    available_version: string("The version that the cluster offers.").computed(),
    guest_os_version: string("The guest's operating system.").computed(),
    is_installed: bool("Whether they are installed.").computed(),
    is_iso_inserted: bool("Whether their installer is inserted.").computed(),
    is_reachable: bool("Whether they answer.").computed(),
    is_vss_snapshot_capable: bool("Whether the guest can take VSS snapshots.").computed(),
    is_vm_mobility_drivers_installed: bool("Whether the mobility drivers are installed.").computed(),
  }),
  disks: blockList("A disk, known by its address. Removing the block deletes it.", diskFields).identifiedBy("ext_id"),
  cd_roms: blockList("A CD-ROM drive, known by its address.", cdRomFields).identifiedBy("ext_id"),
  nics: blockList("A network interface.", nicFields).identifiedBy("ext_id"),
  gpus: blockList("A GPU.", gpuFields).identifiedBy("ext_id"),
  serial_ports: many("A serial port.", serialPortFields).identifiedBy("ext_id"),
  create_time: string("When it was made.").computed(),
  update_time: string("When it last changed.").computed(),
};
