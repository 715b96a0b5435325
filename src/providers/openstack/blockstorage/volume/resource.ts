import { ArgumentError, fromWire, toWire, type Update } from "../../../../sdk/index.ts";
import { isUuid } from "../../checks.ts";
import type { Cloud } from "../../client/index.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { updateMetadata } from "../../metadata.ts";
import {
  actOnVolume,
  awaitVolume,
  decodeAttachments,
  extendVolume,
  type Volume,
  volumeFailure,
  volumes,
  volumeTypes,
} from "../api.ts";
import { deleteVolume } from "./delete.ts";
import { planVolume } from "./plan.ts";
import { reviewVolume } from "./review.ts";
import { schema, type VolumeSchema } from "./schema.ts";

/** How the volume was made. If Cinder comes to say otherwise, that must not replace it. */
const ORIGINS = ["snapshot_id", "source_vol_id", "consistency_group_id"] as const;

export const volume: OpenStackResource = openstackResource({
  type: "openstack_blockstorage_volume_v3",
  description: "A block device that outlives the servers it is attached to.",
  schema,
  conflicts: [["image_id", "snapshot_id", "source_vol_id", "backup_id"]],
  movedFrom: {
    openstack_blockstorage_volume_v1: (state) => state,
    openstack_blockstorage_volume_v2: (state) => state,
  },

  plan: planVolume,
  review: reviewVolume,

  async create(cloud, { values, save }) {
    // Cinder would ignore the field and make an empty volume.
    if (values.source_replica && (await cloud.supports("block-storage", "3.53"))) {
      throw new ArgumentError("source_replica", "This cloud's Cinder has dropped source_replica. Use source_vol_id.");
    }
    const hints = values.scheduler_hints.flatMap(({ additional_properties, ...named }) =>
      Object.entries({ ...named, ...additional_properties }).filter(([, hint]) => hint?.length),
    );
    const { id } = await cloud.create(volumes, toWire(schema, values), {
      beside: hints.length > 0 ? { "OS-SCH-HNT:scheduler_hints": Object.fromEntries(hints) } : undefined,
      needs: values.backup_id ? [{ microversion: "3.47", feature: "backup_id" }] : [],
    });
    save({ id });
    await awaitVolume(cloud, id, "created", "creating");
  },

  async read(cloud, { state, memory }) {
    const volume = await cloud.find(volumes, state.id);
    if (!volume) return null;
    const zone = state.availability_zone;
    if (zone && zone !== (volume.availability_zone ?? zone)) {
      memory.formerZones = [...new Set([...((memory.formerZones ?? []) as string[]), zone])];
    }
    return {
      ...fromWire(schema, volume),
      ...Object.fromEntries(ORIGINS.filter((name) => state[name]).map((name) => [name, state[name]])),
      volume_type: (await hasType(cloud, volume, state.volume_type)) ? state.volume_type : volume.volume_type,
      attachment: decodeAttachments(volume),
    };
  },

  async update(cloud, update) {
    const { prior, values, changed } = update;
    const { name, description } = toWire(schema, values, changed);
    await cloud.update(volumes, prior.id, { name, description });
    await updateMetadata(cloud, volumes, prior.id, prior.metadata, values.metadata);
    if (changed.has("size")) await grow(cloud, update);
    if (changed.has("volume_type")) await retype(cloud, update);
  },

  delete: (cloud, { state }) => deleteVolume(cloud, state),
});

/** Cinder reports the type's name, even if it was given by id. */
async function hasType(cloud: Cloud, volume: Volume, type: string | null): Promise<boolean> {
  if (!type) return false;
  return (
    type === volume.volume_type || (isUuid(type) && (await cloud.find(volumeTypes, type))?.name === volume.volume_type)
  );
}

async function grow(cloud: Cloud, { prior, values }: Update<VolumeSchema>): Promise<void> {
  const volume = await awaitVolume(cloud, prior.id, "ready to grow");
  if (volume.size === values.size) return;
  if (volume.status === "in-use" && !values.enable_online_resize) {
    throw new ArgumentError("size", "The volume is attached. Set enable_online_resize = true to grow it all the same.");
  }
  await extendVolume(cloud, volume, values.size);
}

async function retype(cloud: Cloud, { prior, values }: Update<VolumeSchema>): Promise<void> {
  if (await hasType(cloud, await awaitVolume(cloud, prior.id, "ready to be retyped"), values.volume_type)) return;
  async function tookEffect(looking: Cloud): Promise<boolean> {
    const now = await looking.get(volumes, prior.id);
    return now.status === "retyping" || hasType(looking, now, values.volume_type);
  }
  const request = { new_type: values.volume_type, migration_policy: values.volume_retype_policy || "never" };
  await actOnVolume(cloud, prior.id, { "os-retype": request }, { tookEffect });
  // A retype that cannot be scheduled leaves no error status, only the old type.
  const volume = await awaitVolume(cloud, prior.id, "retyped");
  if (!(await hasType(cloud, volume, values.volume_type))) throw await volumeFailure(cloud, volume, "retyped");
}
