import { blockList, bool, string } from "../../../sdk/index.ts";
import { isBusy, volumes } from "../blockstorage/api.ts";
import type { ApiFailure, Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { keyOnId, servers, splitId, volumeAttachments } from "./api.ts";
import { hasJustFailed, isServerBusy, serverFailure } from "./server-state.ts";

/** How long to wait for a volume that another server still holds. Its detachment may be part of the same apply. */
const RELEASE_PATIENCE_MS = 30_000;

export const volumeAttach: OpenStackResource = openstackResource({
  type: "openstack_compute_volume_attach_v2",
  description: "Attaches a volume to a server. Its id is `SERVER_ID/VOLUME_ID`.",
  schema: {
    instance_id: string("The server.").required().replaces(),
    volume_id: string("The volume.").required().replaces(),
    device: string("The device's path. Most hypervisors choose their own, and a change moves nothing.")
      .optional()
      .computed(),
    tag: string("A label by which the guest finds the device in its metadata.").optional().replaces().unreadable(),
    multiattach: bool("Demands support for volumes with several attachments, which is otherwise used if it is there.")
      .optional()
      .unreadable(),
    vendor_options: blockList("Ways round the limits of some clouds.", {
      ignore_volume_confirmation: bool("Does not ask Cinder whether the volume is attached.").default(false),
    }).atMost(1),
  },

  plan({ prior, planned, changes, isReplaced, warn }) {
    if (!prior || !changes("device") || isReplaced()) return;
    planned.device = prior.device;
    warn(
      "The device is not the one configured",
      `Nova reports ${prior.device}, and cannot move an attached volume. Remove device, or plan with -replace.`,
      "device",
    );
  },

  async create(cloud, { values: { instance_id, volume_id, device, tag, multiattach, vendor_options }, save }) {
    const attachments = volumeAttachments(instance_id);
    const id = `${instance_id}/${volume_id}`;
    const needs = [
      ...(tag ? [{ microversion: "2.49", feature: "tag" }] : []),
      ...(multiattach || (await cloud.supports("compute", "2.60"))
        ? [{ microversion: "2.60", feature: "multiattach" }]
        : []),
    ];
    const body = { volumeId: volume_id, ...(device && { device }), ...(tag && { tag }) };
    const options = { needs, proof: keyOnId(attachments, volume_id), importIdOf: () => id };
    const attach = async (): Promise<void> => {
      try {
        await cloud.whileBusy(() => cloud.create(attachments, body, options), isServerBusy);
      } catch (error) {
        const exists = isHeld(error as ApiFailure) && (await cloud.find(attachments, volume_id));
        throw exists ? collision("This attachment", id) : error;
      }
    };
    await cloud.whileBusy(attach, isHeld, RELEASE_PATIENCE_MS);
    save({ id });
    if (!vendor_options[0]?.ignore_volume_confirmation) await awaitAttached(cloud, instance_id, volume_id);
  },

  async read(cloud, { state, imported }) {
    const [instance_id, volume_id] = splitId(state.id, "VOLUME_ID");
    const attachment = await cloud.find(volumeAttachments(instance_id), volume_id);
    if (!attachment) return null;
    // A tag never changes, and one that inherited state lacks must not detach the volume.
    return { instance_id, volume_id, device: attachment.device, tag: imported ? attachment.tag : undefined };
  },

  async delete(cloud, { state }) {
    const asksCinder = !state.vendor_options[0]?.ignore_volume_confirmation;
    await detachVolume(cloud, ...splitId(state.id, "VOLUME_ID"), asksCinder);
  },
});

function isHeld({ status, reason }: ApiFailure): boolean {
  return status === 400 && /status must be|already attached/.test(reason);
}

function awaitAttached(cloud: Cloud, serverId: string, volumeId: string): Promise<true> {
  return cloud.waitFor(`volume ${volumeId} to be attached`, async () => {
    const volume = await cloud.get(volumes, volumeId);
    if (isBusy(volume)) return undefined;
    if (volume.attachments?.some(({ server_id }) => server_id === serverId)) return true;
    // Nova forgets an attachment that it could not make.
    if (await cloud.find(volumeAttachments(serverId), volumeId)) return undefined;
    throw await serverFailure(cloud, await cloud.get(servers, serverId), `attach volume ${volumeId}`);
  });
}

/** Detaches a volume from one server, and waits until that is done. */
export async function detachVolume(cloud: Cloud, serverId: string, volumeId: string, asksCinder = true): Promise<void> {
  const attachments = volumeAttachments(serverId);
  const isLeaving = async (): Promise<boolean> =>
    (await cloud.find(volumes, volumeId).catch(() => undefined))?.status === "detaching" ||
    !(await cloud.find(attachments, volumeId));
  try {
    await cloud.whileBusy(() => cloud.remove(attachments, volumeId), isServerBusy);
  } catch (error) {
    // A request that is repeated after a lost reply meets the first one's work.
    if (!isRefusal(error, 400) || !(await isLeaving())) throw error;
  }
  await cloud.waitFor(`volume ${volumeId} to be detached`, async () => {
    const volume = asksCinder ? await cloud.find(volumes, volumeId) : undefined;
    if (volume?.status === "detaching") return undefined;
    if (!(await cloud.find(attachments, volumeId))) return true;
    // When the guest does not let go, the volume quietly returns to being in use.
    const isBackInUse = volume?.status === "in-use" && !volume.multiattach;
    if (!isBackInUse && !(await hasJustFailed(cloud, serverId, "detach_volume"))) return undefined;
    throw await serverFailure(cloud, await cloud.get(servers, serverId), `release volume ${volumeId}`);
  });
}
