import type { Router } from "../api/router.ts";
import { GIB } from "../api/shapes.ts";
import type { Prism } from "../prism.ts";
import { serveAttachments } from "./attachments.ts";
import { serveContainers } from "./containers.ts";
import { serveV3Images } from "./images-v3.ts";
import { serveV4Images } from "./images-v4.ts";
import { serveVolumeDisks } from "./volume-disks.ts";
import { serveVolumeGroups } from "./volume-groups.ts";

export const STORAGE: readonly ((api: Router, prism: Prism) => void)[] = [
  serveContainers,
  serveV3Images,
  serveV4Images,
  serveVolumeGroups,
  serveVolumeDisks,
  serveAttachments,
];

export function seedStorage({ clusters, storage }: Prism): void {
  for (const cluster of clusters.all()) storage.containers.insert({ name: "default", clusterId: cluster.id });
  storage.images.insert({ name: "tiny", type: "DISK_IMAGE", sizeBytes: GIB });
}
