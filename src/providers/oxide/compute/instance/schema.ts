import { isIP } from "node:net";
import {
  ArgumentError,
  bool,
  type Check,
  type Draft,
  type Field,
  int,
  list,
  map,
  object,
  set,
  string,
  UNKNOWN,
  type Values,
} from "../../../../sdk/index.ts";
import { description, idOf, name, nameOf, times } from "../../fields.ts";
import { isNetwork, normalIp, versionOf } from "../../networks.ts";
import { GIB, isWholeGib } from "../api.ts";

const MOST_DISKS = 12;
const MOST_INTERFACES = 8;
const MOST_CPUS = 254;
const MOST_MEMORY_GIB = 1536;
const MOST_USER_DATA = 32 * 1024;

export type InstanceSchema = typeof schema;
export type InstanceValues = Values<InstanceSchema>;
export type WantedInterface = NonNullable<typeof wantedInterface.value>;
export type AttachedInterface = NonNullable<typeof attachedInterface.value>;
export type IpConfig = WantedInterface["ip_config"];
export type ExternalIps = Values<typeof externalIps>;
export type EphemeralIp = NonNullable<ExternalIps["ephemeral"]>[number];

function wantedAddress(family: 4 | 6): Field<{ ip: string } | null> {
  const isAddress: Check<string> = (ip) =>
    ip === "auto" || (isIP(ip) === family && !ip.includes("%"))
      ? undefined
      : `must be an IPv${family} address or "auto"`;
  const ip = string("An address in the subnet, or `auto`.").required().check(isAddress).comparedAs(normalIp);
  return object({ ip }, `Gives it an IPv${family} address.`).optional();
}

const wantedInterface = object({
  name: nameOf("A name that is unique in the instance.").required(),
  description,
  vpc_id: idOf("The VPC, which is the same for all of an instance's interfaces.").required(),
  subnet_id: idOf("The subnet. Each interface needs one of its own.").required(),
  ip_config: object({ v4: wantedAddress(4), v6: wantedAddress(6) }, "Its private addresses.")
    .required()
    .check(({ v4, v6 }) => (v4 || v6 ? undefined : "must have v4, v6 or both")),
  transit_ips: set(
    string()
      .check((range) => isNetwork()(range) && 'must be a range such as "10.1.0.0/16"')
      .comparedAs(normalIp),
    "More ranges for which it may send and receive. Unset, they are left as they are.",
  ).optional(),
}).check(({ ip_config, transit_ips }) => {
  const stray = transit_ips?.find((range) => !ip_config?.[versionOf(range)]);
  return stray && `has no IP${versionOf(stray)} address, so it cannot have ${stray} in transit_ips`;
});

function heldAddress(family: 4 | 6): Field<{ ip: string | null } | null> {
  return object({ ip: string("The address.").computed() }, `Its IPv${family} address, if it has one.`).computed();
}

const attachedInterface = object({
  id: string("The interface's id.").computed(),
  name: string("Its name.").computed(),
  description: string("Free text.").computed(),
  instance_id: string("The instance's id.").computed(),
  vpc_id: string("Its VPC.").computed(),
  subnet_id: string("Its subnet.").computed(),
  primary: bool("Whether it carries the external IPs and the default route.").computed(),
  mac_address: string("Its MAC address.").computed(),
  ip_stack: object({ v4: heldAddress(4), v6: heldAddress(6) }, "Its private addresses.").computed(),
  ...times,
});

const externalIps = {
  ephemeral: set(
    object({
      pool_id: idOf("The pool to take it from. By default, the silo's default pool.").optional().computed(),
      ip_version: string("Chooses between default pools. Not with `pool_id`.").optional().computed().oneOf("v4", "v6"),
    }).check(({ pool_id, ip_version }) =>
      pool_id && ip_version ? "cannot have both pool_id and ip_version" : undefined,
    ),
    "Addresses that are given up with the instance: at most one of each IP version.",
  )
    .optional()
    .atMost(2),
  floating: set(
    object({ id: idOf("The floating IP's id.").required() }),
    "Floating IPs to attach. Those that are attached in another way are left alone.",
  )
    .optional()
    .computed(),
};

