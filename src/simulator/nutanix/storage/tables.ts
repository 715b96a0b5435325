import type { Collection, Row, Store } from "../api/collection.ts";

export interface Checksum {
  readonly algorithm: "sha1" | "sha256";
  readonly digest: string;
}

export type ImageSource =
  | { readonly type: "url"; readonly url: string; readonly isInsecure: boolean }
  | { readonly type: "disk"; readonly id: string }
  | { readonly type: "object"; readonly key: string };

export interface Image extends Row {
  type: "DISK_IMAGE" | "ISO_IMAGE";
  description?: string;
  /** Undefined until it has data. The data itself is never kept. */
  sizeBytes?: number;
  checksum?: Checksum;
  readonly source?: ImageSource;
  /** Undefined for all clusters. */
  clusterIds?: readonly string[];
  architecture?: string;
  version?: { readonly product_name: string; readonly product_version: string };
}

export interface Container extends Row {
  readonly clusterId: string;
}

/** Its VMs are those that have it among their disks. */
export interface VolumeGroup extends Row {
  readonly clusterId: string;
  /** The fields that are shown as they were sent, under v4's names. */
  settings: { readonly sharingStatus: string; readonly shouldLoadBalanceVmAttachments: boolean };
  targetName: string;
  clientIds: readonly string[];
}

export interface VolumeDisk extends Row {
  readonly groupId: string;
  readonly containerId: string;
  readonly index: number;
  sizeBytes: number;
  description?: string;
  features?: object;
}

/** Its `name` is its IQN, or else its address. */
export interface IscsiClient extends Row {
  readonly clusterId: string;
  readonly networkId?: object;
  authentication: string;
}

export class Storage {
  readonly images: Collection<Image>;
  readonly containers: Collection<Container>;
  readonly volumeGroups: Collection<VolumeGroup>;
  readonly volumeDisks: Collection<VolumeDisk>;
  readonly iscsiClients: Collection<IscsiClient>;

  constructor(store: Store) {
    this.images = store.collection({ name: "image", rel: "vmm:content:image", resourceType: "IMAGE" });
    this.containers = store.collection({ name: "storage_container", rel: "clustermgmt:config:storage-containers" });
    this.volumeGroups = store.collection({
      name: "volume_group",
      rel: "volumes:config:volume-group",
      resourceType: "VOLUMEGROUP",
    });
    this.volumeDisks = store.collection({ name: "volume_disk", rel: "volumes:config:volume-group:disk" });
    this.iscsiClients = store.collection({ name: "iscsi_client", rel: "volumes:config:iscsi-client" });
  }
}
