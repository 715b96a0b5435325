import { randomUUID } from "node:crypto";
import { type JsonObject, pick } from "../../core/json.ts";
import { accepted, type Call, noContent, ok, type Routes } from "../api/call.ts";
import { badRequest, notFound } from "../api/errors.ts";
import { array, boolean, integer, nullable, object, string } from "../api/schema.ts";
import { str } from "../api/values.ts";
import { changeGroup, createCluster, deleteCluster, upgradeCluster } from "./conductor.ts";
import { newGroup } from "./node-group.ts";
import { checkReferences } from "./references.ts";
import { type Cluster, type Magnum, type NodeGroup, now, type Template } from "./state.ts";
import { checkClusterType } from "./template.ts";
import { labelDifferences, labels, listOf, requireVersion, text, viewOf } from "./wire.ts";

const readNew = object(
  {
    name: string({ min: 1, max: 242, pattern: /^[a-zA-Z][a-zA-Z0-9_.-]*$/ }),
    cluster_template_id: string(),
    node_count: integer(),
    master_count: integer(1),
    keypair: text,
    flavor_id: text,
    master_flavor_id: text,
    fixed_network: text,
    fixed_subnet: text,
    discovery_url: text,
    docker_volume_size: nullable(integer(1)),
    create_timeout: nullable(integer()),
    floating_ip_enabled: boolean,
    master_lb_enabled: boolean,
    labels,
    merge_labels: boolean,
  },
  "cluster_template_id",
);
const readResize = object(
  { node_count: integer(), nodegroup: string(), nodes_to_remove: array(string()) },
  "node_count",
);
const readUpgrade = object({ cluster_template: string(), max_batch_size: integer(1) }, "cluster_template");

const LISTED = ["uuid", "name", "cluster_template_id", "keypair", "labels", "node_count", "master_count", "status"];

export function clusterRoutes(magnum: Magnum): Routes {
  const find = ({ param, caller }: Call): Cluster => magnum.findCluster(param("id"), caller);

  return {
    "GET /clusters": (call) => {
      const brief = (cluster: Cluster) => pick(view(magnum, cluster), ...LISTED);
      return listOf(magnum, call, "clusters", magnum.visibleClusters(call.caller), brief);
    },
    "GET /clusters/:id": (call) => ok(view(magnum, find(call))),

    "POST /clusters": (call) => {
      const fields = readNew(call.body, "cluster");
      const { node_count = 1, master_count = 1 } = fields;
      const template = templateToBuild(magnum, call, fields.cluster_template_id);
      const cluster = newCluster(call, fields, template);
      checkClusterType(template);
      checkMasters(master_count);
      checkZero(call, node_count);
      checkReferences(magnum, { ...template, ...cluster }, call.caller);
      if (cluster.keypair && !magnum.nova.keyPairs.get(`${call.caller.userId}/${cluster.keypair}`)) {
        throw notFound(`Unable to find keypair ${cluster.keypair}.`);
      }
      if (master_count > 1 && !cluster.master_lb_enabled) {
        throw badRequest("master_count must be 1 when master_lb_enabled is False");
      }
      const common = { is_default: true, image_id: template.image_id, docker_volume_size: cluster.docker_volume_size };
      const masters = { name: "default-master", role: "master", flavor_id: cluster.master_flavor_id };
      createCluster(magnum, cluster, [
        newGroup(cluster, { ...common, ...masters, node_count: master_count }),
        newGroup(cluster, { ...common, name: "default-worker", node_count }),
      ]);
      return accepted({ uuid: cluster.id });
    },

    "POST /clusters/:id/actions/resize": (call) => {
      requireVersion(call, "1.7", "resize");
      const { node_count, nodegroup = "default-worker" } = readResize(call.body, "cluster_resize_req");
      checkZero(call, node_count);
      const cluster = find(call);
      const group = magnum.findGroup(cluster, nodegroup);
      const { name, min_node_count: min, max_node_count: max } = group;
      if (group.role === "master") checkMasters(node_count);
      else if (node_count < min || node_count > (max || Infinity)) {
        throw badRequest(
          `Resizing ${name} outside the allowed range: min_node_count = ${min}, max_node_count = ${str(max)}`,
        );
      }
      changeGroup(magnum, cluster, group, { node_count });
      return accepted({ uuid: cluster.id });
    },

    "POST /clusters/:id/actions/upgrade": (call) => {
      requireVersion(call, "1.8", "upgrade");
      const cluster = find(call);
      const template = magnum.findTemplate(readUpgrade(call.body, "cluster_upgrade_req").cluster_template, call.caller);
      if (!cluster.status.endsWith("_COMPLETE")) {
        throw badRequest(`Upgrading a cluster when status is "${cluster.status}" is not supported.`);
      }
      if (magnum.templates.get(cluster.cluster_template_id)?.cluster_distro === "fedora-coreos") {
        throw badRequest("Upgrading a cluster that uses the Magnum Heat driver is not supported.");
      }
      upgradeCluster(magnum, cluster, template);
      return accepted({ uuid: cluster.id });
    },

    "DELETE /clusters/:id": (call) => {
      deleteCluster(magnum, find(call));
      return noContent();
    },
  };
}

