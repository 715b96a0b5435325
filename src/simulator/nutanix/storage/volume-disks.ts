import type { z } from "zod";
import type { Call } from "../api/call.ts";
import { etagOf } from "../api/collection.ts";
import { conflict, invalid, notFound, unsupported } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { guardedTask, page, taskOn } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import { sizeOfVmDisk } from "./images.ts";
import { diskBody, GROUPS, VOLUMES } from "./schema.ts";
import type { VolumeDisk, VolumeGroup } from "./tables.ts";

type DiskBody = z.output<typeof diskBody>;

export function serveVolumeDisks(api: Router, prism: Prism): void {
  const { volumeGroups, volumeDisks } = prism.storage;
  const path = `${GROUPS}/:id/disks`;

  function find(call: Call): VolumeDisk {
    const group = volumeGroups.find(call.param("id"));
    const disk = volumeDisks.find(call.param("disk"));
    if (disk.groupId !== group.id) throw notFound(`The disk ${disk.id} of volume group ${group.id}`);
    return disk;
  }

  api.v4("GET", path, (call) => {
    const disks = volumeDisks.where("groupId", volumeGroups.find(call.param("id")).id);
    return page(call, disks.map(show), ["storageContainerId", "diskSizeBytes"]);
  });
  api.v4("GET", `${path}/:disk`, (call) => ({ data: show(find(call)), etag: etagOf(find(call)) }));
  api.v4("POST", path, (call) => {
    const group = volumeGroups.find(call.param("id"));
    const body = call.body(diskBody);
    return taskOn(prism, volumeGroups, group, (task) => {
      task.affected.push(volumeDisks.affected(addDisk(prism, group, body)));
      volumeGroups.change(group);
    });
  });
  api.v4("PUT", `${path}/:disk`, (call) => {
    const disk = find(call);
    const { index = disk.index, diskSizeBytes = disk.sizeBytes, ...body } = call.body(diskBody);
    if (index !== disk.index || body.diskDataSourceReference) throw invalid("A disk's index and source cannot change.");
    return guardedTask(prism, call, volumeDisks, disk, () => {
      if (diskSizeBytes < disk.sizeBytes) throw invalid(`The disk ${disk.id} cannot shrink.`);
      const { description, diskStorageFeatures: features } = body;
      volumeDisks.change(disk, { sizeBytes: diskSizeBytes, description, features });
    });
  });
  api.v4("DELETE", `${path}/:disk`, (call) => {
    const disk = find(call);
    return taskOn(prism, volumeDisks, disk, () => volumeDisks.delete(disk));
  });
}

export function addDisk(prism: Prism, group: VolumeGroup, body: DiskBody): VolumeDisk {
  const { volumeDisks } = prism.storage;
  const { containerId, leastBytes } = originOf(prism, group, body);
  const sizeBytes = body.diskSizeBytes ?? leastBytes;
  if (!sizeBytes) throw invalid("An empty disk needs diskSizeBytes.");
  if (sizeBytes < leastBytes) throw invalid(`A clone cannot be smaller than its source, of ${leastBytes} bytes.`);
  const taken = volumeDisks.where("groupId", group.id).map(({ index }) => index);
  return volumeDisks.insert({
    name: "",
    groupId: group.id,
    containerId,
    index: freeIndex(taken, body.index),
    sizeBytes,
    description: body.description,
    features: body.diskStorageFeatures,
  });
}

/** The index that was asked for, or else the lowest free one. */
export function freeIndex(taken: readonly (number | undefined)[], wanted?: number): number {
  if (wanted !== undefined && taken.includes(wanted)) throw conflict(`The index ${wanted} is in use.`);
  let index = wanted ?? 0;
  while (taken.includes(index)) index++;
  return index;
}

function originOf(prism: Prism, group: VolumeGroup, body: DiskBody): { containerId: string; leastBytes: number } {
  const { containers, volumeDisks } = prism.storage;
  if (!body.diskDataSourceReference) throw invalid("A disk needs diskDataSourceReference.");
  const { extId, entityType = "STORAGE_CONTAINER" } = body.diskDataSourceReference;
  if (entityType === "STORAGE_CONTAINER") {
    const { clusterId } = containers.referenced(extId);
    if (clusterId !== group.clusterId) throw invalid(`The container ${extId} is not on the volume group's cluster.`);
    return { containerId: extId, leastBytes: 0 };
  }
  const containerId = containers.referenced(containers.where("clusterId", group.clusterId)[0]?.id).id;
  if (entityType === "VOLUME_DISK") return { containerId, leastBytes: volumeDisks.referenced(extId).sizeBytes };
  if (entityType === "VM_DISK") return { containerId, leastBytes: sizeOfVmDisk(prism, extId) };
  throw unsupported(`a disk made from a ${entityType}`);
}

/** The source is not shown: the vendor's own example tells its users to ignore that difference. */
function show(disk: VolumeDisk): object {
  return {
    $objectType: `${VOLUMES}.VolumeDisk`,
    extId: disk.id,
    index: disk.index,
    diskSizeBytes: disk.sizeBytes,
    description: disk.description,
    storageContainerId: disk.containerId,
    diskStorageFeatures: disk.features,
  };
}
