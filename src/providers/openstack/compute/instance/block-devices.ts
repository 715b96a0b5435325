import { type Draft, type Planning, UNKNOWN, type Update } from "../../../../sdk/index.ts";
import { extendVolume, type Volume, volumes } from "../../blockstorage/api.ts";
import type { Cloud, Need } from "../../client/index.ts";
import { volumeAttachments } from "../api.ts";
import type { BlockDevice, InstanceSchema } from "./schema.ts";

/** The position of the boot disk, or -1 if the server boots from its image. */
export function bootPosition(devices: readonly Draft<BlockDevice>[]): number {
  // The incumbent's state cannot tell an index of 0 from none.
  return devices.findIndex(({ boot_index, source_type }) => !boot_index && source_type !== "blank");
}

export function isVolume({
  source_type,
  destination_type,
}: Pick<Draft<BlockDevice>, "source_type" | "destination_type">): boolean {
  return destination_type ? destination_type === "volume" : source_type === "volume" || source_type === "snapshot";
}

export function encodeBlockDevices(devices: readonly BlockDevice[], imageRef: string): object[] | undefined {
  if (devices.length === 0) return undefined;
  const boot = bootPosition(devices);
  const mappings = devices.map(({ boot_index, multiattach: _, ...fields }, position) => ({
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    destination_type: isVolume(fields) ? "volume" : "local",
    delete_on_termination: fields.delete_on_termination,
    boot_index: boot_index || (position === boot ? 0 : -1),
  }));
  // Given any mapping, Nova wants one for the boot disk too.
  const image = {
    source_type: "image",
    destination_type: "local",
    uuid: imageRef,
    boot_index: 0,
    delete_on_termination: true,
  };
  return boot === -1 ? [image, ...mappings] : mappings;
}

export function blockDeviceNeeds(devices: readonly BlockDevice[]): Need[] {
  return [
    ...(devices.some((device) => device.multiattach)
      ? [{ microversion: "2.60", feature: "block_device.multiattach" }]
      : []),
    ...(devices.some((device) => device.volume_type)
      ? [{ microversion: "2.67", feature: "block_device.volume_type" }]
      : []),
  ];
}

const FIXED = [
  "source_type",
  "uuid",
  "destination_type",
  "volume_type",
  "boot_index",
  "guest_format",
  "device_type",
  "disk_bus",
] as const;

export function planBlockDevices({ prior, planned, replace }: Planning<InstanceSchema>): void {
  if (!prior) return;
  const before = prior.block_device;
  const after = planned.block_device;
  const canEdit = (old: BlockDevice, position: number): boolean => {
    const now = after === UNKNOWN ? UNKNOWN : after[position];
    if (!now || now === UNKNOWN || FIXED.some((name) => (old[name] || null) !== (now[name] || null))) return false;
    const isBootVolume = position === bootPosition(before) && isVolume(old);
    const isExisting = old.source_type === "volume";
    const [oldSize, size] = [old.volume_size || 0, now.volume_size || 0];
    // Nova ignores the size of a volume that already exists.
    const sizeIsFine = isExisting || size === oldSize || (isBootVolume && typeof size === "number" && size > oldSize);
    return sizeIsFine && (isBootVolume || isExisting || now.delete_on_termination === old.delete_on_termination);
  };
  if (after === UNKNOWN || after.length !== before.length || !before.every(canEdit)) replace("block_device");
}

/** The volume that a server deletes may belong to another resource, and its replacement then fails to boot. */
export function warnOfDoomedVolumes({ prior, planned, isReplaced, warn }: Planning<InstanceSchema>): void {
  const devices = planned.block_device === UNKNOWN ? [] : planned.block_device.filter((device) => device !== UNKNOWN);
  const isDoomed = (device: Draft<BlockDevice>): boolean =>
    device.source_type === "volume" && device.delete_on_termination === true;
  if (!prior) {
    if (!devices.some(isDoomed)) return;
    warn(
      "An existing volume is deleted with the server",
      'A block_device has source_type = "volume" and delete_on_termination = true. Replacing the server will delete ' +
        "that volume with its data, and the new server will not find it.",
      "block_device",
    );
    return;
  }
  const doomed = prior.block_device.filter(isDoomed).map(({ uuid }) => uuid);
  if (doomed.length === 0 || !isReplaced()) return;
  warn(
    "Replacing the server deletes an existing volume",
    `Nova will delete volume ${doomed.join(", ")} with the old server. Its data is lost, and a new server that names ` +
      "it cannot be made. To keep it, first apply delete_on_termination = false by itself.",
    "block_device",
  );
}

/** Makes the edits that `planBlockDevices` allows. */
export async function changeBlockDevices(cloud: Cloud, { prior, values }: Update<InstanceSchema>): Promise<void> {
  for (const [position, now] of values.block_device.entries()) {
    const old = prior.block_device[position];
    const isExisting = now.source_type === "volume";
    const size = now.volume_size ?? 0;
    if (!isExisting && size > (old?.volume_size ?? 0)) {
      const volume = await findBootVolume(cloud, prior.id);
      if (size > (volume.size ?? 0)) await extendVolume(cloud, volume, size);
    }
    if (now.delete_on_termination !== old?.delete_on_termination) {
      const volumeId = (isExisting && now.uuid) || (await findBootVolume(cloud, prior.id)).id;
      const needs = [{ microversion: "2.85", feature: "changing delete_on_termination" }];
      const body = { volumeId, delete_on_termination: now.delete_on_termination };
      await cloud.update(volumeAttachments(prior.id), volumeId, body, { needs });
    }
  }
}

export function isFirstDisk(device: string | null | undefined): boolean {
  return /(^|\/)(v|s|h|xv)da$/.test(device ?? "");
}

/** Nova shows only administrators which device is the root, but it is the first disk of its bus, and bootable. */
export async function likelyBootVolumes(cloud: Cloud, serverId: string): Promise<Volume[]> {
  const firstDisks = (await cloud.list(volumeAttachments(serverId))).filter(({ device }) => isFirstDisk(device));
  const candidates = await Promise.all(firstDisks.map(({ volumeId }) => cloud.get(volumes, volumeId)));
  return candidates.filter(({ bootable }) => bootable === "true");
}

async function findBootVolume(cloud: Cloud, serverId: string): Promise<Volume> {
  const [volume, ...others] = await likelyBootVolumes(cloud, serverId);
  if (!volume || others.length > 0) throw new Error("Nova does not show which of the server's volumes it boots from.");
  return volume;
}
