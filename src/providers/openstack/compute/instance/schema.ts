import { blockList, blockSet, bool, int, list, map, set, string, type Values } from "../../../../sdk/index.ts";
import { address, isAddressOrCidr } from "../../addresses.ts";
import { atLeast, isNotEmpty } from "../../checks.ts";
import { writeOnlyForm, writeOnlyVersion } from "../../write-only.ts";

const lowerCase = (text: string): string => text.toLowerCase();

const network = {
  uuid: string("The network's id.").optional().computed(),
  name: string("The network's name.").optional().computed(),
  port: string("An existing port to use, which outlives the server. Otherwise, the port that Nova made.")
    .optional()
    .computed(),
  fixed_ip_v4: address("The IPv4 address.").optional().computed(),
  fixed_ip_v6: address("The IPv6 address.").optional().computed(),
  mac: string("The MAC address.").computed(),
  access_network: bool("Whether `access_ip_v4` and `access_ip_v6` come from this interface.").default(false),
};

const blockDevice = {
  source_type: string("What the disk is filled from.").required().oneOf("image", "volume", "snapshot", "blank"),
  uuid: string("The id of that image, volume or snapshot.").optional(),
  destination_type: string("Whether the disk is a Cinder volume or on the host.").optional().oneOf("volume", "local"),
  volume_size: int("The size in GiB. A boot volume that Nova made grows in place.").optional().check(atLeast(0)),
  volume_type: string("The type of a new volume.").optional(),
  boot_index: int("0 for the boot disk, which by default is the first that is not blank; -1 for others.").optional(),
  delete_on_termination: bool("Whether the volume is deleted with the server.").default(false),
  guest_format: string("A file system, or `swap`, for a blank local disk.").optional(),
  device_type: string("Such as `disk` or `cdrom`.").optional(),
  disk_bus: string("Such as `virtio` or `scsi`.").optional(),
  multiattach: bool("Whether the volume is one that several servers can attach.").default(false),
};

export const schema = {
  name: string("A name, which need not be unique.").required().check(isNotEmpty),
  hostname: string("The host name that the guest is told. Nova derives one from `name` unless it is set.")
    .optional()
    .computed(),

  flavor_id: string("The flavor's id; `OS_FLAVOR_ID` if no flavor is set. A change resizes the server.")
    .optional()
    .computed(),
  flavor_name: string("The flavor's name; `OS_FLAVOR_NAME` if no flavor is set. `flavor_id` goes before it.")
    .optional()
    .computed(),
  image_id: string(
    "The image's id; `OS_IMAGE_ID` if no image is set. A change rebuilds the server and erases its root disk. " +
      "A server that boots from a volume is never rebuilt.",
  )
    .optional()
    .computed(),
  image_name: string("The image's name; `OS_IMAGE_NAME` if no image is set. `image_id` goes before it.")
    .optional()
    .computed(),
  block_device: blockList(
    "A disk to boot with. Growing the boot volume, and `delete_on_termination` of the boot volume or of an existing " +
      "volume, change in place; any other edit replaces the server.",
    blockDevice,
  ).unreadable(),

  network: blockList(
    "An interface. Edits attach, detach and readdress interfaces in place. With no block Nova chooses, and nothing is detached.",
    network,
  ).computed(),
  network_mode: string(
    "`auto` to have a network made if there is none, or `none` for no interface. Setting or changing it replaces the server; removing it does not.",
  )
    .optional()
    .unreadable()
    .oneOf("auto", "none"),
  security_groups: set(
    string(),
    "Names or ids of security groups. They go on the ports that Nova made for `network` blocks, or on the blocks' " +
      "own ports if there are no others.",
  )
    .optional()
    .computed(),
  access_ip_v4: string(
    "Nova's access address, else that of the `access_network` or of the first interface.",
  ).computed(),
  access_ip_v6: string("The same for IPv6.").computed(),
  addresses: map(list(string()), "The fixed addresses of the `network` blocks, by network name.").computed(),

  key_pair: string("The name of the key pair to log in with.").optional().replaces(),
  admin_pass: string("The administrator's password. A change needs an agent in the guest.")
    .optional()
    .sensitive()
    .unreadable(),
  admin_pass_wo: writeOnlyForm("admin_pass"),
  admin_pass_wo_version: writeOnlyVersion("admin_pass", "sets the password again"),
  user_data: string("Text or base64 for cloud-init. State holds only its SHA-1.").optional().replaces().unreadable(),
  config_drive: bool("Whether the guest gets its metadata on a disk.").optional().replaces().unreadable(),
  personality: blockSet("A file to put in the guest. Nova dropped this in microversion 2.57.", {
    file: string("Its path.").required(),
    content: string("Its text.").required(),
  })
    .replaces()
    .unreadable(),

  metadata: map(string(), "Keys and values to keep on the server. Keys that others add are left alone.").optional(),
  all_metadata: map(string(), "Every key and value, whoever added it.").computed(),
  tags: set(string(), "Tags to keep on the server. Tags that others add are left alone.").optional(),
  all_tags: set(string(), "Every tag, whoever added it.").computed(),

  availability_zone: string("The zone, or `ZONE:HOST`. Editing it replaces the server; a migration does not.")
    .optional()
    .computed(),
  availability_zone_hints: string("A zone to ask for, which is not compared with the one that Nova reports.")
    .optional()
    .replaces()
    .unreadable(),
  hypervisor_hostname: string(
    "The hypervisor to boot on, for administrators. Editing it replaces the server; a migration does not.",
  )
    .optional()
    .computed(),
  scheduler_hints: blockSet("Where to place the server.", {
    group: string("The server group to join.").optional(),
    same_host: list(string(), "Servers to share a host with.").optional(),
    different_host: list(string(), "Servers to stay apart from.").optional(),
    query: list(string(), "A condition for the JSON filter: operator, variable, value.").optional(),
    target_cell: string("The cell to use.").optional(),
    different_cell: list(string(), "Cells to avoid.").optional(),
    build_near_host_ip: string("A network that the host's address must be in.").optional().check(isAddressOrCidr),
    additional_properties: map(string(), "Hints for other filters.").optional(),
  })
    .replaces()
    .unreadable(),

  power_state: string(
    "`active`, `shutoff`, `paused` or `shelved_offloaded`. It reads as Nova's status, whatever that is.",
  )
    .default("active")
    .comparedAs(lowerCase)
    .check((state) =>
      /^(active|shutoff|paused|shelved_offloaded)$/i.test(state)
        ? undefined
        : 'must be one of "active", "shutoff", "paused", "shelved_offloaded"',
    ),
  stop_before_destroy: bool("Whether the guest is shut down before the server is deleted.").default(false),
  force_delete: bool("Whether to delete at once on a cloud that keeps deleted servers for a while.").default(false),
  vendor_options: blockList("Ways round the limits of some clouds.", {
    ignore_resize_confirmation: bool("Leaves the confirmation of a resize to the cloud.").default(false),
    detach_ports_before_destroy: bool("Detaches the `network` blocks' ports before deleting.").default(false),
  }).atMost(1),

  created: string("When the server was created.").computed(),
  updated: string("When it last changed.").computed(),
};

export type InstanceSchema = typeof schema;
export type Interface = Values<typeof network>;
export type BlockDevice = Values<typeof blockDevice>;
