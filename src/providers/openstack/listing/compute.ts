import { keyPairs, type Server, serverGroups, servers } from "../compute/api.ts";
import { inGuestOrder } from "../compute/instance/interfaces.ts";
import { isDeleted } from "../compute/instance/read.ts";
import { isSameSet } from "../managed.ts";
import { type Port, ports, securityGroups } from "../networking/api.ts";
import { type Arguments, type Found, found, type Handle, type Key, type Listing } from "./listing.ts";
import { lookUp } from "./outsiders.ts";
import { userPorts } from "./ports.ts";
import { byId, groupBy, type Survey } from "./survey.ts";
import { type BootDisk, bootDisks } from "./volumes.ts";

const keyPair: Listing = {
  type: "openstack_compute_keypair_v2",
  service: "compute",
  chosen: ["user_id"],
  find: async (survey) =>
    (await survey.own(keyPairs)).map(({ name, public_key }) => ({
      id: name,
      name,
      handles: [["key pair", name, "name"]],
      note: "A key pair belongs to its user, in all projects.",
      arrange: () => ({ public_key: public_key?.trim() }),
    })),
};

const serverGroup: Listing = {
  type: "openstack_compute_servergroup_v2",
  service: "compute",
  target: "server group",
  find: async (survey) => (await survey.own(serverGroups)).map(found),
};

const server: Listing = {
  type: "openstack_compute_instance_v2",
  service: "compute",
  target: "server",
  references: {
    flavor_name: "flavor",
    image_name: "image",
    key_pair: "key pair",
    security_groups: "security group",
    "network.uuid": "network",
    "network.port": "port",
    "block_device.uuid": ["volume", "image"],
    "scheduler_hints.group": "server group",
  },
  chosen: ["hypervisor_hostname"],
  usual: { availability_zone: ["nova"] },
  async find(survey) {
    const attached = groupBy(await survey.own(ports), ({ device_id }) => device_id);
    const groups = await survey.own(serverGroups);
    const groupOf = new Map(groups.flatMap(({ id, members = [] }) => members.map((member) => [member, id])));
    const [given, disks] = await Promise.all([survey.once(userPorts), survey.once(bootDisks)]);
    const live = (await survey.own(servers)).filter((object) => !isDeleted(object));
    return live.map((object) => {
      const all = inGuestOrder(object, attached.get(object.id) ?? []);
      const made = all.filter(({ id }) => !given.has(id));
      return foundServer(survey, object, { all, made, boot: disks.get(object.id), group: groupOf.get(object.id) });
    });
  },
};

interface Belongings {
  readonly all: readonly Port[];
  /** The ports that Nova made. */
  readonly made: readonly Port[];
  readonly boot: BootDisk | undefined;
  readonly group: string | undefined;
}

function foundServer(survey: Survey, object: Server, belongings: Belongings): Found {
  const { all, made, boot, group } = belongings;
  const [groupIds, ...others] = all.filter((port) => port.port_security_enabled !== false).map(groupsOn);
  const areGroupsEven = others.every((ids) => isSameSet(ids, groupIds ?? []));
  const isOnBlock = (port: Port): boolean => made.includes(port);
  const hasGroups = made.some((port) => groupsOn(port).length > 0);
  return {
    ...found(object),
    handles: all.flatMap((port, index) => (isOnBlock(port) ? handlesOf(port, `network[${index}]`) : [])),
    needs: [
      ...made.flatMap(({ fixed_ips = [] }) => fixed_ips.map(({ subnet_id }): Key => ["subnet", subnet_id])),
      ...made.flatMap(groupsOn).map((id): Key => ["security group", id]),
      ...all.map(({ id }): Key => ["trunk on", id]),
    ],
    leftOut: object.name === undefined || object.status === "BUILD" ? `It is in status ${object.status}` : undefined,
    note: hasGroups && !areGroupsEven ? "Its ports differ in their security groups, so none are set here." : undefined,
    arrange: async (imported) => ({
      ...(await originsOf(survey, imported)),
      hostname: isDerived(imported.hostname, object.name) ? null : imported.hostname,
      network: all.map((port) => (isOnBlock(port) ? { uuid: port.network_id } : { port: port.id })),
      network_mode: all.length === 0 ? "none" : null,
      security_groups: hasGroups && areGroupsEven ? await groupNames(survey, groupIds ?? []) : null,
      block_device: boot ? [blockDeviceOf(boot)] : null,
      scheduler_hints: group ? [{ group }] : null,
      power_state: /^(shutoff|paused|shelved_offloaded)$/.test(String(imported.power_state))
        ? imported.power_state
        : null,
    }),
  };
}

function groupsOn({ security_groups = [] }: Port): readonly string[] {
  return security_groups;
}

function handlesOf({ id, fixed_ips = [] }: Port, block: string): Handle[] {
  const first = (isV6: boolean) => fixed_ips.find(({ ip_address }) => ip_address.includes(":") === isV6)?.ip_address;
  return [
    ["port", id, `${block}.port`],
    ["address", first(false), `${block}.fixed_ip_v4`],
    ["address", first(true), `${block}.fixed_ip_v6`],
  ];
}

/**
 * The flavor and the image by name, where that finds them. A data source's id would resize or rebuild the server on the
 * day that the cloud puts a new one under the same name.
 */
async function originsOf(survey: Survey, { flavor_name, image_name, image_id }: Arguments): Promise<Arguments> {
  const image = typeof image_name === "string" && (await lookUp(survey, "image", image_name));
  return {
    ...(flavor_name ? { flavor_id: null } : {}),
    ...(image && image.id === image_id ? { image_id: null } : { image_name: null }),
  };
}

/** Nova makes a host name of a server's name by dropping or replacing what does not belong in one. */
function isDerived(hostname: unknown, name = ""): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  return typeof hostname !== "string" || /^server-[\da-f-]{36}$/i.test(hostname) || letters(hostname) === letters(name);
}

/** Each group's name, or its id if the name is not its alone. Null for a lone `default`, which Nova gives unasked. */
async function groupNames(survey: Survey, ids: readonly string[]): Promise<string[] | null> {
  const names = await survey.once(uniqueGroupNames);
  const spelt = ids.map((id) => names.get(id)?.name || id);
  return isSameSet(spelt, ["default"]) ? null : spelt;
}

async function uniqueGroupNames(survey: Survey): Promise<ReadonlyMap<unknown, { readonly name?: string }>> {
  const namesakes = groupBy(await survey.own(securityGroups), ({ name }) => name);
  return byId([...namesakes.values()].filter(({ length }) => length === 1).flat());
}

function blockDeviceOf({ volume, imageId, isDeletedWithServer }: BootDisk): Arguments {
  const source = imageId
    ? { source_type: "image", uuid: imageId, volume_size: volume.size }
    : { source_type: "volume", uuid: volume.id };
  const volume_type = imageId && volume.volume_type !== "__DEFAULT__" ? volume.volume_type : null;
  return { ...source, volume_type, destination_type: "volume", delete_on_termination: isDeletedWithServer };
}

export const computeListings: readonly Listing[] = [keyPair, serverGroup, server];
