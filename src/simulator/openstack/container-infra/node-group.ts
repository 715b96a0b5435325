import { randomUUID } from "node:crypto";
import { pick } from "../../core/json.ts";
import { accepted, type Call, noContent, ok, type Routes } from "../api/call.ts";
import { badRequest, conflict } from "../api/errors.ts";
import { boolean, integer, nullable, object, string } from "../api/schema.ts";
import { changeGroup, createGroup, deleteGroup } from "./conductor.ts";
import { type Cluster, type Magnum, type NodeGroup, now } from "./state.ts";
import { labelDifferences, labels, listOf, readPatch, requireVersion, text, viewOf } from "./wire.ts";

const BOUNDS = { min_node_count: integer(), max_node_count: nullable(integer()) };

const readNew = object(
  {
    ...BOUNDS,
    name: string({ min: 1 }),
    role: string({ min: 1 }),
    node_count: integer(),
    flavor_id: text,
    image_id: text,
    docker_volume_size: nullable(integer(1)),
    labels,
    merge_labels: boolean,
  },
  "name",
);

const LISTED = ["uuid", "name", "flavor_id", "image_id", "node_count", "role", "is_default", "stack_id", "status"];

export function newGroup(
  cluster: Cluster,
  fields: Partial<NodeGroup> & Pick<NodeGroup, "name" | "image_id">,
): NodeGroup {
  return {
    id: randomUUID(),
    cluster_id: cluster.id,
    project_id: cluster.project_id,
    role: "worker",
    is_default: false,
    flavor_id: cluster.flavor_id,
    docker_volume_size: null,
    labels: cluster.labels,
    node_count: 1,
    min_node_count: 0,
    max_node_count: null,
    node_addresses: [],
    status: "CREATE_IN_PROGRESS",
    status_reason: null,
    stack_id: null,
    created_at: now(),
    updated_at: null,
    ...fields,
  };
}

export function nodeGroupRoutes(magnum: Magnum): Routes {
  const view = (cluster: Cluster, group: NodeGroup) => ({
    ...viewOf(magnum, `clusters/${cluster.id}/nodegroups`, group),
    ...labelDifferences(cluster.labels, group.labels),
    merge_labels: false,
  });

  function clusterOf(call: Call, method: string): Cluster {
    requireVersion(call, "1.9", method);
    return magnum.findCluster(call.param("cluster"), call.caller);
  }

  return {
    "GET /clusters/:cluster/nodegroups": (call) => {
      const cluster = clusterOf(call, "get_all");
      const brief = (group: NodeGroup) => pick(viewOf(magnum, "", group), ...LISTED);
      return listOf(magnum, call, "nodegroups", magnum.groupsOf(cluster), brief);
    },
    "GET /clusters/:cluster/nodegroups/:id": (call) => {
      const cluster = clusterOf(call, "get_one");
      return ok(view(cluster, magnum.findGroup(cluster, call.param("id"))));
    },

    "POST /clusters/:cluster/nodegroups": (call) => {
      const cluster = clusterOf(call, "post");
      const { merge_labels, ...fields } = readNew(call.body, "nodegroup");
      if (!cluster.api_address) throw conflict("Cluster API address is not available yet");
      if (magnum.groupsOf(cluster).some(({ name }) => name === fields.name)) {
        throw conflict(`A node group with name ${fields.name} already exists in the cluster ${cluster.name}.`);
      }
      const group = newGroup(cluster, {
        ...fields,
        image_id: fields.image_id ?? magnum.findTemplate(cluster.cluster_template_id, call.caller).image_id,
        flavor_id: fields.flavor_id ?? cluster.flavor_id,
        labels: merge_labels ? { ...cluster.labels, ...fields.labels } : (fields.labels ?? cluster.labels),
      });
      checkBounds(group);
      if (group.role === "master") throw badRequest("Creating master nodegroups is currently not supported.");
      createGroup(magnum, cluster, group);
      return accepted(view(cluster, group));
    },

    "PATCH /clusters/:cluster/nodegroups/:id": (call) => {
      const cluster = clusterOf(call, "patch");
      const bounds = object(BOUNDS)(readPatch(call.body, Object.keys(BOUNDS)), "patch");
      const group = magnum.findGroup(cluster, call.param("id"));
      checkBounds({ ...group, ...bounds });
      changeGroup(magnum, cluster, group, bounds);
      return accepted(view(cluster, { ...group, ...bounds }));
    },

    "DELETE /clusters/:cluster/nodegroups/:id": (call) => {
      const cluster = clusterOf(call, "delete");
      const group = magnum.findGroup(cluster, call.param("id"));
      if (group.is_default) throw badRequest("Deleting a default nodegroup is not supported.");
      deleteGroup(magnum, cluster, group);
      return noContent();
    },
  };
}

function checkBounds(group: NodeGroup): void {
  const pairs = [
    ["max_node_count", "min_node_count", "max_node_count"],
    ["max_node_count", "node_count", "max_node_count"],
    ["min_node_count", "min_node_count", "node_count"],
  ] as const;
  for (const [blamed, low, high] of pairs) {
    const limit = high === "max_node_count" ? group[high] || Infinity : group[high];
    if (group[low] <= limit) continue;
    throw conflict(
      `${blamed} for ${group.name} is invalid (${low} (${group[low]}) should be less or equal to ${high} (${limit})).`,
    );
  }
}
