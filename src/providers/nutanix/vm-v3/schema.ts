import { blockList, bool, type Field, int, list, map, string, type Values } from "../../../sdk/index.ts";
import { host_affinity } from "../affinity/pin.ts";
import { intentFields, reference } from "../intent.ts";
import { count, flag, many, text } from "../wire.ts";
import { disk_list, diskAddress, notNegative } from "./disks.ts";
import { nic_list, nic_list_status } from "./nics.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const BASE64 = /^[\w+/\s-]*={0,2}\s*$/;
const TRANSITION = "power_state_mechanism.guest_transition_config";

/** The keys of `nutanix_guest_tools`: those that can be asked for, and all. */
export const GUEST_TOOLS_SETTINGS = ["state", "version", "ngt_state", "iso_mount_state"] as const;
export const GUEST_TOOLS_FLAGS = ["vss_snapshot_capable", "is_reachable", "vm_mobility_drivers_installed"] as const;
export const GUEST_TOOLS_TEXTS = [...GUEST_TOOLS_SETTINGS, "available_version", "guest_os_version"] as const;

type Texts = Record<string, string>;

const texts = (description: string): Field<Texts | null> => map(string(), description).optional().computed();

const withKeys =
  (...keys: string[]) =>
  (value: Texts): string | undefined =>
    Object.keys(value).every((key) => keys.includes(key)) ? undefined : `can have only ${keys.join(", ")}`;

/** Guest customization acts at the first boot alone, and Prism does not always return it. */
const firstBoot = <T>(field: Field<T>): Field<T> => field.replaces().unreadable();

const encoded = (description: string): Field<string | null> =>
  firstBoot(text(description)).check((value) =>
    BASE64.test(value) ? undefined : "must be in base64: use base64encode",
  );

/** The plain fields of `spec.resources`. A dot in a wire name stands for a nested object. */
export const settings = {
  num_sockets: count("The number of CPU sockets.").check(notNegative),
  num_vcpus_per_socket: count("The number of cores in each socket.").check(notNegative),
  memory_size_mib: count("The memory, in MiB.").check(notNegative),
  num_vnuma_nodes: count("The number of NUMA nodes that the guest sees.")
    .check(notNegative)
    .wire("vnuma_config.num_vnuma_nodes"),
  enable_cpu_passthrough: bool("Whether the guest sees the host's CPU, which rules out live migration.").default(false),
  is_vcpu_hard_pinned: bool("Whether each virtual CPU is tied to a physical one.").default(false),
  machine_type: text("The chipset. Secure boot needs `Q35`.").oneOf("PC", "PSERIES", "Q35"),
  guest_os_id: text("Prism's name for the guest's operating system."),
  hardware_clock_timezone: text("The time zone of the hardware clock, such as `UTC`."),
  vga_console_enabled: flag("Whether the VM has a VGA console."),
  hypervisor_type: string("The hypervisor that runs it.").computed(),
  boot_type: text("The firmware.").oneOf("UEFI", "LEGACY", "SECURE_BOOT").wire("boot_config.boot_type"),
  boot_device_order_list: list(
    string().oneOf("CDROM", "DISK", "NETWORK"),
    "The kinds of device to boot from, in order.",
  )
    .optional()
    .computed()
    .wire("boot_config.boot_device_order_list"),
  boot_device_mac_address: text("The MAC address of the interface to boot from.")
    .comparedAs((mac) => mac.toLowerCase())
    .wire("boot_config.boot_device.mac_address"),
  power_state_mechanism: text("How the VM is turned off. `HARD` cuts the power.")
    .oneOf("ACPI", "GUEST", "HARD")
    .wire("power_state_mechanism.mechanism"),
  enable_script_exec: flag("Whether the guest tools run their script before a shutdown.").wire(
    `${TRANSITION}.enable_script_exec`,
  ),
  should_fail_on_script_failure: flag("Whether that script's failure stops the shutdown.").wire(
    `${TRANSITION}.should_fail_on_script_failure`,
  ),
  gpu_list: many("A GPU.", {
    vendor: text("Its maker.").oneOf("NVIDIA", "INTEL", "AMD"),
    mode: text("How it is attached.").oneOf("PASSTHROUGH_GRAPHICS", "PASSTHROUGH_COMPUTE", "VIRTUAL"),
    device_id: count("Its model's device id."),
    uuid: string("Its id.").computed(),
    name: string("Its name.").computed(),
    pci_address: string("Its PCI address.").computed(),
    fraction: int("Its share of the physical GPU.").computed(),
    frame_buffer_size_mib: int("Its memory, in MiB.").computed(),
    num_virtual_display_heads: int("The number of displays that it can drive.").computed(),
    guest_driver_version: string("The version of the guest's driver.").computed(),
  }).identifiedBy("vendor", "mode", "device_id"),
  serial_port_list: blockList("A serial port.", {
    index: int("Its number, from 0.").default(0).check(notNegative),
    is_connected: bool("Whether it is connected.").default(false),
  }),
};

