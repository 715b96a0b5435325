/** The volumes that a server holds. */
import { randomUUID } from "node:crypto";
import type { Call } from "../../api/call.ts";
import { badRequest } from "../../api/errors.ts";
import { advance, checkAttachable, release, reserve } from "../../volume/attachments.ts";
import { type Attachment, isMultiattach, type Volume } from "../../volume/state.ts";
import { deleteVolume, isDeletable } from "../../volume/volume.ts";
import type { BlockDevice, Server } from "../model.ts";
import type { Nova } from "../state.ts";

type Placement = Pick<BlockDevice, "tag" | "isRoot" | "deleteOnTermination">;

export function checkUsable({ version }: Call, volume: Volume): void {
  if (isMultiattach(volume.type) && !version.atLeast("2.60")) {
    throw badRequest("Multiattach volumes are only supported starting with compute API version 2.60.");
  }
  checkAttachable(volume);
}

/** Reserves the volume for the server. As with libvirt, the next free device name is used whatever was asked for. */
export function addBlockDevice(nova: Nova, server: Server, volume: Volume, placement: Placement): BlockDevice {
  const taken = nova.blockDevices.where("server", server).map((other) => other.device);
  let position = placement.isRoot ? 0 : 1;
  while (taken.includes(deviceName(position))) position++;
  const device = deviceName(position);
  const id = reserve(nova.cinder, volume, server.id, device);
  const { tag, isRoot, deleteOnTermination } = placement;
  return nova.blockDevices.add({ id, uuid: randomUUID(), server, volume, device, tag, isRoot, deleteOnTermination });
}

export function rootVolume(nova: Nova, server: Server): Volume | undefined {
  return nova.blockDevices.where("server", server).find((device) => device.isRoot)?.volume;
}

export function setState(nova: Nova, { id, volume, server }: BlockDevice, state: Attachment["state"]): void {
  advance(nova.cinder, volume, id, state, server.host);
}

export function stateOf({ id, volume }: BlockDevice): Attachment["state"] | undefined {
  return volume.attachments.find((attachment) => attachment.id === id)?.state;
}

export function removeBlockDevice(nova: Nova, device: BlockDevice): void {
  release(nova.cinder, device.volume, device.id);
  nova.blockDevices.delete(device);
}

/** Frees the volumes of a server that is going, and deletes those marked for it if Cinder agrees. */
export function terminateBlockDevices(nova: Nova, server: Server): void {
  for (const device of nova.blockDevices.where("server", server)) {
    removeBlockDevice(nova, device);
    if (device.deleteOnTermination && isDeletable(nova.cinder, device.volume)) deleteVolume(nova.cinder, device.volume);
  }
}

/** `/dev/sda` to `/dev/sdz`, then `/dev/sdaa`. */
function deviceName(position: number): string {
  const start = position < 26 ? "/dev/sd" : deviceName(Math.floor(position / 26) - 1);
  return start + String.fromCharCode("a".charCodeAt(0) + (position % 26));
}
