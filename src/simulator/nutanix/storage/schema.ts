import { z } from "zod";
import { entityFields, ipv4Address, readOnly, typed, uuid } from "../api/shapes.ts";

export const VOLUMES = "volumes.v4.config";
export const GROUPS = "volumes/config/volume-groups";

const off = z.boolean().default(false);
const index = z.int().min(0).optional();
const authentication = z.enum(["CHAP", "NONE"]).optional();
const flashMode = typed(`${VOLUMES}.FlashMode`, { isEnabled: off }).optional();

const entityReference = typed("common.v1.config.EntityReference", {
  extId: uuid,
  entityType: z.string().optional(),
  name: z.string().optional(),
  uris: z.array(z.string()).optional(),
});

export const diskBody = typed(`${VOLUMES}.VolumeDisk`, {
  ...entityFields,
  index,
  diskSizeBytes: z.int().min(1).optional(),
  description: z.string().optional(),
  diskDataSourceReference: entityReference.optional(),
  diskStorageFeatures: typed(`${VOLUMES}.DiskStorageFeatures`, { flashMode }).optional(),
  storageContainerId: readOnly,
});

export const groupBody = typed(`${VOLUMES}.VolumeGroup`, {
  ...entityFields,
  name: z.string().min(1),
  description: z.string().optional(),
  clusterReference: uuid.optional(),
  sharingStatus: z.enum(["SHARED", "NOT_SHARED"]).default("SHARED"),
  shouldLoadBalanceVmAttachments: off,
  targetName: z.string().optional(),
  targetPrefix: z.string().optional(),
  enabledAuthentications: authentication,
  iscsiFeatures: typed(`${VOLUMES}.IscsiFeatures`, {
    enabledAuthentications: authentication,
    targetSecret: z.string().optional(),
  }).optional(),
  storageFeatures: typed(`${VOLUMES}.StorageFeatures`, { flashMode }).optional(),
  usageType: z.enum(["USER", "INTERNAL", "TEMPORARY", "BACKUP_TARGET"]).optional(),
  createdBy: z.string().optional(),
  isHidden: off,
  protocol: z.enum(["NOT_ASSIGNED", "ISCSI", "NVMF"]).optional(),
  attachmentType: z.enum(["NONE", "DIRECT", "EXTERNAL"]).optional(),
  disks: z.array(diskBody).optional(),
  attachments: readOnly,
  hydrationStatus: readOnly,
});

export const clientBody = typed(`${VOLUMES}.IscsiClient`, {
  ...entityFields,
  iscsiInitiatorName: z.string().min(1).optional(),
  iscsiInitiatorNetworkId: typed("common.v1.config.IPAddressOrFQDN", {
    ipv4: ipv4Address.optional(),
    ipv6: typed("common.v1.config.IPv6Address", { value: z.ipv6(), prefixLength: z.int().default(128) }).optional(),
    fqdn: typed("common.v1.config.FQDN", { value: z.string() }).optional(),
  }).optional(),
  enabledAuthentications: authentication,
  clientSecret: z.string().optional(),
  numVirtualTargets: z.int().min(0).optional(),
  attachmentSite: z.enum(["PRIMARY", "SECONDARY"]).optional(),
  attachedTargets: readOnly,
  clusterReference: readOnly,
});

export const clientAttachment = typed(`${VOLUMES}.IscsiClientAttachment`, { extId: uuid, clusterReference: readOnly });
export const vmAttachment = typed(`${VOLUMES}.VmAttachment`, { extId: uuid, index });
export const categoryReferences = typed(`${VOLUMES}.CategoryEntityReferences`, {
  categories: z.array(entityReference),
});
