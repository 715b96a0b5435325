import { randomBytes, randomUUID } from "node:crypto";
import { accepted, type Call, type Caller, owns, type Reply, requireAdmin } from "../../api/call.ts";
import { ApiError, badRequest, fail, forbidden, unsupported, withStatus } from "../../api/errors.ts";
import { preciseTimestamp, timestamp } from "../../api/values.ts";
import type { SecurityGroup } from "../../network/model.ts";
import { ZONE } from "../../region.ts";
import { createVolume } from "../../volume/volume-create.ts";
import type { Server } from "../model.ts";
import { chooseHost, NO_VALID_HOST } from "../scheduler.ts";
import { HOSTS, type Nova } from "../state.ts";
import { addBlockDevice, setState } from "./block-devices.ts";
import { planDisks, type VolumePlan } from "./boot-disks.ts";
import { planPorts } from "./boot-networks.ts";
import { type BootRequest, readBootRequest, readSchedulerHints } from "./boot-request.ts";
import { checkMetadataQuota } from "./metadata.ts";
import { findSecurityGroup, type PortPlan, plug, portsOf, unplug } from "./ports.ts";
import { startTask } from "./tasks.ts";

interface Build {
  readonly hosts: readonly string[];
  readonly ports: readonly PortPlan[];
  readonly groups: readonly SecurityGroup[];
  readonly volumes: readonly VolumePlan[];
}

export function newPassword(): string {
  return randomBytes(9).toString("base64url");
}

export function checkKeyName(nova: Nova, caller: Caller, name: string | null | undefined): void {
  if (name && !nova.keyPairs.get(`${caller.userId}/${name}`)) throw badRequest("Invalid key_name provided.");
}

/** Refuses what Nova's API refuses. What only the scheduler or the host finds out ends in a server in ERROR. */
export function boot(nova: Nova, call: Call): Reply {
  const { caller } = call;
  const { projectId, userId } = caller;
  const request = readBootRequest(call);
  const { hints, groupId } = readSchedulerHints(call);
  if ((request.min_count ?? 1) > 1 || (request.max_count ?? 1) > 1) throw unsupported("several servers in one request");
  const hosts = allowedHosts(caller, request);
  const flavor = withStatus(400, () => nova.findFlavor(request.flavorRef, caller));
  const { image, volumes } = planDisks(nova, call, request, flavor);
  checkMetadataQuota(nova, projectId, request.metadata);
  const groupNames = [...new Set(request.security_groups?.flatMap(({ name }) => name ?? []))];
  const groups = groupNames.map(
    (name) =>
      findSecurityGroup(nova, projectId, name) ??
      fail(badRequest(`Unable to find security_group with name or id '${name}'`)),
  );
  const ports = planPorts(nova, caller, request);
  checkKeyName(nova, caller, request.key_name);
  if (groupId) checkGroup(nova, caller, groupId);
  nova.checkQuota(projectId, { instances: 1, cores: flavor.vcpus, ram: flavor.ram });

  const id = randomUUID();
  const server = nova.servers.add({
    id,
    number: nova.nextNumber(),
    name: request.name,
    description: request.description ?? (call.version.atLeast("2.19") ? null : request.name),
    hostname: request.hostname ?? (hostnameFrom(request.name) || `Server-${id}`),
    projectId,
    userId,
    vmState: "building",
    taskState: null,
    flavor: { ...flavor },
    image,
    keyName: request.key_name ?? null,
    userData: request.user_data ?? null,
    configDrive: request.config_drive ?? false,
    diskConfig: request["OS-DCF:diskConfig"] ?? "MANUAL",
    accessIPv4: request.accessIPv4 ?? "",
    accessIPv6: request.accessIPv6 ?? "",
    metadata: request.metadata ?? {},
    tags: request.tags?.toSorted() ?? [],
    requestedZone: request.availability_zone ? ZONE : null,
    schedulerHints: hints,
    groupId: groupId ?? null,
    host: null,
    beforeResize: null,
    fault: null,
    created: timestamp(),
    updated: timestamp(),
    launchedAt: null,
  });
  build(nova, call, server, { hosts, ports, groups, volumes });
  return accepted({
    server: {
      id,
      links: nova.links("servers", id),
      "OS-DCF:diskConfig": server.diskConfig,
      security_groups: request.security_groups ?? [{ name: "default" }],
      adminPass: request.adminPass ?? newPassword(),
    },
  });
}

