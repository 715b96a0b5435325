import type { Router } from "../api/router.ts";
import { GIB } from "../api/shapes.ts";
import { serveV4 } from "../api/v4.ts";
import type { Prism } from "../prism.ts";

/** Containers can only be read. */
export function serveContainers(api: Router, prism: Prism): void {
  serveV4(api, prism, {
    path: "clustermgmt/config/storage-containers",
    rows: prism.storage.containers,
    filterable: ["name", "containerExtId", "clusterExtId", "clusterName", "replicationFactor"],
    show: ({ id, name, clusterId }) => ({
      $objectType: "clustermgmt.v4.config.StorageContainer",
      containerExtId: id,
      name,
      clusterExtId: clusterId,
      clusterName: prism.clusters.find(clusterId).name,
      maxCapacityBytes: 100 * 1024 * GIB,
      replicationFactor: 2,
      erasureCode: "OFF",
      cacheDeduplication: "OFF",
      onDiskDedup: "OFF",
      isCompressionEnabled: true,
      isNfsWhitelistInherited: true,
      isInternal: false,
      isMarkedForRemoval: false,
    }),
  });
}
