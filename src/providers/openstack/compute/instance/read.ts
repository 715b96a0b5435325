import type { Reading, Report, State } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { managedEntries, managedItems } from "../../managed.ts";
import { type Server, servers } from "../api.ts";
import { readFlavor, readImage } from "./flavor-and-image.ts";
import {
  accessAddress,
  addressesByNetwork,
  adoptInterfaces,
  blankInterface,
  describeInterfaces,
  portsOf,
} from "./interfaces.ts";
import { notesIn } from "./notes.ts";
import type { InstanceSchema } from "./schema.ts";
import { readSecurityGroups } from "./security-groups.ts";

type InstanceReport = Report<State<InstanceSchema>>;

export function isDeleted(server: Server | undefined): boolean {
  return !server || server.status === "DELETED" || server.status === "SOFT_DELETED";
}

export async function readInstance(cloud: Cloud, reading: Reading<InstanceSchema>): Promise<InstanceReport | null> {
  const { state, imported, memory } = reading;
  const server = await cloud.find(servers, state.id);
  if (!server || isDeleted(server)) return null;
  const power_state = server.status.toLowerCase();
  // Of a server in a cell that is down, Nova gives only a few fields, and not reliably.
  if (server.status === "UNKNOWN" && server.name === undefined) return { power_state };

  const notes = notesIn(memory);
  if (server.image !== undefined) notes.bootsFromVolume = !server.image;
  // Once our resize is over, the next one that awaits confirmation is somebody else's.
  if (!server.status.includes("RESIZE")) notes.resizing = undefined;
  const zone = server["OS-EXT-AZ:availability_zone"];
  const host = server["OS-EXT-SRV-ATTR:hypervisor_hostname"];
  notes.placement ??= {
    availability_zone: state.availability_zone || zone || null,
    hypervisor_hostname: state.hypervisor_hostname || host || null,
  };

  const [flavor, image, networking] = await Promise.all([
    readFlavor(cloud, server, state),
    readImage(cloud, server, state),
    readNetworking(cloud, server, reading),
  ]);
  return {
    ...flavor,
    ...image,
    ...networking,
    power_state,
    name: server.name,
    hostname: server["OS-EXT-SRV-ATTR:hostname"],
    key_pair: server.key_name,
    metadata: managedEntries(server.metadata, state.metadata, imported),
    all_metadata: server.metadata,
    tags: managedItems(server.tags, state.tags, imported),
    all_tags: server.tags,
    availability_zone: !zone || isInZone(state.availability_zone, zone) ? undefined : zone,
    hypervisor_hostname: host || undefined,
    ...readTimes(server),
  };
}

/** Spelt as the incumbent does, since they may feed outputs and other resources. */
export function readTimes({ created, updated }: Server): { created?: string; updated?: string } {
  const respell = (time: string | undefined): string | undefined => time?.replace(/T(.*)Z$/, " $1 +0000 UTC");
  return { created: respell(created), updated: respell(updated) };
}

/** `ZONE:HOST` and `:HOST` are requests that Nova reports as the zone alone. */
function isInZone(request: string | null, zone: string): boolean {
  return Boolean(request?.startsWith(`${zone}:`) || request?.startsWith(":"));
}

async function readNetworking(cloud: Cloud, server: Server, reading: Reading<InstanceSchema>): Promise<InstanceReport> {
  const { state, imported } = reading;
  const notes = notesIn(reading.memory);
  // A boot that timed out has no ports yet, and its blocks must wait for them.
  if (server.status === "BUILD" && !imported) return {};
  const attached = await portsOf(cloud, server, state.network);

  let blocks = state.network;
  if (imported) {
    blocks = attached.map(blankInterface);
    notes.claims = {};
  } else if (!notes.claims) {
    blocks = adoptInterfaces(blocks, attached, notes);
    // The incumbent gives a server that booted without interfaces a block for each one that others attach.
    if (state.network_mode === "none") notes.claims = {};
  }
  const network = await describeInterfaces(cloud, server, blocks, attached, notes);
  // Without a block, the interfaces of other resources are the only way in.
  const reachable =
    network.length > 0
      ? network
      : await describeInterfaces(cloud, server, attached.map(blankInterface), attached, notes);
  return {
    network,
    addresses: addressesByNetwork(network),
    access_ip_v4: server.accessIPv4 || (accessAddress(reachable, "fixed_ip_v4") as string),
    access_ip_v6: server.accessIPv6 || (accessAddress(reachable, "fixed_ip_v6") as string),
    security_groups: await readSecurityGroups(cloud, network, attached, state.security_groups, notes),
  };
}
