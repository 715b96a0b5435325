import { createHash } from "node:crypto";
import { pick } from "../../../core/json.ts";
import type { Call } from "../../api/call.ts";
import { ZONE } from "../../region.ts";
import type { Server, VmState } from "../model.ts";
import type { Nova } from "../state.ts";
import { portsOf } from "./ports.ts";

const STATES: Readonly<Record<VmState, { status: string; power: number }>> = {
  building: { status: "BUILD", power: 0 },
  active: { status: "ACTIVE", power: 1 },
  stopped: { status: "SHUTOFF", power: 4 },
  paused: { status: "PAUSED", power: 3 },
  suspended: { status: "SUSPENDED", power: 7 },
  rescued: { status: "RESCUE", power: 1 },
  resized: { status: "VERIFY_RESIZE", power: 1 },
  shelved: { status: "SHELVED", power: 4 },
  shelved_offloaded: { status: "SHELVED_OFFLOADED", power: 4 },
  error: { status: "ERROR", power: 0 },
};

/** The tasks that show in the status. During any other, the server keeps its old one. */
const TASK_STATUSES: Readonly<Record<string, string>> = {
  rebuilding: "REBUILD",
  resize_prep: "RESIZE",
  resize_finish: "RESIZE",
  resize_reverting: "REVERT_RESIZE",
  rebooting: "REBOOT",
  rebooting_hard: "HARD_REBOOT",
};

export function statusOf({ vmState, taskState }: Server): string {
  return TASK_STATUSES[taskState ?? ""] ?? STATES[vmState].status;
}

export function hostId({ projectId, host }: Server): string {
  return host
    ? createHash("sha224")
        .update(projectId + host)
        .digest("hex")
    : "";
}

/** A server as `GET /servers/detail` lists it. */
export function listedView(nova: Nova, call: Call, server: Server): Record<string, unknown> {
  return { ...basicView(nova, call, server), ...extendedView(nova, call, server) };
}

/** A server as `GET /servers/ID` shows it. */
export function shownView(nova: Nova, call: Call, server: Server): object {
  return { ...listedView(nova, call, server), ...groupsView(nova, call, server) };
}

/** A server in the reply to an update or a rebuild, which before 2.75 says less. */
export function changedView(nova: Nova, call: Call, server: Server): object {
  if (call.version.atLeast("2.75")) return shownView(nova, call, server);
  return { ...basicView(nova, call, server), ...groupsView(nova, call, server) };
}

function basicView(nova: Nova, call: Call, server: Server): object {
  const { version } = call;
  const { flavor, image } = server;
  const status = statusOf(server);
  const bookmark = (collection: string, id: string): object => ({ id, links: nova.links(collection, id).slice(1) });
  return {
    ...pick(server, "id", "name", "metadata", "created", "updated", "accessIPv4", "accessIPv6"),
    status,
    tenant_id: server.projectId,
    user_id: server.userId,
    hostId: hostId(server),
    image: image
      ? { ...bookmark("images", image.id), ...version.since("2.98", { properties: imageProperties(server) }) }
      : "",
    flavor: version.atLeast("2.47")
      ? {
          ...pick(flavor, "vcpus", "ram", "disk", "ephemeral", "swap"),
          original_name: flavor.name,
          extra_specs: flavor.extraSpecs,
        }
      : bookmark("flavors", flavor.id),
    addresses: addresses(nova, server),
    links: nova.links("servers", server.id),
    "OS-DCF:diskConfig": server.diskConfig,
    ...(["ACTIVE", "BUILD", "REBUILD", "RESIZE", "VERIFY_RESIZE"].includes(status) && { progress: 0 }),
    ...(status === "ERROR" && server.fault && { fault: server.fault }),
    ...version.since("2.9", { locked: false }),
    ...version.since("2.19", pick(server, "description")),
    ...version.since("2.26", pick(server, "tags")),
    ...version.since("2.63", { trusted_image_certificates: null }),
    ...version.since("2.73", { locked_reason: null }),
  };
}

