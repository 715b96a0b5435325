import type { Collection, Row, Store } from "../api/collection.ts";

export interface Image extends Row {
  type: "DISK_IMAGE" | "ISO_IMAGE";
  /** Undefined until it has data. */
  sizeBytes?: number;
}

export interface Container extends Row {
  readonly clusterId: string;
}

export class Storage {
  readonly images: Collection<Image>;
  readonly containers: Collection<Container>;

  constructor(store: Store) {
    this.images = store.collection({ name: "image", rel: "vmm:content:image", resourceType: "IMAGE" });
    this.containers = store.collection({ name: "storage_container", rel: "clustermgmt:config:storage-containers" });
  }
}
