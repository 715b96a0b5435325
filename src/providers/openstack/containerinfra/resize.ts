import type { Cloud } from "../client/index.ts";
import { type Built, clusters, needsOfCount, nodeGroupsOf } from "./api.ts";
import { awaitChange, onceChangeable } from "./progress.ts";

/** Resizes a node group or, on a cloud from before node groups, the cluster itself. */
export async function resize(cloud: Cloud, cluster: string, group: string | undefined, count: number): Promise<void> {
  const kind = group ? nodeGroupsOf(cluster) : clusters;
  const wholeBefore = await onceChangeable(cloud, clusters, cluster);
  const before = group ? await onceChangeable<Built>(cloud, kind, group) : wholeBefore;
  if (before.node_count === count) return;
  await cloud.call(clusters.service, {
    method: "POST",
    path: [...clusters.path, cluster, "actions", "resize"],
    body: { node_count: count, nodegroup: group },
    needs: [{ microversion: "1.7", feature: "A resize" }, ...needsOfCount(count)],
    repeatable: true,
  });
  await awaitChange<Built>(cloud, kind, before, ({ node_count }) => node_count === count);
}
