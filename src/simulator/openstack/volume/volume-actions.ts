import type { Actions } from "../api/actions.ts";
import { accepted, requireAdmin } from "../api/call.ts";
import { boolean, integer, object, oneOf, openObject, string, unwrap } from "../api/schema.ts";
import { type Cinder, invalidInput, invalidVolume, isMultiattach, type Volume } from "./state.ts";

export const OTHER_ACTIONS: readonly string[] = [
  "os-begin_detaching",
  "os-force_delete",
  "os-force_detach",
  "os-migrate_volume",
  "os-reimage",
  "os-roll_detaching",
  "os-set_image_metadata",
  "os-show_image_metadata",
  "os-unmanage",
  "os-unset_image_metadata",
  "os-update_readonly_flag",
  "os-volume_upload_image",
  "revert",
];

export function volumeActions(cinder: Cinder): Actions<Volume> {
  return {
    "os-extend"({ body, version }, volume) {
      const size = unwrap(body, "os-extend", object({ new_size: integer(1) }, "new_size")).new_size;
      if (volume.status !== "available" && !(volume.status === "in-use" && version.atLeast("3.42"))) {
        throw invalidVolume(
          `Volume ${volume.id} status must be '{'status': 'available'}' to extend, currently ${volume.status}.`,
        );
      }
      if (size <= volume.size) {
        throw invalidInput(
          `New size for extend must be greater than current size. (current: ${volume.size}, extended: ${size}).`,
        );
      }
      cinder.checkVolumeSize(volume.projectId, size);
      cinder.checkQuota(volume.projectId, volume.type, size - volume.size);
      cinder.transition(volume, "extending", { size });
      return accepted();
    },

    "os-retype"({ body, caller }, volume) {
      const schema = object({ new_type: string(), migration_policy: oneOf("on-demand", "never", null) }, "new_type");
      const type = cinder.findType(unwrap(body, "os-retype", schema).new_type, caller);
      if (volume.status !== "available" && isMultiattach(type) !== isMultiattach(volume.type)) {
        throw invalidInput(
          "Invalid volume_type passed: a change of multiattach capability is allowed only on an available volume.",
        );
      }
      if (type === volume.type || !["available", "in-use"].includes(volume.status)) {
        throw invalidVolume(
          "Retype needs volume to be in available or in-use state, not be part of an active migration or a " +
            "consistency group, requested type has to be different that the one from the volume, and for in-use " +
            "volumes front-end qos specs cannot change.",
        );
      }
      cinder.transition(volume, "retyping", { type });
      return accepted();
    },

    "os-set_bootable"({ body }, volume) {
      cinder.change(volume, unwrap(body, "os-set_bootable", object({ bootable: boolean }, "bootable")));
      return { status: 200 };
    },

    "os-reset_status"({ body, caller }, volume) {
      requireAdmin(caller, "volume_extension:volume_admin_actions:reset_status");
      const status = oneOf(
        "creating",
        "available",
        "deleting",
        "error",
        "error_deleting",
        "attaching",
        "detaching",
        "in-use",
        "maintenance",
      );
      cinder.change(volume, unwrap(body, "os-reset_status", openObject({ status }, "status")));
      return accepted();
    },
  };
}
