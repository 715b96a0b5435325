/** What Nova asks of Cinder. */
import { randomUUID } from "node:crypto";
import { preciseTimestamp } from "../api/values.ts";
import { type Attachment, type Cinder, invalidVolume, isMultiattach, restingStatus, type Volume } from "./state.ts";

export function checkAttachable(volume: Volume): void {
  const multiattach = isMultiattach(volume.type);
  if (volume.status === "available" || (multiattach && volume.status === "in-use")) return;
  if (!multiattach && volume.attachments.length > 0) {
    const servers = volume.attachments.map((attachment) => attachment.serverId).join(" ");
    throw invalidVolume(`volume ${volume.id} is already attached to instances: ${servers}`);
  }
  throw invalidVolume(
    `Volume ${volume.id} status must be available or ${multiattach ? "in-use or " : ""}downloading to reserve, ` +
      `but the current status is ${volume.status}.`,
  );
}

/** Returns the attachment's id. */
export function reserve(cinder: Cinder, volume: Volume, serverId: string, device: string): string {
  const attachment: Attachment = {
    id: randomUUID(),
    serverId,
    device,
    host: null,
    state: "reserved",
    attachedAt: null,
  };
  store(cinder, volume, [...volume.attachments, attachment]);
  return attachment.id;
}

export function advance(
  cinder: Cinder,
  volume: Volume,
  id: string,
  state: Attachment["state"],
  host: string | null,
): void {
  const changes = { state, host, ...(state === "attached" && { attachedAt: preciseTimestamp() }) };
  store(
    cinder,
    volume,
    volume.attachments.map((other) => (other.id === id ? { ...other, ...changes } : other)),
  );
}

export function release(cinder: Cinder, volume: Volume, id: string): void {
  store(
    cinder,
    volume,
    volume.attachments.filter((other) => other.id !== id),
  );
}

function store(cinder: Cinder, volume: Volume, attachments: readonly Attachment[]): void {
  const isResting = volume.status === restingStatus(volume.attachments);
  cinder.change(volume, { attachments, status: isResting ? restingStatus(attachments) : volume.status });
}
