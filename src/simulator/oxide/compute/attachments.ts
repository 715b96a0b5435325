import { z } from "zod";
import { conflict, invalidRequest } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { nameOrId } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Disk, Instance } from "../rows.ts";
import { requireStopped } from "./power.ts";

export const MAX_DISKS: number = 12;

const diskPath = z.object({ disk: nameOrId });

export function isAttached(instance: Instance, { state }: Disk): boolean {
  return state.state === "attached" && state.instance === instance.id;
}

/** The disk takes the lowest free slot, and keeps it until it is detached. */
export function attachDisk(instance: Instance, disk: Disk): void {
  if (disk.project_id !== instance.project_id) throw invalidRequest("disk must be in the same project as the instance");
  if (isAttached(instance, disk)) return;
  const { state } = disk.state;
  if (state !== "detached") {
    const reason = state === "attached" ? "disk is attached to another instance" : `invalid state ${state}`;
    throw invalidRequest(`cannot attach disk "${disk.name}": ${reason}`);
  }
  requireStopped(instance, "cannot attach disk: instance is not fully stopped");
  const slots = instance.internal.disks;
  if (slots.size === MAX_DISKS) throw invalidRequest(`cannot attach more than ${MAX_DISKS} disks to instance`);
  let slot = 0;
  while (slots.has(slot)) slot++;
  slots.set(slot, disk);
  disk.state = { state: "attached", instance: instance.id };
}

function detachDisk(instance: Instance, disk: Disk): void {
  const { state } = disk.state;
  if (state === "detached") return;
  if (!isAttached(instance, disk)) {
    const reason = state === "attached" ? "disk is attached to another instance" : `invalid state ${state}`;
    throw invalidRequest(`cannot detach disk "${disk.name}": ${reason}`);
  }
  requireStopped(instance, "cannot detach disk: instance is not fully stopped");
  if (instance.boot_disk_id === disk.id) throw conflict("boot disk cannot be detached");
  for (const [slot, held] of instance.internal.disks) if (held === disk) instance.internal.disks.delete(slot);
  disk.state = { state: "detached" };
}

export function serveAttachments(api: Router, { instances, disks }: Rack): void {
  api.get("instances/:id/disks", (call) => call.page([...instances.at(call).internal.disks.values()]));
  for (const [action, change] of Object.entries({ attach: attachDisk, detach: detachDisk })) {
    api.post(`instances/:id/disks/${action}`, 202, (call) => {
      const instance = instances.at(call);
      const disk = disks.find(call.body(diskPath).disk, instance.project_id);
      change(instance, disk);
      return disk;
    });
  }

  api.control("instances/:id/slots", ({ id = "" }) => ({
    slots: [...instances.byId(id).internal.disks]
      .sort(([a], [b]) => a - b)
      .map(([slot, disk]) => ({ slot, disk_id: disk.id, disk_name: disk.name })),
  }));
}
