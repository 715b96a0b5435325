import { randomUUID } from "node:crypto";
import type { Call } from "../api/call.ts";
import { badRequest, fail, forbidden, notFound } from "../api/errors.ts";
import { boolean, integer, openObject, record, type Schema, string } from "../api/schema.ts";
import { ZONE } from "../region.ts";
import { findOwn, type Manila, ownedBy, SHARE_TYPES, type Share, type ShareType, type Snapshot } from "./state.ts";
import { bodyOf, invalidInput, text } from "./wire.ts";

const PROTOCOLS = ["NFS", "CIFS"];
/** The GiB that the back end has room for in one share. */
export const LARGEST_SHARE: number = 10_000;
export const NO_ROOM: string = "No storage could be allocated for this share request, Capacity filter didn't succeed.";

export const metadata: Schema<Record<string, string>> = record(string({ min: 1 }), (value, field) =>
  value ? string({ max: 1023 })(value, field) : fail(badRequest("Metadata property value is blank.")),
);

const createSchema = openObject(
  {
    name: text,
    description: text,
    size: integer(-Infinity),
    share_proto: string(),
    share_type: text,
    share_network_id: text,
    snapshot_id: text,
    availability_zone: text,
    is_public: boolean,
    metadata,
  },
  "size",
  "share_proto",
);

export function checkPublic({ caller }: Call, isPublic: boolean | undefined): void {
  if (isPublic && !caller.isAdmin) throw forbidden("User is not authorized to set 'is_public' to True in the request.");
}

export function createShare(manila: Manila, call: Call): Share {
  const { caller } = call;
  const input = bodyOf(call, "share", createSchema);
  const { size, availability_zone, snapshot_id } = input;
  checkPublic(call, input.is_public);
  if (availability_zone && availability_zone !== ZONE) {
    throw notFound(`Availability zone ${availability_zone} could not be found.`);
  }
  const snapshot = snapshot_id
    ? findOwn(manila.snapshots, snapshot_id, caller, notFound(`Snapshot ${snapshot_id} could not be found.`))
    : undefined;
  const type = input.share_type ? typeCalled(input.share_type) : (snapshot?.share.type ?? SHARE_TYPES[0]);
  const networkId = input.share_network_id || (snapshot?.share.share_network_id ?? null);
  if (networkId) manila.findNetwork(networkId, caller);
  if (type.hasServers && !networkId) {
    throw badRequest("Share network must be set when the driver_handles_share_servers is true.");
  }
  if (size <= 0) throw invalidInput(`Share size '${size}' must be an integer and greater than 0`);
  if (snapshot) checkSource(snapshot, size, type, networkId);
  if (!PROTOCOLS.includes(input.share_proto.toUpperCase())) {
    throw invalidInput(
      `Invalid share protocol provided: ${input.share_proto.toUpperCase()}. It is either disabled or unsupported. ` +
        "Available protocols: ['NFS', 'CIFS']",
    );
  }

  const share = manila.shares.add({
    ...ownedBy(caller, input),
    status: "creating",
    size,
    share_proto: input.share_proto.toUpperCase(),
    is_public: input.is_public ?? false,
    metadata: input.metadata ?? {},
    snapshot_id: snapshot?.id ?? null,
    share_network_id: networkId,
    availability_zone: availability_zone || null,
    type,
    paths: [],
  });
  manila.region.clock.later(() => build(manila, share));
  return share;
}

function typeCalled(nameOrId: string): ShareType {
  return SHARE_TYPES.find(({ id, name }) => [id, name].includes(nameOrId)) ?? fail(notFound("Share type not found."));
}

function checkSource(snapshot: Snapshot, size: number, type: ShareType, networkId: string | null): void {
  if (networkId !== snapshot.share.share_network_id) {
    throw badRequest("Share network ID should be the same as snapshot's parent share's or empty");
  }
  if (snapshot.status !== "available") throw badRequest("Invalid share snapshot: status must be 'available'.");
  if (size < snapshot.size) throw invalidInput(`Share size '${size}' must be equal or greater than snapshot size`);
  if (type !== snapshot.share.type) {
    throw invalidInput(
      "Invalid share type specified: the requested share type must match the type of the source share",
    );
  }
}

export function leaveMessage(manila: Manila, { id, project_id }: Share, message: string): void {
  manila.messages.add({ id: randomUUID(), project_id, resource_id: id, user_message: message });
}

function build(manila: Manila, share: Share): void {
  const obstacle = share.size > LARGEST_SHARE ? NO_ROOM : startServer(manila, share);
  if (obstacle) {
    leaveMessage(manila, share, `allocate host: ${obstacle}`);
    manila.shares.update(share, { status: "error" });
    return;
  }
  const paths = ["10.0.0.10", "10.0.0.20"].map((address) => `${address}:/shares/${share.id}`);
  manila.shares.update(share, { status: "available", availability_zone: ZONE, paths });
}

/** Returns the reason if it cannot. A server takes no ports from the subnet here. */
function startServer({ networks, neutron }: Manila, share: Share): string | undefined {
  const network = networks.get(share.share_network_id);
  if (!network) return undefined;
  if (!share.type.hasServers) return "Driver does not expect share-network to be provided with current configuration.";
  const subnet = neutron.subnets.get(network.neutron_subnet_id);
  if (subnet?.network_id !== network.neutron_net_id) return "Could not find an existing share server or allocate one.";
  const [segment] = neutron.segments.where("network_id", subnet.network_id);
  const { network_type, segmentation_id } = segment ?? {};
  networks.update(network, { cidr: subnet.cidr, ip_version: subnet.ip_version, network_type, segmentation_id });
  return undefined;
}
