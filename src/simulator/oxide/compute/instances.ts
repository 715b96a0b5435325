import { z } from "zod";
import { now } from "../api/collection.ts";
import { conflict, invalidRequest, invalidValue, OxideError, unsupported } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { byteCount, GIB, identity, name, nameOrId, poolSelector } from "../api/shapes.ts";
import { allocateSnat, attachEphemeralIp, attachFloatingIp } from "../network/external-ips.ts";
import { createInterface, type InterfaceCreate, interfaceCreate } from "../network/interfaces.ts";
import type { Rack } from "../rack.ts";
import type { Disk, Instance, InstanceIp, SshKey } from "../rows.ts";
import { attachDisk, isAttached, MAX_DISKS } from "./attachments.ts";
import { createDisk, diskCreate } from "./disks.ts";
import { join } from "./groups.ts";
import { requireStopped, start } from "./power.ts";

const MAX_VCPUS = 254;
const MAX_MEMORY_GIB = 1536;
const MAX_USER_DATA_BYTES = 32 * 1024;
const MAX_SSH_KEYS = 100;
const HOSTNAME = /^(?!-)[a-zA-Z0-9-]{1,63}(?<!-)(\.(?!-)[a-zA-Z0-9-]{1,63}(?<!-))*$/;

const size = { ncpus: z.int().min(0).max(65535), memory: byteCount };
const restartPolicy = z.enum(["never", "best_effort"]).nullable();
const cpuPlatform = z.enum(["amd_milan", "amd_turin", "amd_turin_v2"]).nullable();
const multicastGroups = z.array(z.unknown()).nullish();

const diskAttachment = z.union([
  z.object({ type: z.literal("attach"), name }),
  z.object({ type: z.literal("create") }).and(diskCreate),
]);

const instanceCreate = identity.extend({
  ...size,
  hostname: z.string().max(253).regex(HOSTNAME, "not a valid RFC 1035 hostname"),
  user_data: z
    .base64()
    .refine((data) => Buffer.byteLength(data, "base64") <= MAX_USER_DATA_BYTES, "user data must be at most 32 KiB")
    .optional(),
  boot_disk: diskAttachment.nullish(),
  disks: z.array(diskAttachment).default([]),
  network_interfaces: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("create"), params: z.array(interfaceCreate) }),
      z.object({ type: z.enum(["default_ipv4", "default_ipv6", "default_dual_stack", "none"]) }),
    ])
    .default({ type: "default_dual_stack" }),
  external_ips: z
    .array(
      z.discriminatedUnion("type", [
        z.object({ type: z.literal("ephemeral"), pool_selector: poolSelector }),
        z.object({ type: z.literal("floating"), floating_ip: nameOrId }),
      ]),
    )
    .default([]),
  ssh_public_keys: z.array(nameOrId).nullish(),
  anti_affinity_groups: z.array(nameOrId).default([]),
  multicast_groups: multicastGroups,
  auto_restart_policy: restartPolicy.default(null),
  cpu_platform: cpuPlatform.default(null),
  enable_jumbo_frames: z.boolean().default(false),
  start: z.boolean().default(true),
});

const instanceUpdate = z.object({
  ...size,
  boot_disk: nameOrId.nullable(),
  auto_restart_policy: restartPolicy,
  cpu_platform: cpuPlatform,
  enable_jumbo_frames: z.boolean(),
  multicast_groups: multicastGroups,
});

type InstanceCreate = z.infer<typeof instanceCreate>;
type InstanceUpdate = z.infer<typeof instanceUpdate>;

/** Checks what a create and an update both set, and returns it as the instance shows it. */
function settingsOf(request: Omit<InstanceUpdate, "boot_disk">) {
  const { ncpus, memory, cpu_platform, auto_restart_policy, enable_jumbo_frames } = request;
  if (request.multicast_groups?.length) throw unsupported("multicast groups");
  if (ncpus > MAX_VCPUS) throw invalidRequest(`cannot have more than ${MAX_VCPUS} vCPUs per instance`);
  if (memory < GIB) throw invalidValue("size", "memory must be at least 1 GiB");
  if (memory % GIB !== 0) throw invalidValue("size", "memory must be divisible by 1 GiB");
  if (memory > MAX_MEMORY_GIB * GIB) {
    throw invalidValue("size", `memory must be less than or equal to ${MAX_MEMORY_GIB} GiB`);
  }
  const auto_restart_enabled = auto_restart_policy !== "never";
  return { ncpus, memory, cpu_platform, auto_restart_policy, auto_restart_enabled, enable_jumbo_frames };
}

function sshKeysOf(rack: Rack, references: InstanceCreate["ssh_public_keys"]): SshKey[] {
  const keys = references?.map((reference) => rack.sshKeys.find(reference)) ?? rack.sshKeys.all();
  if (keys.length > MAX_SSH_KEYS)
    throw invalidRequest(`cannot attach more than ${MAX_SSH_KEYS} ssh keys to the instance`);
  return [...new Set(keys)];
}

function interfacesOf({ name, network_interfaces: wanted }: InstanceCreate): InterfaceCreate[] {
  if (wanted.type === "create") {
    // An empty list is refused too.
    const vpcs = new Set(wanted.params.map(({ vpc_name }) => vpc_name));
    if (vpcs.size !== 1) throw invalidRequest("All interfaces must be in the same VPC");
    return wanted.params;
  }
  if (wanted.type === "none") return [];
  const auto = { ip: { type: "auto" as const }, transit_ips: [] };
  const configs = {
    default_ipv4: { v4: auto },
    default_ipv6: { v6: auto },
    default_dual_stack: { v4: auto, v6: auto },
  };
  const description = `default primary interface for ${name}`;
  return [{ name: "net0", description, vpc_name: "default", subnet_name: "default", ip_config: configs[wanted.type] }];
}

