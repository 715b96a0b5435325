import { randomUUID } from "node:crypto";
import type { Caller } from "../api/call.ts";
import { badRequest, fail } from "../api/errors.ts";
import { preciseTimestamp } from "../api/values.ts";
import { type Image, imageGigabytes } from "../image/state.ts";
import { ZONE } from "../region.ts";
import { type Cinder, invalidInput, invalidVolume, type Metadata, type Volume } from "./state.ts";

export interface VolumeRequest {
  readonly size?: number | null;
  readonly name?: string | null;
  readonly description?: string | null;
  readonly metadata?: Metadata | null;
  readonly volume_type?: string | null;
  readonly availability_zone?: string | null;
  readonly snapshot_id?: string | null;
  readonly source_volid?: string | null;
  readonly imageRef?: string | null;
}

/** What a new volume takes over from its source. */
type Inherited = Partial<Pick<Volume, "size" | "type" | "bootable" | "imageMetadata">>;

export function createVolume(cinder: Cinder, caller: Caller, request: VolumeRequest): Volume {
  const wantedType = request.volume_type ? cinder.findType(request.volume_type, caller) : undefined;
  const inherited = readSource(cinder, caller, request);
  const size =
    request.size ??
    inherited.size ??
    fail(
      badRequest("The server could not comply with the request since it is either malformed or otherwise incorrect."),
    );
  const zone = request.availability_zone;
  if (zone && zone !== ZONE) throw badRequest(`Availability zone '${zone}' is invalid.`);
  cinder.checkVolumeSize(caller.projectId, size);
  const type = wantedType ?? inherited.type ?? cinder.defaultType;
  cinder.checkQuota(caller.projectId, type, size, "volumes");

  const volume = cinder.volumes.add({
    id: randomUUID(),
    projectId: caller.projectId,
    userId: caller.userId,
    name: request.name ?? null,
    description: request.description ?? null,
    status: "creating",
    size,
    metadata: request.metadata ?? {},
    created_at: preciseTimestamp(),
    updated_at: null,
    type,
    bootable: false,
    snapshotId: request.snapshot_id ?? null,
    sourceVolumeId: request.source_volid ?? null,
    imageMetadata: undefined,
    attachments: [],
  });
  cinder.transition(volume, "creating", { bootable: inherited.bootable, imageMetadata: inherited.imageMetadata });
  return volume;
}

function readSource(
  cinder: Cinder,
  caller: Caller,
  { size, snapshot_id, source_volid, imageRef }: VolumeRequest,
): Inherited {
  if ([snapshot_id, source_volid, imageRef].filter(Boolean).length > 1) {
    throw invalidInput("May specify only one of snapshot, imageRef or source volume");
  }
  if (imageRef) return fromImage(findImage(cinder, caller, imageRef), size ?? Infinity);
  if (snapshot_id) {
    const snapshot = cinder.findSnapshot(snapshot_id, caller);
    if (snapshot.status !== "available") {
      throw badRequest("Invalid snapshot: Originating snapshot status must be one of 'available' values");
    }
    if ((size ?? Infinity) < snapshot.size) {
      throw invalidInput(
        `Volume size '${size}'GB cannot be smaller than the snapshot size ${snapshot.size}GB. They must be >= original snapshot size.`,
      );
    }
    return { ...snapshot.volume, size: snapshot.size };
  }
  if (!source_volid) return {};
  const source = cinder.findVolume(source_volid, caller);
  if (source.status !== "available" && source.status !== "in-use") {
    throw invalidVolume("Originating volume status must be one of 'available, in-use' values");
  }
  if ((size ?? Infinity) < source.size) {
    throw invalidInput(
      `Volume size '${size}'GB cannot be smaller than original volume size ${source.size}GB. They must be >= original volume size.`,
    );
  }
  return { ...source };
}

function findImage({ glance }: Cinder, caller: Caller, idOrName: string): Image {
  const named = glance.images.where("name", idOrName).filter((image) => glance.visible(image.id, caller));
  return (
    glance.visible(idOrName, caller) ??
    (named.length === 1 ? named[0] : undefined) ??
    fail(badRequest("Invalid image identifier or unable to access requested image."))
  );
}

function fromImage(image: Image, size: number): Inherited {
  if (image.status !== "active") throw invalidInput(`Image ${image.id} is not active.`);
  if (imageGigabytes(image) > size) {
    throw invalidInput(`Size of specified image ${imageGigabytes(image)}GB is larger than volume size ${size}GB.`);
  }
  if (image.min_disk > size) {
    throw invalidInput(`Volume size ${size}GB cannot be smaller than the image minDisk size ${image.min_disk}GB.`);
  }
  return { bootable: true, imageMetadata: imageMetadataOf(image) };
}

export function imageMetadataOf(image: Image): Metadata {
  const { id, name, checksum, container_format, disk_format, min_disk, min_ram, size } = image;
  const fields = { image_id: id, image_name: name, checksum, container_format, disk_format, min_disk, min_ram, size };
  const known = Object.entries(fields).filter(([, value]) => value !== null);
  return { ...image.properties, ...Object.fromEntries(known.map(([key, value]) => [key, String(value)])) };
}