// Several arguments are `computed` only so that the plan may keep a prior value that means the same: see plan.ts.
export const schema = {
  project_id: idOf("The project that holds it.").required().replaces(),
  name: name.replaces(),
  description: description.replaces(),
  hostname: string("The guest's host name. By default, the instance's name.")
    .optional()
    .computed()
    .replaces()
    .check(isHostname),
  host_name: string("The former name of `hostname`.")
    .optional()
    .computed()
    .check(isHostname)
    .deprecated("Write hostname instead. That changes nothing about the instance."),
  ncpus: int("The number of virtual CPUs. A change needs a stop.")
    .required()
    .check((count) => (count >= 1 && count <= MOST_CPUS ? undefined : `must be from 1 to ${MOST_CPUS}`)),
  memory: int("Its memory in bytes, a whole number of GiB. A change needs a stop.")
    .required()
    .check(isWholeGib)
    .check((bytes) => (bytes <= MOST_MEMORY_GIB * GIB ? undefined : `must be at most ${MOST_MEMORY_GIB} GiB`)),
  cpu_platform: string("The kind of CPU that it needs. A change needs a stop.")
    .optional()
    .oneOf("amd_milan", "amd_turin", "amd_turin_v2"),
  auto_restart_policy: string("Whether the rack starts it again after a failure. Unset, the rack decides.")
    .optional()
    .oneOf("best_effort", "never"),
  enable_jumbo_frames: bool(
    "Whether the primary interface has an MTU of 8500, from the next start on. The fleet must allow it.",
  ).default(false),
  start_on_create: bool("Whether a new instance is started, unless `power_state` says. A later change does nothing.")
    .default(true)
    .unreadable(),
  power_state: string("Keeps it running or stopped. Unset, it stays as it is found.")
    .optional()
    .oneOf("running", "stopped"),
  boot_disk_id: idOf(
    "The disk to boot from, which is attached whether it is listed or not. " +
      "By default, a new instance boots from the first of `disk_attachments`. A change needs a stop.",
  )
    .optional()
    .computed(),
  disk_attachments: list(
    idOf(),
    "The ids of its disks, attached in this order after the boot disk. " +
      "A change of order alone does nothing; any other needs a stop.",
  )
    .optional()
    .computed(),
  network_interfaces: list(
    wantedInterface,
    "Its interfaces, of which the first becomes the primary. Unset, it has none. " +
      "A change of order alone does nothing; any other needs a stop.",
  )
    .optional()
    .identifiedBy("name"),
  attached_network_interfaces: map(attachedInterface, "The interfaces as the rack has them, by name.").computed(),
  external_ips: object(externalIps, "Addresses at which it can be reached from outside its VPC.").optional().computed(),
  anti_affinity_groups: set(
    idOf(),
    "The ids of all its anti-affinity groups. Unset, memberships made elsewhere are left alone. Joining needs a stop.",
  )
    .optional()
    .computed(),
  ssh_public_keys: set(idOf(), "The ids of the SSH keys that cloud-init installs. Unset, a new instance gets none.")
    .optional()
    .computed()
    .replaces(),
  user_data: string("Data for cloud-init, in Base64: at most 32 KiB before encoding.")
    .optional()
    .replaces()
    .unreadable()
    .check(isUserData),
  ...times,
};

function isHostname(text: string): string | undefined {
  const isLabel = (label: string): boolean => /^[a-z\d][a-z\d-]*$/i.test(label) && !label.endsWith("-");
  if (text.length > 253) return "must have at most 253 characters";
  return text.split(".").every(isLabel) ? undefined : "must be letters, digits and inner hyphens, joined by dots";
}

function isUserData(text: string): string | undefined {
  if (Buffer.byteLength(text, "base64") > MOST_USER_DATA) return "must be at most 32 KiB before encoding";
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text) ? undefined : "must be Base64: use base64encode()";
}

/** Lengths and repeats are checked here, so that they are refused while other elements are still unknown. */
export function validate(config: Draft<InstanceValues>): void {
  const { boot_disk_id, disk_attachments, network_interfaces, external_ips } = config;
  if (Array.isArray(disk_attachments)) {
    const ids = disk_attachments.map((id) => (id === UNKNOWN ? id : id.toLowerCase()));
    const isBootExtra =
      typeof boot_disk_id === "string" && !ids.includes(UNKNOWN) && !ids.includes(boot_disk_id.toLowerCase());
    refuseExcess("disk_attachments", ids.length + Number(isBootExtra), MOST_DISKS, "disks, the boot disk included");
    refuseRepeat("disk_attachments", "disk", ids);
  }
  if (network_interfaces === UNKNOWN) return;

  const interfaces = network_interfaces ?? [];
  const known = interfaces.filter((each) => each !== UNKNOWN);
  refuseExcess("network_interfaces", interfaces.length, MOST_INTERFACES, "interfaces");
  refuseRepeat(
    "network_interfaces",
    "name",
    known.map(({ name }) => name),
  );
  refuseRepeat(
    "network_interfaces",
    "subnet",
    known.map(({ subnet_id }) => subnet_id),
  );
  if (external_ips === null || external_ips === UNKNOWN || interfaces.length > 0) return;
  if (Object.values(external_ips).some((ips) => Array.isArray(ips) && ips.length > 0)) {
    throw new ArgumentError("external_ips", "external_ips needs an interface in network_interfaces.");
  }
}

function refuseExcess(argument: string, count: number, most: number, what: string): void {
  if (count > most) {
    throw new ArgumentError(argument, `An instance can have at most ${most} ${what}, and ${argument} makes ${count}.`);
  }
}

function refuseRepeat(argument: string, noun: string, values: readonly unknown[]): void {
  const repeated = values.find((value, index) => typeof value === "string" && values.indexOf(value) < index);
  if (repeated) throw new ArgumentError(argument, `${argument} lists the ${noun} ${repeated} twice. List each once.`);
}
