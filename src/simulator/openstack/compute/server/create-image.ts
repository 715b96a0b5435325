/** Snapshots a server's local root disk to an image. */
import { randomUUID } from "node:crypto";
import { accepted, type Call, type Reply } from "../../api/call.ts";
import { unsupported } from "../../api/errors.ts";
import { object, unwrap } from "../../api/schema.ts";
import { Digest } from "../../image/digest.ts";
import { blankImage, type Image } from "../../image/state.ts";
import type { Server } from "../model.ts";
import * as field from "../schemas.ts";
import type { Nova } from "../state.ts";
import { rootVolume } from "./block-devices.ts";
import { checkMetadataQuota } from "./metadata.ts";
import { requireIdle, startTask } from "./tasks.ts";

/** The properties of the server's own image that a snapshot does not get. */
const NOT_INHERITED = /^(os_glance|img_signature|cinder_encryption_key_|(img_)?(mappings|block_device_mapping)$)/;
/** The simulator has no disks, so every snapshot holds this. */
const DATA = new Uint8Array(1024);

export function createImage(nova: Nova, call: Call, server: Server): Reply {
  const { glance, region } = nova;
  const { caller, version } = call;
  const input = unwrap(call.body, "createImage", object({ name: field.name, metadata: field.metadata }, "name"));
  if (!version.atLeast("2.39")) checkMetadataQuota(nova, caller.projectId, input.metadata);
  requireIdle(server, "createImage", ["active", "stopped", "paused", "suspended"]);
  const base = server.image;
  if (!base || rootVolume(nova, server)) throw unsupported("createImage for a server that boots from a volume");

  const image = glance.images.add({
    ...blankImage(randomUUID(), caller.projectId),
    name: input.name,
    visibility: caller.projectId === server.projectId ? "private" : "shared",
    min_ram: base.min_ram,
    min_disk: Math.max(base.min_disk, server.flavor.disk),
    properties: {
      ...Object.fromEntries(Object.entries(base.properties).filter(([key]) => !NOT_INHERITED.test(key))),
      base_image_ref: base.id,
      instance_uuid: server.id,
      user_id: caller.userId,
      image_type: "snapshot",
      ...input.metadata,
    },
  });
  glance.usedIds.add(image.id);

  // An image that is deleted meanwhile ends the task without an error.
  function change(changes: Partial<Image>): Partial<Server> {
    if (glance.images.has(image)) glance.change(image, changes);
    return {};
  }
  startTask(nova, call, server, {
    action: "createImage",
    steps: [
      {
        taskState: "image_snapshot_pending",
        run: () => change({ status: "saving", disk_format: "raw", container_format: "bare" }),
      },
      {
        taskState: "image_uploading",
        run: () => change({ ...new Digest().add(DATA).finish(image), status: "active" }),
      },
    ],
  });
  // Nova deletes the image of a snapshot that was cut short, as by the server's deletion.
  function watch(): void {
    if (!glance.images.has(image) || image.status === "active") return;
    if (nova.servers.has(server) && server.taskState?.startsWith("image_")) region.clock.later(watch);
    else glance.images.delete(image);
  }
  watch();

  if (version.atLeast("2.45")) return accepted({ image_id: image.id });
  return { ...accepted(), headers: { Location: `${region.url}/image/images/${image.id}` } };
}
