import type { State } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { detachVolume } from "../../compute/volume-attach.ts";
import { isRefusal } from "../../errors.ts";
import { isBusy, snapshots, type Volume, volumeFailure, volumes } from "../api.ts";
import type { VolumeSchema } from "./schema.ts";

/** Detaches the volume from the servers that the plan saw, and from no other, and deletes it. */
export async function deleteVolume(cloud: Cloud, { id, attachment }: State<VolumeSchema>): Promise<void> {
  const volume = await onceIdle(cloud, id, "to be idle");
  if (!volume) return;

  const holders = volume.attachments ?? [];
  const stranger = holders.find(
    ({ server_id }) => !server_id || !attachment?.some((seen) => seen.instance_id === server_id),
  );
  if (stranger) {
    const host = stranger.host_name ? `host ${stranger.host_name}` : `a host (attachment ${stranger.attachment_id})`;
    const holder = stranger.server_id ? `server ${stranger.server_id}` : host;
    const advice = stranger.server_id ? ", which the plan did not show. Detach it, or plan again" : ". Detach it first";
    throw new Error(`The volume is attached to ${holder}${advice}.`);
  }
  // A volume that cannot be deleted must not be taken from its server.
  if (holders.length > 0) await assertNoSnapshots(cloud, id);
  for (const { server_id } of holders) await detachVolume(cloud, server_id ?? "", id);

  await cloud.remove(volumes, id).catch(async (error: unknown) => {
    if (!isRefusal(error, 400)) throw error;
    // Cinder gives one message for a dozen causes. One is that this request is a repeat, and the first is at work.
    const now = await cloud.find(volumes, id);
    if (!now || now.status === "deleting" || now.status === "deleted") return;
    await assertNoSnapshots(cloud, id);
    throw error;
  });
  const survivor = await onceIdle(cloud, id, "to be deleted");
  if (survivor) throw await volumeFailure(cloud, survivor, "deleted");
}

async function assertNoSnapshots(cloud: Cloud, volume_id: string): Promise<void> {
  const found = await cloud.list(snapshots, { query: { volume_id } });
  const ids = found.filter((snapshot) => snapshot.volume_id === volume_id).map(({ id }) => id);
  if (ids.length > 0) throw new Error(`The volume has snapshots, which must be deleted first: ${ids.join(", ")}.`);
}

/** Resolves to null if the volume is gone. */
function onceIdle(cloud: Cloud, id: string, what: string): Promise<Volume | null> {
  return cloud.waitFor(`volume ${id} ${what}`, async () => {
    const volume = await cloud.find(volumes, id);
    if (!volume || volume.status === "deleted") return null;
    return isBusy(volume) ? undefined : volume;
  });
}
