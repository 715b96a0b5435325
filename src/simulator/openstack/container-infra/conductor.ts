/**
 * The work that follows a reply. The conductor takes it up one transition later, or drops it in silence, and a driver
 * that makes no servers ends it in the next. The label `lab_failure` makes a create fail, with its text as the reason.
 */
import { randomUUID } from "node:crypto";
import { type Cluster, type Labels, type Magnum, type NodeGroup, revise, type Template } from "./state.ts";

const versionOf = (labels: Labels | null): string => labels?.kube_tag ?? "v1.32.0";

const takesChanges = ({ status }: Cluster | NodeGroup): boolean => /^UPDATE_|^CREATE_COMPLETE$/.test(status);

export function createCluster(magnum: Magnum, cluster: Cluster, groups: readonly NodeGroup[]): void {
  magnum.region.clock.later(() => {
    magnum.clusters.add(cluster);
    for (const group of groups) magnum.nodeGroups.add(group);
    begin(magnum, cluster, "CREATE", { stack_id: randomUUID(), coe_version: versionOf(cluster.labels) });
  });
}

export function upgradeCluster(magnum: Magnum, cluster: Cluster, template: Template): void {
  const kube_tag = versionOf(template.labels);
  const labels = { ...cluster.labels, kube_tag };
  begin(magnum, cluster, "UPDATE", { cluster_template_id: template.id, coe_version: kube_tag, labels });
}

export function deleteCluster(magnum: Magnum, cluster: Cluster): void {
  magnum.region.clock.later(() => begin(magnum, cluster, "DELETE"));
}

export function createGroup(magnum: Magnum, cluster: Cluster, group: NodeGroup): void {
  magnum.region.clock.later(() => {
    if (!magnum.clusters.has(cluster) || magnum.groupsOf(cluster).some(({ name }) => name === group.name)) return;
    magnum.nodeGroups.add(group);
    begin(magnum, cluster, "UPDATE");
  });
}

/** A resize depends on the cluster's status, and any other change on the group's. */
export function changeGroup(magnum: Magnum, cluster: Cluster, group: NodeGroup, changes: Partial<NodeGroup>): void {
  if (!takesChanges("node_count" in changes ? cluster : group)) return;
  magnum.region.clock.later(() => {
    revise(magnum.nodeGroups, group, { ...changes, status: "UPDATE_IN_PROGRESS" });
    begin(magnum, cluster, "UPDATE");
  });
}

export function deleteGroup(magnum: Magnum, cluster: Cluster, group: NodeGroup): void {
  magnum.region.clock.later(() => {
    revise(magnum.nodeGroups, group, { status: "DELETE_IN_PROGRESS" });
    begin(magnum, cluster, "UPDATE");
  });
}

function begin(magnum: Magnum, cluster: Cluster, action: string, changes: Partial<Cluster> = {}): void {
  revise(magnum.clusters, cluster, { ...changes, status: `${action}_IN_PROGRESS`, status_reason: null });
  magnum.region.clock.later(() => finish(magnum, cluster));
}

function finish(magnum: Magnum, cluster: Cluster): void {
  const [, action] = /^(\w+)_IN_PROGRESS$/.exec(cluster.status) ?? [];
  if (!action) return;
  for (const group of magnum.groupsOf(cluster)) {
    if (action === "DELETE" || group.status === "DELETE_IN_PROGRESS") magnum.nodeGroups.delete(group);
    else finishGroup(magnum, group);
  }
  if (action === "DELETE") {
    magnum.clusters.delete(cluster);
    return;
  }
  const failed = magnum.groupsOf(cluster).filter(({ status }) => status.endsWith("_FAILED"));
  const status_reason = failed.map(({ name }) => `${name} failed`).join(", ") || null;
  const status = `${action}_${status_reason ? "FAILED" : "COMPLETE"}`;
  const api_address = status === "CREATE_COMPLETE" ? "https://192.0.2.10:6443" : undefined;
  revise(magnum.clusters, cluster, { status, status_reason, api_address });
}

function finishGroup(magnum: Magnum, group: NodeGroup): void {
  const [, action] = /^(\w+)_IN_PROGRESS$/.exec(group.status) ?? [];
  if (!action) return;
  const status_reason = (action === "CREATE" && group.labels?.lab_failure) || null;
  const network = group.role === "master" ? "192.0.2" : "198.51.100";
  const node_addresses = Array.from(
    { length: Math.min(group.node_count, 240) },
    (_, index) => `${network}.${10 + index}`,
  );
  revise(magnum.nodeGroups, group, {
    status: `${action}_${status_reason ? "FAILED" : "COMPLETE"}`,
    status_reason,
    node_addresses,
  });
}