/** What the resource and the data source both have. */
export const shared = {
  name: string("A name, which need not be unique.").required(),
  description: text("A description."),
  cluster_uuid: string("The id of the cluster that it runs on.")
    .required()
    .replaces()
    .check((id) => (UUID.test(id) ? undefined : "must be a cluster's UUID"))
    .comparedAs((id) => id.toLowerCase()),
  cluster_name: string("That cluster's name.").computed(),
  host_reference: map(string(), "The host that it runs on, with its `uuid`. Empty while it is off.").computed(),
  availability_zone_reference: reference("Its availability zone."),
  parent_reference: reference("The VM or recovery point to clone.").replaces(),
  power_state: text(
    "Whether it runs. If not set, a new VM is turned on, and one with `host_affinity` is kept on.",
  ).oneOf("ON", "OFF"),
  ...intentFields,
  ...settings,
  disk_list,
  boot_device_disk_address: diskAddress("The disk to boot from."),
  guest_customization_cloud_init_user_data: encoded("cloud-init's user data, in base64."),
  guest_customization_cloud_init_meta_data: encoded("cloud-init's metadata, in base64."),
  guest_customization_cloud_init_custom_key_values: firstBoot(texts("Values from which Prism makes the user data.")),
  guest_customization_sysprep: firstBoot(texts("Sysprep's `install_type`, and its `unattend_xml` in base64."))
    .check(withKeys("install_type", "unattend_xml"))
    .comparedAs(({ install_type, unattend_xml }) => ({
      install_type: install_type || "PREPARED",
      unattend_xml: unattend_xml ?? "",
    })),
  guest_customization_sysprep_custom_key_values: firstBoot(texts("Values from which Prism makes the answer file.")),
  guest_customization_is_overridable: flag(
    "Whether a deployer may override the customization. It cannot be changed.",
  ).unreadable(),
  nutanix_guest_tools: texts(
    "The guest tools: `state`, `version`, `ngt_state` and `iso_mount_state` can be set.",
  ).check(withKeys(...GUEST_TOOLS_SETTINGS)),
  ngt_enabled_capability_list: list(string(), "The features of the guest tools to turn on.").optional().computed(),
  ngt_credentials: texts("The `username` and `password` with which to install the guest tools.").check(
    withKeys("username", "password"),
  ),
};

export const schema = {
  ...shared,
  ngt_credentials: shared.ngt_credentials.sensitive().unreadable(),
  nic_list,
  nic_list_status,
  host_affinity,
  cloud_init_cdrom_uuid: text("The id of the drive that holds the guest customization. It is left out of `disk_list`."),
  use_hot_add: bool(
    "Whether sockets and memory are added while the VM runs. If not, it is turned off for that.",
  ).default(true),
};

export type VmSchema = typeof schema;
export type VmValues = Values<VmSchema>;