/** A name will not do: the check of the control plane's size looks the template up by id alone. */
function templateToBuild(magnum: Magnum, { caller, version }: Call, id: string): Template {
  const template = magnum.visibleTemplates(caller).find((row) => row.id === id);
  if (template) return template;
  throw (version.atLeast("1.10") ? notFound : badRequest)(`ClusterTemplate ${id} could not be found.`);
}

function newCluster({ caller }: Call, fields: ReturnType<typeof readNew>, template: Template): Cluster {
  const id = randomUUID();
  const inherits = fields.merge_labels || Object.keys(fields.labels ?? {}).length === 0;
  return {
    id,
    name: fields.name ?? `c${id.slice(0, 8)}-cluster`,
    cluster_template_id: template.id,
    keypair: fields.keypair ?? template.keypair_id,
    flavor_id: fields.flavor_id ?? template.flavor_id,
    master_flavor_id: fields.master_flavor_id ?? template.master_flavor_id,
    docker_volume_size: fields.docker_volume_size ?? template.docker_volume_size,
    fixed_network: fields.fixed_network ?? template.fixed_network,
    fixed_subnet: fields.fixed_subnet ?? template.fixed_subnet,
    floating_ip_enabled: fields.floating_ip_enabled ?? template.floating_ip_enabled,
    master_lb_enabled: fields.master_lb_enabled ?? template.master_lb_enabled,
    labels: { ...(inherits && template.labels), ...fields.labels },
    create_timeout: fields.create_timeout === undefined ? 60 : fields.create_timeout,
    discovery_url: fields.discovery_url ?? null,
    status: "CREATE_IN_PROGRESS",
    status_reason: null,
    stack_id: null,
    api_address: null,
    coe_version: null,
    project_id: caller.projectId,
    user_id: caller.userId,
    created_at: now(),
    updated_at: null,
  };
}

function view(magnum: Magnum, cluster: Cluster): JsonObject {
  const groups = magnum.groupsOf(cluster);
  const masters = groups.filter(({ role }) => role === "master");
  const workers = groups.filter(({ role }) => role !== "master");
  const count = (some: NodeGroup[]): number => some.reduce((sum, { node_count }) => sum + node_count, 0);
  const faults = groups
    .filter(({ status }) => status.endsWith("FAILED"))
    .map((group) => [group.name, group.status_reason]);
  return {
    ...viewOf(magnum, "clusters", cluster),
    ...labelDifferences(magnum.templates.get(cluster.cluster_template_id)?.labels ?? null, cluster.labels),
    node_count: count(workers),
    master_count: count(masters),
    node_addresses: workers.flatMap(({ node_addresses }) => node_addresses),
    master_addresses: masters.flatMap(({ node_addresses }) => node_addresses),
    container_version: null,
    health_status: null,
    health_status_reason: {},
    merge_labels: false,
    ...(cluster.status.endsWith("FAILED") && { faults: Object.fromEntries(faults) }),
  };
}

function checkMasters(count: number): void {
  if (count % 2 === 0) throw badRequest(`master nodegroup size of ${count} is invalid, size cannot be an even number.`);
}

function checkZero({ version }: Call, count: number): void {
  if (count > 0 || version.atLeast("1.10")) return;
  throw badRequest("Resizing a nodegroup to zero is not supported in the provided microversion.");
}