function extendedView(nova: Nova, call: Call, server: Server): object {
  const { version, caller } = call;
  const groupIds = portsOf(nova, server).flatMap((port) => port.security_groups);
  const isResizedWhileOff = server.vmState === "resized" && server.beforeResize?.vmState === "stopped";
  return {
    "OS-EXT-AZ:availability_zone": server.host ? ZONE : (server.requestedZone ?? ""),
    config_drive: server.configDrive ? "True" : "",
    key_name: server.keyName,
    "OS-SRV-USG:launched_at": server.launchedAt,
    "OS-SRV-USG:terminated_at": null,
    "OS-EXT-STS:task_state": server.taskState,
    "OS-EXT-STS:vm_state": server.vmState,
    "OS-EXT-STS:power_state": STATES[isResizedWhileOff ? "stopped" : server.vmState].power,
    "os-extended-volumes:volumes_attached": nova.blockDevices.where("server", server).map((device) => ({
      id: device.volume.id,
      ...version.since("2.3", { delete_on_termination: device.deleteOnTermination }),
    })),
    // A group is named once for each port that has it.
    ...(groupIds.length > 0 && {
      security_groups: groupIds.map((id) => pick(nova.neutron.securityGroups.referenced(id), "name")),
    }),
    ...version.since("2.90", { "OS-EXT-SRV-ATTR:hostname": server.hostname }),
    ...version.since("2.96", { pinned_availability_zone: server.requestedZone }),
    ...version.since("2.100", { scheduler_hints: server.schedulerHints }),
    ...(caller.isAdmin && adminView(call, server)),
  };
}

function adminView({ version }: Call, server: Server): object {
  const serial = server.number.toString(16).padStart(8, "0");
  return {
    "OS-EXT-SRV-ATTR:host": server.host,
    "OS-EXT-SRV-ATTR:hypervisor_hostname": server.host,
    "OS-EXT-SRV-ATTR:instance_name": `instance-${serial}`,
    ...version.since("2.3", {
      "OS-EXT-SRV-ATTR:reservation_id": `r-${serial}`,
      "OS-EXT-SRV-ATTR:launch_index": 0,
      "OS-EXT-SRV-ATTR:hostname": server.hostname,
      "OS-EXT-SRV-ATTR:kernel_id": "",
      "OS-EXT-SRV-ATTR:ramdisk_id": "",
      "OS-EXT-SRV-ATTR:root_device_name": "/dev/sda",
      "OS-EXT-SRV-ATTR:user_data": server.userData,
    }),
    ...version.since("2.16", { host_status: server.host ? "UP" : "" }),
  };
}

function groupsView(nova: Nova, { version }: Call, { groupId }: Server): object {
  return version.since("2.71", { server_groups: nova.groups.get(groupId) ? [groupId] : [] });
}

function imageProperties({ image, flavor }: Server): object {
  return {
    ...image?.properties,
    min_ram: String(image?.min_ram),
    min_disk: String(Math.max(image?.min_disk ?? 0, flavor.disk)),
    disk_format: image?.disk_format,
    container_format: image?.container_format,
    base_image_ref: image?.id,
  };
}

/** Fixed and floating addresses by the name of their network. */
export function addresses(nova: Nova, server: Server): Record<string, { addr: string; version: number }[]> {
  const { networks, floatingIps } = nova.neutron;
  const byNetwork = new Map<string, { addr: string; version: number }[]>();
  for (const port of server.vmState === "building" ? [] : portsOf(nova, server)) {
    const entry = (addr: string, type: string): { addr: string; version: number } => {
      const extras = { "OS-EXT-IPS:type": type, "OS-EXT-IPS-MAC:mac_addr": port.mac_address };
      return { version: addr.includes(":") ? 6 : 4, addr, ...extras };
    };
    const { name } = networks.referenced(port.network_id);
    const entries = [
      ...port.fixed_ips.map((ip) => entry(ip.ip_address, "fixed")),
      ...floatingIps.where("port_id", port.id).map((ip) => entry(ip.floating_ip_address, "floating")),
    ];
    if (entries.length > 0) byNetwork.set(name, [...(byNetwork.get(name) ?? []), ...entries]);
  }
  return Object.fromEntries(byNetwork);
}
