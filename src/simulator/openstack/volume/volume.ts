import { isObject, pick } from "../../core/json.ts";
import { runAction } from "../api/actions.ts";
import { accepted, type Call, ok, type Routes, under } from "../api/call.ts";
import { badRequest, notFound } from "../api/errors.ts";
import {
  anything,
  array,
  boolean,
  integer,
  metadata,
  nullable,
  object,
  openObject,
  string,
  unwrap,
  uuid,
} from "../api/schema.ts";
import { isTrue } from "../api/values.ts";
import { ZONE } from "../region.ts";
import { hostActions } from "./host-actions.ts";
import { listBody } from "./listing.ts";
import { type Cinder, invalidVolume, isMultiattach, type Volume } from "./state.ts";
import { OTHER_ACTIONS, volumeActions } from "./volume-actions.ts";
import { createVolume, type VolumeRequest } from "./volume-create.ts";

const text = nullable(string());
const editable = {
  name: text,
  description: text,
  display_name: text,
  display_description: text,
  metadata: nullable(metadata),
};
const creatable = {
  ...editable,
  size: nullable(integer(1)),
  volume_type: text,
  availability_zone: text,
  snapshot_id: nullable(uuid),
  source_volid: nullable(uuid),
  imageRef: text,
  image_id: text,
  consistencygroup_id: nullable(uuid),
  group_id: nullable(uuid),
  multiattach: nullable(boolean),
};
const volumeIds = (value: unknown, field: string): unknown =>
  array(uuid)(Array.isArray(value) ? value : [value], field);
const hints = openObject({
  "OS-SCH-HNT:scheduler_hints": nullable(
    openObject({ same_host: volumeIds, different_host: volumeIds, local_to_instance: uuid, query: anything }),
  ),
});

export function volumeRoutes(cinder: Cinder): Routes {
  const find = ({ param, caller }: Call): Volume => cinder.findVolume(param("id"), caller);
  const show = (call: Call, volume: Volume): object => ({ volume: volumeView(cinder, call, volume) });
  const actions = { ...volumeActions(cinder), ...hostActions(cinder) };

  function list(call: Call, view: (volume: Volume) => object): object {
    const filters = ["name", "status", "metadata", "bootable", "availability_zone", "size"];
    const read = (volume: Volume): Record<string, unknown> => ({ ...volume, availability_zone: ZONE });
    return listBody(call, { cinder, plural: "volumes", rows: cinder.volumes.all(), filters, read, view });
  }

  return under("/volumes", {
    "GET ": (call) => ok(list(call, (volume) => pick(volumeView(cinder, call, volume), "id", "name", "links"))),
    "GET /detail": (call) => ok(list(call, (volume) => volumeView(cinder, call, volume))),
    "POST ": (call) => accepted(show(call, createVolume(cinder, call.caller, readRequest(call)))),
    "GET /:id": (call) => ok(show(call, find(call))),
    "PUT /:id": (call) => {
      const isStrict = call.version.atLeast("3.53");
      const input = unwrap(call.body, "volume", isStrict ? object(editable) : openObject(editable));
      if (isStrict && Object.keys(input).length === 0)
        throw badRequest("Invalid input for field/attribute volume. Value: {}.");
      const { name = input.display_name, description = input.display_description } = input;
      return ok(show(call, cinder.change(find(call), { name, description, metadata: input.metadata ?? undefined })));
    },
    "DELETE /:id": (call) => {
      deleteVolume(cinder, find(call), isTrue(call.query.get("cascade")));
      return accepted();
    },
    "POST /:id/action": (call) => runAction(call, find(call), actions, OTHER_ACTIONS),
  });
}

function readRequest({ body, version }: Call): VolumeRequest {
  const shape = { ...creatable, ...version.since("3.47", { backup_id: nullable(uuid) }) };
  const input = unwrap(body, "volume", version.atLeast("3.53") ? object(shape) : openObject(shape));
  // There is one back end, so the hints have nothing to choose between.
  if (isObject(body)) hints(body, "");
  if (input.multiattach) {
    throw badRequest(
      "multiattach parameter has been removed. The default behavior is to use multiattach enabled volume types. " +
        "Contact your administrator to create a multiattach enabled volume type and use it to create multiattach volumes.",
    );
  }
  const group = input.consistencygroup_id ?? input.group_id;
  if (group) throw notFound(`Group ${group} could not be found.`);
  if (input.backup_id) throw notFound(`Backup ${input.backup_id} could not be found.`);
  const { name = input.display_name, description = input.display_description } = input;
  return { ...input, name, description, imageRef: input.imageRef ?? input.image_id };
}

export function isDeletable(cinder: Cinder, volume: Volume, cascade = false): boolean {
  const isIdle = ["available", "error"].includes(volume.status) && volume.attachments.length === 0;
  return isIdle && (cascade || cinder.snapshots.count("volume", volume) === 0);
}

export function deleteVolume(cinder: Cinder, volume: Volume, cascade = false): void {
  if (!isDeletable(cinder, volume, cascade)) {
    throw invalidVolume(
      "Volume status must be available or error or error_restoring or error_extending or error_managing and must " +
        "not be migrating, attached, belong to a group, have snapshots, awaiting a transfer, or be disassociated " +
        "from snapshots after volume transfer.",
    );
  }
  cinder.change(volume, { status: "deleting" });
  cinder.region.clock.later(() => {
    for (const snapshot of cinder.snapshots.where("volume", volume)) cinder.snapshots.delete(snapshot);
    cinder.volumes.delete(volume);
  });
}

function volumeView(cinder: Cinder, { caller, version }: Call, volume: Volume): Record<string, unknown> {
  const path = `${caller.projectId}/volumes/${volume.id}`;
  const root = `${cinder.region.url}/volume`;
  const attached = volume.attachments.filter((attachment) => attachment.attachedAt !== null);
  return {
    ...pick(volume, "id", "name", "description", "status", "size", "metadata", "created_at", "updated_at"),
    availability_zone: ZONE,
    volume_type: volume.type.name,
    snapshot_id: volume.snapshotId,
    source_volid: volume.sourceVolumeId,
    links: [
      { rel: "self", href: `${root}/v3/${path}` },
      { rel: "bookmark", href: `${root}/${path}` },
    ],
    user_id: volume.userId,
    bootable: String(volume.bootable),
    encrypted: false,
    replication_status: null,
    consistencygroup_id: null,
    multiattach: isMultiattach(volume.type),
    attachments: attached.map((attachment) => ({
      id: volume.id,
      attachment_id: attachment.id,
      volume_id: volume.id,
      server_id: attachment.serverId,
      host_name: caller.isAdmin ? attachment.host : null,
      device: attachment.device,
      attached_at: attachment.attachedAt,
    })),
    volume_image_metadata: volume.imageMetadata,
    "os-vol-tenant-attr:tenant_id": volume.projectId,
    ...version.since("3.13", { group_id: null }),
    ...version.since("3.48", { shared_targets: false, service_uuid: null }),
    ...version.since("3.63", { volume_type_id: volume.type.id }),
    ...version.since("3.65", { consumes_quota: true }),
    ...(caller.isAdmin && { migration_status: null, "os-vol-host-attr:host": "storage@simulator#simulator" }),
  };
}
