import { blockSet, bool, type Field, int, list, map, object, set, string } from "../../../../sdk/index.ts";
import { atLeast } from "../../checks.ts";

/** A source is also computed, so that dropping it from the configuration does not replace the volume. */
function source(description: string): Field<string | null> {
  return string(description).optional().computed().replaces();
}

export const attachment = set(
  object({
    id: string("The attachment's id in Nova.").computed(),
    instance_id: string("The server.").computed(),
    device: string("The device's path, as Nova believes it.").computed(),
  }),
  "Where the volume is attached.",
)
  .computed()
  .local();

export const schema = {
  name: string("A name, which need not be unique.").optional(),
  description: string("Free text.").optional(),
  size: int("The size in GiB. It can grow, but not shrink.").required().check(atLeast(1)),
  enable_online_resize: bool("Whether the volume may grow while it is attached.").optional().unreadable().local(),
  volume_type: string("The name or id of its type. A change retypes the volume.").optional().computed(),
  volume_retype_policy: string("Whether a change of type may move the data. `never` unless set.")
    .optional()
    .unreadable()
    .local()
    .oneOf("never", "on-demand")
    .comparedAs((policy) => (policy === "never" ? "" : policy)),
  availability_zone: string("The zone.").optional().computed().replaces(),
  metadata: map(string(), "Keys and values. Leaving it out keeps what is there.").optional().computed(),

  image_id: source("An image to fill it from.").unreadable().wire("imageRef"),
  snapshot_id: source("A snapshot to fill it from."),
  source_vol_id: source("A volume to clone.").wire("source_volid"),
  backup_id: source("A backup to restore.").unreadable(),
  source_replica: source(
    "A replica to clone. Current versions of Cinder have dropped this, and it is refused there.",
  ).unreadable(),
  consistency_group_id: source("The consistency group to join.").wire("consistencygroup_id"),

  scheduler_hints: blockSet("Where to place the volume.", {
    same_host: list(string(), "Volumes to share a back end with.").optional(),
    different_host: list(string(), "Volumes to stay apart from.").optional(),
    local_to_instance: string("A server whose host should hold it.").optional(),
    query: string("A condition for the JSON filter.").optional(),
    additional_properties: map(string(), "Hints for other filters.").optional(),
  })
    .replaces()
    .unreadable()
    .local(),
  attachment,
};

export type VolumeSchema = typeof schema;