/** Makes the whole instance, or nothing. */
function createInstance(rack: Rack, projectId: string, request: InstanceCreate): Instance {
  const attachments = [...(request.boot_disk ? [request.boot_disk] : []), ...request.disks];
  if (attachments.length > MAX_DISKS) throw invalidRequest(`cannot attach more than ${MAX_DISKS} disks to instance`);
  const instance = rack.instances.create({
    name: request.name,
    description: request.description,
    project_id: projectId,
    hostname: request.hostname,
    ...settingsOf(request),
    boot_disk_id: null,
    auto_restart_cooldown_expiration: null,
    time_last_auto_restarted: null,
    run_state: "stopped",
    time_run_state_updated: now(),
    internal: { disks: new Map(), sshKeys: sshKeysOf(rack, request.ssh_public_keys) },
  });

  const madeDisks: Disk[] = [];
  try {
    connect(rack, instance, request);
    for (const attachment of attachments) {
      if (attachment.type === "create") madeDisks.push(createDisk(rack, projectId, attachment));
      const disk = rack.disks.find(attachment.name, projectId);
      attachDisk(instance, disk);
      if (attachment === request.boot_disk) instance.boot_disk_id = disk.id;
    }
    const groups = rack.antiAffinityGroups;
    const wanted = new Set(request.anti_affinity_groups.map((reference) => groups.find(reference, projectId)));
    for (const group of wanted) join(groups, group, instance);
  } catch (error) {
    deleteInstance(rack, instance);
    for (const disk of madeDisks) rack.disks.delete(disk);
    throw error;
  }
  return instance;
}

function connect(rack: Rack, instance: Instance, request: InstanceCreate): void {
  for (const wanted of interfacesOf(request)) createInterface(rack, instance, wanted);
  allocateSnat(rack, instance);
  const ephemeral = new Set<InstanceIp>();
  for (const wanted of request.external_ips) {
    if (wanted.type === "floating") {
      attachFloatingIp(rack, instance, rack.floatingIps.find(wanted.floating_ip, instance.project_id));
      continue;
    }
    const ip = attachEphemeralIp(rack, instance, wanted.pool_selector);
    if (ephemeral.has(ip)) throw invalidRequest("An instance may have only one ephemeral IP of each IP version");
    ephemeral.add(ip);
  }
}

function updateInstance(rack: Rack, instance: Instance, request: InstanceUpdate): Instance {
  const settings = settingsOf(request);
  const bootDisk = request.boot_disk === null ? undefined : rack.disks.find(request.boot_disk, instance.project_id);
  const boot_disk_id = bootDisk?.id ?? null;
  if (instance.run_state !== "stopped") {
    if ((["ncpus", "memory", "cpu_platform"] as const).some((field) => settings[field] !== instance[field])) {
      throw conflict("instance must be stopped to change CPU or memory");
    }

    if (boot_disk_id !== instance.boot_disk_id) throw conflict("instance must be stopped to set boot disk");
  }
  if (bootDisk && !isAttached(instance, bootDisk)) throw conflict("boot disk must be attached");
  return rack.instances.modify(instance, {}, { ...settings, boot_disk_id });
}

/** Disks, floating IPs and external subnets outlive their instance. */
function deleteInstance(rack: Rack, instance: Instance): void {
  for (const disk of instance.internal.disks.values()) disk.state = { state: "detached" };
  for (const ip of rack.floatingIps.where("instance_id", instance.id))
    rack.floatingIps.update(ip, { instance_id: null });
  for (const subnet of rack.externalSubnets.where("instance_id", instance.id)) {
    rack.externalSubnets.update(subnet, { instance_id: null });
  }
  for (const ip of rack.instanceIps.where("instance_id", instance.id)) rack.instanceIps.delete(ip);
  for (const group of [...rack.affinityGroups.all(), ...rack.antiAffinityGroups.all()]) {
    group.internal.members.delete(instance);
  }
  rack.interfaces.deleteIn(instance.id);
  rack.instances.delete(instance);
}

export function serveInstances(api: Router, rack: Rack): void {
  const { instances, projects, sshKeys } = rack;

  instances.serveReads(api, "instances");
  api.post("instances", 201, (call) => {
    const request = call.body(instanceCreate);
    const instance = createInstance(rack, projects.selected(call).id, request);
    try {
      if (request.start) start(rack, instance);
    } catch (error) {
      // The create has succeeded, and the server only logs why the instance stays stopped.
      if (!(error instanceof OxideError)) throw error;
    }
    return instance;
  });
  api.put("instances/:id", (call) => updateInstance(rack, instances.at(call), call.body(instanceUpdate)));
  api.delete("instances/:id", (call) => {
    const instance = instances.at(call);
    requireStopped(instance, "cannot delete instance: instance is running or has not yet fully stopped");
    deleteInstance(rack, instance);
  });
  api.get("instances/:id/ssh-public-keys", (call) =>
    call.page(instances.at(call).internal.sshKeys.filter((key) => sshKeys.has(key))),
  );
}
