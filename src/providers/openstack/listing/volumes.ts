import { type Volume, volumes } from "../blockstorage/api.ts";
import { CINDER_KEYS } from "../blockstorage/volume/plan.ts";
import { type Server, servers } from "../compute/api.ts";
import { isFirstDisk } from "../compute/instance/block-devices.ts";
import { type Found, found, type Listing } from "./listing.ts";
import { byId, type Survey } from "./survey.ts";

export interface BootDisk {
  readonly volume: Volume;
  readonly isDeletedWithServer: boolean;
  /** The image of a volume that Nova made for the server, and that is therefore no resource of its own. */
  readonly imageId?: string;
}

/** By the id of each server that boots from a volume, that volume, if Cinder shows which it is. */
export async function bootDisks(survey: Survey): Promise<ReadonlyMap<string, BootDisk>> {
  if (!(await survey.offers("compute")) || !(await survey.offers("block-storage"))) return new Map();
  const known = byId(await survey.own(volumes));
  const disks = new Map<string, BootDisk>();
  for (const server of (await survey.own(servers)).filter(({ image }) => image === "")) {
    const candidates = attachedTo(server).flatMap(({ id, delete_on_termination = false }) => {
      const volume = known.get(id);
      const isFirst = volume?.attachments?.some((at) => at.server_id === server.id && isFirstDisk(at.device));
      if (!volume || !isFirst) return [];
      const isNovas = delete_on_termination && !volume.name;
      const imageId = isNovas ? volume.volume_image_metadata?.image_id : undefined;
      return [{ volume, isDeletedWithServer: delete_on_termination, imageId }];
    });
    const [disk, other] = candidates.length > 1 ? candidates.filter((it) => it.volume.bootable === "true") : candidates;
    if (disk && !other) disks.set(server.id, disk);
  }
  return disks;
}

function attachedTo(server: Server): NonNullable<Server["os-extended-volumes:volumes_attached"]> {
  return server["os-extended-volumes:volumes_attached"] ?? [];
}

const volume: Listing = {
  type: "openstack_blockstorage_volume_v3",
  service: "block-storage",
  target: "volume",
  // With a reference to its source, replacing the source would replace the volume and lose its data.
  chosen: ["snapshot_id", "source_vol_id", "image_id", "backup_id"],
  usual: { availability_zone: ["nova"], volume_type: ["__DEFAULT__"] },
  async find(survey) {
    const disks = await survey.once(bootDisks);
    return (await survey.own(volumes)).map((object): Found => {
      const { server_id, device } = object.attachments?.[0] ?? {};
      const boot = disks.get(server_id ?? "");
      const isBoot = boot?.volume.id === object.id;
      const metadata = Object.entries(object.metadata ?? {}).filter(([key]) => !CINDER_KEYS.includes(key));
      return {
        ...found(object),
        parent: ["server", server_id],
        words: [["server", server_id], isBoot ? "boot" : device?.split("/").at(-1)],
        leftOut: isBoot && boot.imageId ? "Nova made it, and deletes it with its server" : undefined,
        arrange: () => ({ metadata: Object.fromEntries(metadata) }),
      };
    });
  },
};

const attachment: Listing = {
  type: "openstack_compute_volume_attach_v2",
  service: "compute",
  references: { instance_id: "server", volume_id: "volume" },
  chosen: ["device"],
  async find(survey) {
    const disks = await survey.once(bootDisks);
    return (await survey.own(servers)).flatMap((server) => {
      const boot = disks.get(server.id);
      const isBootUnknown = server.image === "" && !boot;
      return attachedTo(server)
        .filter(({ id }) => id !== boot?.volume.id)
        .map(
          ({ id }): Found => ({
            id: `${server.id}/${id}`,
            parent: ["server", server.id],
            words: [["volume", id]],
            leftOut: isBootUnknown ? "It may be the boot disk of its server, which cannot be detached" : undefined,
          }),
        );
    });
  },
};

export const volumeListings: readonly Listing[] = [volume, attachment];