function build(nova: Nova, call: Call, server: Server, { hosts, ports, groups, volumes }: Build): void {
  const { caller } = call;
  for (const plan of volumes) if ("volume" in plan) addBlockDevice(nova, server, plan.volume, plan);

  function schedule(): Partial<Server> {
    return { host: chooseHost(nova, server, server.flavor, hosts) ?? fail(new ApiError(500, NO_VALID_HOST)) };
  }

  function allocate(): Partial<Server> {
    let stage = "Failed to allocate the network(s), not rescheduling.";
    try {
      for (const plan of ports) plug(nova, caller, server, plan, groups);
      stage = "Failure prepping block device.";
      for (const plan of volumes) {
        if ("create" in plan) addBlockDevice(nova, server, createVolume(nova.cinder, caller, plan.create), plan);
      }
      return {};
    } catch (error) {
      throw error instanceof ApiError
        ? new ApiError(500, `Build of instance ${server.id} aborted: ${stage} ${error.message}`)
        : error;
    }
  }

  function spawn(): Partial<Server> {
    for (const device of nova.blockDevices.where("server", server)) setState(nova, device, "attached");
    return { vmState: "active", launchedAt: preciseTimestamp() };
  }

  startTask(nova, call, server, {
    action: "create",
    steps: [
      { taskState: "scheduling", run: schedule },
      { taskState: "networking", run: allocate },
      { taskState: "spawning", run: spawn },
    ],
    onFailure(message) {
      for (const port of portsOf(nova, server)) unplug(nova, port);
      return { vmState: "error", host: null, fault: { code: 500, message, created: timestamp() } };
    },
  });
}

/** The hosts that the zone, which may be `zone:host:node`, and the named host or hypervisor leave. */
function allowedHosts(caller: Caller, request: BootRequest): readonly string[] {
  const [zone, ...forced] = request.availability_zone?.split(":") ?? [];
  const requested = [request.host, request.hypervisor_hostname].filter((name) => name !== undefined);
  if (forced.length > 0 && requested.length > 0) {
    throw badRequest(
      "Using a host or node in availability_zone is mutually exclusive with host and hypervisor_hostname.",
    );
  }
  if (forced.length > 0) requireAdmin(caller, "os_compute_api:servers:create:forced_host");
  if (requested.length > 0) requireAdmin(caller, "compute:servers:create:requested_destination");
  if (zone && zone !== ZONE) throw badRequest("The requested availability zone is not available");
  const unknown = requested.find((name) => !HOSTS.includes(name));
  if (unknown) throw badRequest(`Compute host ${unknown} could not be found.`);
  return HOSTS.filter((host) => [...forced, ...requested].every((name) => name === "" || name === host));
}

function checkGroup(nova: Nova, caller: Caller, id: string): void {
  const group = nova.groups.get(id);
  if (!group || !owns(caller, group.projectId)) throw badRequest(`Instance group ${id} could not be found.`);
  if (!nova.quotas.allows(caller.projectId, "server_group_members", nova.servers.count("groupId", id) + 1)) {
    throw forbidden("Quota exceeded, too many servers in group");
  }
}

function hostnameFrom(name: string): string {
  return name
    .replace(/[ _.]/g, "-")
    .replace(/[^\w-]/g, "")
    .toLowerCase()
    .slice(0, 63)
    .replace(/^-+|-+$/g, "");
}
