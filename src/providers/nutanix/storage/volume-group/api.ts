import type { Kind } from "../../client/index.ts";

export interface Features {
  readonly flashMode?: { readonly isEnabled?: boolean };
}

export interface VolumeGroup {
  readonly enabledAuthentications?: string;
  readonly iscsiFeatures?: { readonly enabledAuthentications?: string };
  readonly storageFeatures?: Features;
}

export interface Disk {
  readonly extId?: string;
  readonly index?: number;
  readonly description?: string;
  readonly diskSizeBytes?: number;
  readonly storageContainerId?: string;
  readonly diskDataSourceReference?: { readonly extId?: string; readonly entityType?: string };
  readonly diskStorageFeatures?: Features;
}

/** A VM, an iSCSI client or a category, as a group lists it. */
export interface Attachment {
  readonly extId?: string;
}

export const volumeGroups: Kind<VolumeGroup> = {
  noun: "volume group",
  namespace: "volumes",
  path: ["config", "volume-groups"],
  rel: "volumes:config:volume-group",
};

interface IscsiClient {
  readonly iscsiInitiatorName?: string;
  readonly enabledAuthentications?: string;
}

export const iscsiClients: Kind<IscsiClient> = {
  noun: "iSCSI client",
  namespace: "volumes",
  path: ["config", "iscsi-clients"],
  rel: "volumes:config:iscsi-client",
};

export function disksOf(groupId: string): Kind<Disk> {
  return {
    noun: "volume disk",
    namespace: "volumes",
    path: [...volumeGroups.path, groupId, "disks"],
    rel: "volumes:config:volume-group:disk",
    partOf: `${volumeGroups.noun} ${groupId}`,
  };
}
