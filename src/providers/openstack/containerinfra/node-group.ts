import { isDeepStrictEqual } from "node:util";
import {
  ArgumentError,
  computedOnly,
  fromWire,
  int,
  type Report,
  string,
  toWire,
  type Values,
} from "../../../sdk/index.ts";
import { atLeast } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import {
  type OpenStackDataSource,
  type OpenStackResource,
  openstackDataSource,
  openstackResource,
} from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { id } from "../search.ts";
import { NODE_GROUPS, type NodeGroup, nodeGroupsOf, patch } from "./api.ts";
import { owners, stamps, stampsOf, withoutZeroes } from "./fields.ts";
import { labelFields, planLabels, readLabels } from "./labels.ts";
import { awaitBuilt, awaitChange, findBuilt, onceChangeable, removeFully } from "./progress.ts";
import { resize } from "./resize.ts";

const schema = {
  cluster_id: string("The cluster.").required().replaces().local(),
  name: string("A name that is unique in the cluster.").required().replaces(),
  role: string("A word by which pods can select its nodes: by default `worker`, and never `master`.")
    .optional()
    .computed()
    .replaces(),
  node_count: int("The number of nodes.").default(1).check(atLeast(0)),
  min_node_count: int("The fewest nodes that it may be resized to.").optional().computed().check(atLeast(0)),
  max_node_count: int("The most. By default there is no limit.").optional().check(atLeast(0)),
  flavor_id: string("The nodes' flavor, by name or id. By default the cluster's.").optional().computed().replaces(),
  image_id: string("Their image, by name or id. By default the template's.").optional().computed().replaces(),
  docker_volume_size: int("The size in GiB of each node's volume for containers.").optional().computed().replaces(),
  ...labelFields("cluster"),
  project_id: owners.project_id,
  ...stamps,
};

export const nodeGroup: OpenStackResource = openstackResource({
  type: "openstack_containerinfra_nodegroup_v1",
  description: "A further group of workers in a Magnum cluster.",
  schema: schema,
  timeouts: { create: "60m", update: "60m", delete: "60m" },
  derived: { updated_at: "always" },
  import: (id) => ({ cluster_id: partsOf(id).cluster }),

  plan(planning) {
    const { config, planned } = planning;
    // Elsewhere a 0 leaves the value to the cloud.
    if (config.min_node_count === 0) planned.min_node_count = 0;
    planLabels(planning);
  },

  async create(cloud, { values, save }) {
    const { cluster_id, name, node_count } = values;
    const kind = nodeGroupsOf(cluster_id);
    const importIdOf = (id: string): string => `${cluster_id}/${id}`;
    const body = { ...withoutZeroes(toWire(schema, values)), node_count };
    const { uuid } = await cloud.create(kind, body, { needs: [NODE_GROUPS], importIdOf }).catch((error: unknown) => {
      const isTaken = isRefusal(error, 409) && error.reason.includes("already exists");
      throw isTaken ? collision(`The node group ${JSON.stringify(name)}`, importIdOf(name)) : error;
    });
    save({ id: importIdOf(uuid) });
    await awaitBuilt(cloud, kind, uuid);
  },

  async read(cloud, { state, memory }) {
    const { cluster, group } = partsOf(state.id);
    const found = await findBuilt(cloud, nodeGroupsOf(cluster), group);
    if (!found) return null;
    return { ...reportOf(found), id: `${cluster}/${found.uuid}`, labels: readLabels(found, state.labels, memory) };
  },

  async update(cloud, { prior, values, changed }) {
    const { cluster, group } = partsOf(prior.id);
    const { node_count } = values;
    const wanted = { min_node_count: values.min_node_count ?? 0, max_node_count: values.max_node_count || null };
    if (changed.has("node_count")) {
      if (node_count < wanted.min_node_count || node_count > (wanted.max_node_count ?? node_count)) {
        throw new ArgumentError("node_count", "node_count must be from min_node_count to max_node_count.");
      }
      // The count must be within the bounds at every step, so they are widened first.
      await setBounds(cloud, cluster, group, ({ min_node_count, max_node_count }) => ({
        min_node_count: Math.min(min_node_count, node_count),
        max_node_count: max_node_count && Math.max(max_node_count, node_count),
      }));
      await resize(cloud, cluster, group, node_count);
    }
    if (changed.has("min_node_count") || changed.has("max_node_count"))
      await setBounds(cloud, cluster, group, () => wanted);
  },

  delete(cloud, { state }) {
    const { cluster, group } = partsOf(state.id);
    return removeFully(cloud, nodeGroupsOf(cluster), group, [NODE_GROUPS]);
  },
});

const { merge_labels: _, flavor_id, image_id, ...nodeGroupFields } = computedOnly(schema);

export const nodeGroupData: OpenStackDataSource = openstackDataSource({
  type: "openstack_containerinfra_nodegroup_v1",
  description: "Finds a node group of a cluster.",
  schema: {
    ...nodeGroupFields,
    id,
    cluster_id: string("The cluster.").required(),
    name: string("Its name or id, which must be set. A cluster starts with `default-master` and `default-worker`.")
      .optional()
      .computed(),
    flavor: flavor_id,
    image: image_id,
  },
  async read(cloud, { config }) {
    if (!config.name) throw new ArgumentError("name", "Set name, as every cluster has several node groups.");
    const found = await cloud.get(nodeGroupsOf(config.cluster_id), config.name, { needs: [NODE_GROUPS] });
    const { flavor_id: flavor, image_id: image, ...report } = reportOf(found);
    return { ...report, id: found.uuid, name: config.name, flavor, image };
  },
});

function reportOf(found: NodeGroup): Report<Values<typeof schema>> {
  // Magnum always shows `merge_labels` as false.
  const { merge_labels: _, ...report } = fromWire(schema, found);
  return { ...report, ...stampsOf(found) };
}

function partsOf(id: string): { cluster: string; group: string } {
  const [, cluster, group] = /^([^/]+)\/([^/]+)$/.exec(id) ?? [];
  if (!cluster || !group)
    throw new Error(`The id must be <cluster_id>/<node group's id or name>, not ${JSON.stringify(id)}.`);
  return { cluster, group };
}

type Bounds = { min_node_count: number; max_node_count: number | null };

function boundsOf({ min_node_count = 0, max_node_count }: NodeGroup): Bounds {
  return { min_node_count, max_node_count: max_node_count || null };
}

async function setBounds(cloud: Cloud, cluster: string, group: string, choose: (now: Bounds) => Bounds): Promise<void> {
  const kind = nodeGroupsOf(cluster);
  const before = await onceChangeable(cloud, kind, group);
  const wanted = choose(boundsOf(before));
  const shows = (found: NodeGroup): boolean => isDeepStrictEqual(boundsOf(found), wanted);
  if (shows(before)) return;
  await patch(cloud, kind, group, wanted, [NODE_GROUPS]);
  await awaitChange(cloud, kind, before, shows);
}
