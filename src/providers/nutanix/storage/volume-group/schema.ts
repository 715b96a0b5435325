import { blockList, int, list, string, type Values } from "../../../../sdk/index.ts";
import { count, flag, many, one, text } from "../../wire.ts";
import { storageFeatures } from "./features.ts";

export const CONTAINER = "STORAGE_CONTAINER";

export const diskFields = {
  ext_id: string("The disk's id.").computed(),
  index: count("Its place in the group, which cannot change.").check((index) =>
    index >= 0 ? undefined : "cannot be negative",
  ),
  disk_size_bytes: int("Its size. It grows in place, and a smaller size is refused.")
    .required()
    .check((size) => (size > 0 ? undefined : "must be more than 0")),
  description: text("What it is for."),
  disk_data_source_reference: blockList(
    "Required: the container for an empty disk, or what to clone. Another source is refused.",
    {
      ext_id: string("The source's id.").required(),
      entity_type: text("What it is.").oneOf(CONTAINER, "VM_DISK", "VOLUME_DISK", "DISK_RECOVERY_POINT"),
      name: text("Its name."),
      uris: list(string(), "Its URIs.").optional().computed(),
    },
  )
    .atMost(1)
    .comparedAs((all) => all.map(({ ext_id }) => ({ ext_id, entity_type: null, name: null, uris: null }))),
  disk_storage_features: storageFeatures("Settings that override the group's."),
};
export type DiskValues = Values<typeof diskFields>;

export const diskBlocks = {
  disks: many(
    "A disk, known by its `index`. Removing the block deletes the disk, if this resource made it. Without any such " +
      "block, the group's disks are left alone.",
    diskFields,
  )
    .identifiedBy("ext_id")
    .local(),
};

const authentication = text("How iSCSI clients check the target.").oneOf("CHAP", "NONE");

export const groupFields = {
  ext_id: string("The group's id.").computed(),
  name: string("Its name.").required(),
  description: text("What it is for."),
  cluster_reference: string("The id of its cluster. A change is refused, as it would lose the disks.").required(),
  sharing_status: text("Whether more than one VM or client may attach.").oneOf("SHARED", "NOT_SHARED"),
  should_load_balance_vm_attachments: flag("Whether VMs' I/O is spread over the cluster. It rules out iSCSI clients."),
  target_name: text("The iSCSI target's name."),
  enabled_authentications: authentication,
  iscsi_features: one("iSCSI settings.", { enabled_authentications: authentication }),
  storage_features: storageFeatures("Settings for all its disks."),
  usage_type: text("A hint at its use.").oneOf("USER", "INTERNAL", "TEMPORARY", "BACKUP_TARGET"),
  created_by: text("The user or service that made it."),
  is_hidden: flag("Whether Prism's pages hide it."),
};

export const groupSchema = {
  ...groupFields,
  ...diskBlocks,
  iscsi_features: one("iSCSI settings.", {
    enabled_authentications: authentication,
    target_secret: text("The target's CHAP secret.").sensitive().unreadable(),
  }),
  target_prefix: text("The start of the target's name, which Prism completes.").unreadable(),
  // Prism changes these two as things attach, which must not show as drift.
  attachment_type: text("What it is meant to be attached to.").oneOf("NONE", "DIRECT", "EXTERNAL").unreadable(),
  protocol: text("How external clients are meant to reach it.").oneOf("NOT_ASSIGNED", "ISCSI", "NVMF").unreadable(),
};
