/** The actions by which a host outside Nova attaches a volume. */
import { randomUUID } from "node:crypto";
import type { Actions } from "../api/actions.ts";
import { accepted, ok, owns, type Routes, since } from "../api/call.ts";
import { ApiError, conflict, notFound, unsupported } from "../api/errors.ts";
import { nullable, object, oneOf, openObject, string, unwrap, uuid } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import { type Attachment, type Cinder, invalidVolume, isMultiattach, restingStatus, type Volume } from "./state.ts";

const withConnector = object({ connector: openObject({}) }, "connector");
const attachSchema = object(
  { instance_uuid: uuid, host_name: string(), mountpoint: string({ min: 1 }), mode: oneOf("rw", "ro") },
  "mountpoint",
);

export function attachmentRoutes(cinder: Cinder): Routes {
  return since("3.27", {
    "DELETE /attachments/:id": ({ param, caller }) => {
      const id = param("id");
      const volume = cinder.volumes.all().find(({ attachments }) => attachments.some((other) => other.id === id));
      if (!volume || !owns(caller, volume.projectId)) {
        throw notFound(`Volume attachment could not be found with filter: attachment_id = ${id}.`);
      }
      detach(cinder, volume, releasable(volume, id));
      const attachments = volume.attachments.map(({ id, state, serverId }) => ({
        id,
        status: state,
        instance: serverId,
        volume_id: volume.id,
      }));
      return ok({ attachments });
    },
  });
}

function detach(cinder: Cinder, volume: Volume, leaving: Attachment | undefined): void {
  const attachments = volume.attachments.filter((other) => other !== leaving);
  const { attached_mode: _, ...withoutMode } = volume.metadata;
  const metadata = attachments.length > 0 ? volume.metadata : withoutMode;
  cinder.change(volume, { attachments, metadata, status: restingStatus(attachments) });
}

export function hostActions(cinder: Cinder): Actions<Volume> {
  function settle(volume: Volume, attachments: readonly Attachment[], metadata = volume.metadata): void {
    cinder.change(volume, { attachments, metadata, status: restingStatus(attachments) });
  }

  function unreserve(volume: Volume): void {
    if (volume.status === "attaching") settle(volume, volume.attachments);
  }

  return {
    "os-reserve"(_, volume) {
      const allowed = isMultiattach(volume.type) ? ["available", "in-use"] : ["available"];
      if (!allowed.includes(volume.status)) {
        throw invalidVolume(
          `Volume status must be ${allowed.join(" or ")} to reserve, but the status is ${volume.status}.`,
        );
      }
      cinder.change(volume, { status: "attaching" });
      return accepted();
    },

    "os-unreserve"(_, volume) {
      unreserve(volume);
      return accepted();
    },

    "os-initialize_connection"({ body }) {
      unwrap(body, "os-initialize_connection", withConnector);
      const data = { qos_specs: null, access_mode: "rw", encrypted: false, cacheable: false, enforce_multipath: false };
      return ok({ connection_info: { driver_volume_type: "fake", data, enforce_multipath: false } });
    },

    "os-terminate_connection"({ body }, volume) {
      unwrap(body, "os-terminate_connection", withConnector);
      if (volume.attachments.length > 0) releasable(volume, undefined);
      unreserve(volume);
      return accepted();
    },

    "os-attach"({ body }, volume) {
      const { instance_uuid, host_name, mountpoint, mode = "rw" } = unwrap(body, "os-attach", attachSchema);
      if (instance_uuid || !host_name) throw unsupported("os-attach for anything but a host_name");
      const host = host_name.toLowerCase().replace(/[ _]/g, "-");
      if (volume.attachments.some((other) => other.serverId === null && other.host === host)) {
        // Cinder means to do nothing here, but fails while it saves the volume.
        throw new ApiError(500, "The server has either erred or is incapable of performing the requested operation.");
      }
      if (volume.status === "in-use" && !isMultiattach(volume.type)) {
        throw invalidVolume("volume is already attached and multiple attachments are not enabled");
      }
      const attachment: Attachment = {
        id: randomUUID(),
        serverId: null,
        device: mountpoint,
        host,
        state: "attached",
        attachedAt: preciseTimestamp(),
      };
      settle(volume, [...volume.attachments, attachment], {
        readonly: "False",
        ...volume.metadata,
        attached_mode: mode,
      });
      return accepted();
    },

    "os-detach"({ body }, volume) {
      const id = unwrap(body, "os-detach", nullable(object({ attachment_id: nullable(uuid) })))?.attachment_id;
      const leaving = id || volume.attachments.length > 0 ? releasable(volume, id ?? undefined) : undefined;
      detach(cinder, volume, leaving);
      return accepted();
    },
  };
}

/** Cinder lets a user end only an attachment that it can tell is not Nova's. */
function releasable({ attachments }: Volume, id: string | undefined): Attachment {
  const only = attachments.length === 1 ? attachments[0] : undefined;
  const attachment = id ? attachments.find((other) => other.id === id) : only;
  if (!attachment || attachment.serverId) throw novasAttachment(attachment?.serverId ?? "");
  return attachment;
}

function novasAttachment(serverId: string): ApiError {
  return conflict(`ConflictNovaUsingAttachment: Detach volume from instance ${serverId} using the Compute API`);
}
