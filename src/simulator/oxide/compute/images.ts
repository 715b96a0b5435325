import { z } from "zod";
import type { Call } from "../api/call.ts";
import { invalidRequest } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { identity, nameOrId, uuid } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Image } from "../rows.ts";

const imageCreate = identity.extend({
  os: z.string(),
  version: z.string(),
  source: z.object({ type: z.literal("snapshot"), id: uuid }),
});

/** A call without `project` is about the silo's images. */
export function serveImages(api: Router, { images, projects, snapshots }: Rack): void {
  function scopeOf(call: Call): string | null {
    return call.query("project", nameOrId) === undefined ? null : projects.selected(call).id;
  }

  function imageAt(call: Call): Image {
    return call.query("project", nameOrId) === undefined ? images.find(call.param("id"), null) : images.at(call);
  }

  api.get("images", (call) => call.page(images.in(scopeOf(call))));
  api.get("images/:id", imageAt);
  api.post("images", 201, (call) => {
    const project_id = scopeOf(call);
    const { source, ...fields } = call.body(imageCreate);
    const snapshot = snapshots.byId(source.id);
    if (project_id !== null && snapshot.project_id !== project_id) {
      throw invalidRequest("snapshot does not belong to this project");
    }
    const { size, internal } = snapshot;
    return images.create({ ...fields, project_id, digest: null, size, block_size: internal.blockSize });
  });
  api.delete("images/:id", (call) => images.delete(imageAt(call)));

  api.post("images/:id/promote", 202, (call) => {
    const image = imageAt(call);
    if (image.project_id === null) throw invalidRequest("Cannot promote a silo image");
    return images.modify(image, {}, { project_id: null });
  });
  api.post("images/:id/demote", 202, (call) => {
    const image = images.find(call.param("id"), null);
    if (image.project_id !== null) throw invalidRequest("Cannot demote a project image");
    return images.modify(image, {}, { project_id: projects.selected(call).id });
  });
}
