/** Turns `imageRef` and `block_device_mapping_v2` into the disks of a new server. */
import type { Call, Caller } from "../../api/call.ts";
import { type ApiError, badRequest, fail, forbidden, unsupported, withStatus } from "../../api/errors.ts";
import { type Image, imageGigabytes } from "../../image/state.ts";
import type { Volume } from "../../volume/state.ts";
import type { VolumeRequest } from "../../volume/volume-create.ts";
import type { BlockDevice, Flavor } from "../model.ts";
import type { Nova } from "../state.ts";
import { checkUsable } from "./block-devices.ts";
import type { BootRequest, DeviceRequest } from "./boot-request.ts";

/** One wanted volume: the user's, or a new one. */
export type VolumePlan = ({ readonly volume: Volume } | { readonly create: VolumeRequest }) &
  Pick<BlockDevice, "tag" | "isRoot" | "deleteOnTermination">;

export interface Disks {
  /** What `imageRef` names. The server reports it even if its root disk is a volume. */
  readonly image: Image | null;
  readonly volumes: readonly VolumePlan[];
}

const invalidMapping = (reason: string): ApiError => badRequest(`Block Device Mapping is Invalid: ${reason}`);

export function planDisks(nova: Nova, call: Call, request: BootRequest, flavor: Flavor): Disks {
  if (request.block_device_mapping?.length) throw unsupported("block_device_mapping, only block_device_mapping_v2");
  const devices = request.block_device_mapping_v2 ?? [];
  if (!request.imageRef && devices.length === 0) throw badRequest("Missing imageRef attribute");
  for (const device of devices) checkDevice(device, request.imageRef);
  const volumes = devices
    .filter((device) => device.destination_type === "volume")
    .map((device) => planVolume(nova, call, device));
  const existing = volumes.flatMap((plan) => ("volume" in plan ? [plan.volume] : []));
  if (new Set(existing).size < existing.length) throw invalidMapping("A volume may be attached only once.");

  const image = request.imageRef ? findImage(nova, call.caller, request.imageRef) : null;
  const indexes = devices.map((device) => device.boot_index ?? -1).filter((index) => index >= 0);
  // `imageRef` alone is a boot device only when there is no mapping at all.
  if (devices.length === 0) indexes.push(0);
  if (indexes.length === 0 || !indexes.toSorted((a, b) => a - b).every((index, position) => index === position)) {
    throw invalidMapping("Boot sequence for the instance and image/block device mapping combination is not valid.");
  }
  checkLocalDisks(devices, flavor);

  if (!image || volumes.some((plan) => plan.isRoot)) return { image, volumes };
  if (flavor.disk === 0 && !call.caller.isAdmin)
    throw forbidden("Only volume-backed servers are allowed for flavors with zero disk.");
  checkFit(image, flavor);
  return { image, volumes };
}

export function findImage(nova: Nova, caller: Caller, id: string): Image {
  const image = nova.glance.visible(id, caller) ?? fail(badRequest("Can not find requested image"));
  return image.status === "active" ? { ...image } : fail(badRequest(`Image ${id} is not active.`));
}

export function checkFit(image: Image, flavor: Flavor): void {
  const bytes = flavor.disk * 2 ** 30;
  if (flavor.ram < image.min_ram) throw badRequest("Flavor's memory is too small for requested image.");
  if (flavor.disk === 0) return;
  if (bytes < (image.size ?? 0)) {
    throw badRequest(
      `Flavor's disk is too small for requested image. Flavor disk is ${bytes} bytes, image is ${image.size} bytes.`,
    );
  }
  if (flavor.disk < image.min_disk) {
    throw badRequest(
      `Flavor's disk is smaller than the minimum size specified in image metadata. Flavor disk is ${bytes} bytes, ` +
        `minimum size is ${image.min_disk * 2 ** 30} bytes.`,
    );
  }
}

function checkDevice(device: DeviceRequest, imageRef: string | undefined): void {
  const { source_type: source, destination_type: destination } = device;
  if (!source) throw invalidMapping("Invalid source_type field.");
  if (source === "blank" && device.uuid) throw invalidMapping("Invalid device UUID.");
  if (source !== "blank" && !device.uuid) throw invalidMapping("Missing device UUID.");
  if (device.volume_type && (source === "volume" || destination !== "volume")) {
    throw invalidMapping("Specifying volume type to existing volume or to a local disk is not supported.");
  }
  if (destination === "volume" || source === "blank") return;
  if (source !== "image") throw invalidMapping(`Mapping ${source} to local is not supported.`);
  if ((imageRef && device.uuid !== imageRef) || device.boot_index !== 0)
    throw invalidMapping("Mapping image to local is not supported.");
}

function checkLocalDisks(devices: readonly DeviceRequest[], flavor: Flavor): void {
  const blanks = devices.filter((device) => device.source_type === "blank" && device.destination_type !== "volume");
  const swaps = blanks.filter((device) => device.guest_format === "swap");
  const total = (disks: readonly DeviceRequest[]): number =>
    disks.reduce((sum, disk) => sum + (disk.volume_size ?? 0), 0);
  if (total(blanks) - total(swaps) > flavor.ephemeral) {
    throw badRequest(
      "Ephemeral disks requested are larger than the instance type allows. If no size is given in one block device " +
        "mapping, flavor ephemeral size will be used.",
    );
  }
  if (swaps.length > 1) throw invalidMapping("More than one swap drive requested.");
  if (total(swaps) > flavor.swap) throw badRequest("Swap drive requested is larger than instance type allows.");
}

function planVolume(nova: Nova, call: Call, device: DeviceRequest): VolumePlan {
  const { cinder } = nova;
  const { caller } = call;
  const { source_type: source, uuid = "", volume_size: size, volume_type } = device;
  const placement = {
    tag: device.tag ?? null,
    isRoot: device.boot_index === 0,
    deleteOnTermination: device.delete_on_termination ?? false,
  };
  if (source === "volume") {
    const volume = withStatus(400, () => cinder.findVolume(uuid, caller));
    if (placement.isRoot && !volume.bootable) throw badRequest(`Block Device ${uuid} is not bootable.`);
    checkUsable(call, volume);
    return { ...placement, volume };
  }
  if (volume_type && !cinder.visibleType(volume_type, caller))
    throw badRequest(`Volume type ${volume_type} could not be found.`);
  const create = { name: "", description: "", size, volume_type };
  if (source === "snapshot") {
    withStatus(400, () => cinder.findSnapshot(uuid, caller));
    return { ...placement, create: { ...create, snapshot_id: uuid } };
  }
  if (source === "blank") {
    if (!size) throw badRequest("Blank volumes (source: 'blank', dest: 'volume') need to have non-zero size");
    return { ...placement, create };
  }
  const image = nova.glance.visible(uuid, caller) ?? fail(invalidMapping(`failed to get image ${uuid}.`));
  if (image.status !== "active") throw badRequest(`Image ${uuid} is not active.`);
  if (!size) throw badRequest("Images with destination_type 'volume' need to have a non-zero size specified");
  if (placement.isRoot && size < Math.max(image.min_disk, imageGigabytes(image))) {
    throw badRequest(
      `Volume is smaller than the minimum size specified in image metadata. Volume size is ${size * 2 ** 30} bytes, ` +
        `minimum size is ${Math.max(image.min_disk, imageGigabytes(image)) * 2 ** 30} bytes.`,
    );
  }
  return { ...placement, create: { ...create, imageRef: uuid } };
}
