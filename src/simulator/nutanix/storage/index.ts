import type { Router } from "../api/router.ts";
import { GIB } from "../api/shapes.ts";
import type { Prism } from "../prism.ts";

export const STORAGE: readonly ((api: Router, prism: Prism) => void)[] = [];

export function seedStorage({ clusters, storage }: Prism): void {
  for (const cluster of clusters.all()) storage.containers.insert({ name: "default", clusterId: cluster.id });
  storage.images.insert({ name: "tiny", type: "DISK_IMAGE", sizeBytes: GIB });
}
