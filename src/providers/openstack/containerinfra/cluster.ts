import {
  bool,
  computedOnly,
  fromWire,
  int,
  list,
  map,
  type Report,
  string,
  toWire,
  type Values,
} from "../../../sdk/index.ts";
import { atLeast, isUuid } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import {
  type OpenStackDataSource,
  type OpenStackResource,
  openstackDataSource,
  openstackResource,
} from "../declare.ts";
import { id } from "../search.ts";
import { type Cluster, clusters, NODE_GROUPS, type NodeGroup, needsOfCount, nodeGroupsOf, templates } from "./api.ts";
import { flavorsFrom, nameToFind, owners, stamps, stampsOf, withoutZeroes } from "./fields.ts";
import { issueKubeconfig } from "./kubeconfig.ts";
import { labelFields, planLabels, readLabels } from "./labels.ts";
import { awaitBuilt, awaitChange, findBuilt, onceChangeable, removeFully } from "./progress.ts";
import { resize } from "./resize.ts";

const fixedText = (description: string) => string(description).optional().computed().replaces();
const fixedFlag = (description: string) =>
  bool(`${description} By default as in the template.`).optional().computed().replaces();

const schema = {
  name: fixedText("A name, which need not be unique. Magnum makes one up if it is left out."),
  cluster_template_id: string(
    "The template, by id or name. A change upgrades the cluster, if its driver can.",
  ).required(),
  node_count: int("The number of nodes in the default worker group.").default(1).check(atLeast(0)),
  master_count: int("The number of control plane nodes. A change resizes the cluster, if its driver can.")
    .optional()
    .computed(),
  flavor: fixedText("The workers' flavor; `OS_MAGNUM_FLAVOR`, or else the template's, if not set.").wire("flavor_id"),
  master_flavor: fixedText(
    "The control plane's flavor; `OS_MAGNUM_MASTER_FLAVOR`, or else the template's, if not set.",
  ).wire("master_flavor_id"),
  keypair: fixedText("The name of the nodes' key pair, in place of the template's."),
  docker_volume_size: int("The size in GiB of each node's volume for containers, in place of the template's.")
    .optional()
    .computed()
    .replaces(),
  fixed_network: fixedText("The nodes' network, in place of the template's."),
  fixed_subnet: fixedText("Their subnet, in place of the template's."),
  floating_ip_enabled: fixedFlag("Whether nodes get floating IPs."),
  master_lb_enabled: fixedFlag("Whether the control plane gets a load balancer."),
  discovery_url: fixedText("Where the members of etcd find each other."),
  create_timeout: int(
    "The minutes that Magnum allows for the build, if it is to set a limit. A later change is only recorded.",
  )
    .optional()
    .computed(),
  ...labelFields("template"),

  api_address: string("The URL of the Kubernetes API.").computed(),
  kubeconfig: map(
    string(),
    "An administrator's access: `host`, `cluster_ca_certificate`, `client_certificate`, `client_key`, and the whole file as `raw_config`. It is stored in state, unencrypted.",
  )
    .computed()
    .sensitive()
    .local(),
  master_addresses: list(string(), "The addresses of the control plane's nodes.").computed(),
  node_addresses: list(string(), "The addresses of the workers of all node groups.").computed(),
  coe_version: string("The version of Kubernetes.").computed(),
  container_version: string("The version of the container runtime.").computed(),
  stack_id: string("The driver's id for the cluster, such as that of a Heat stack.").computed(),
  ...owners,
  ...stamps,
};

export const cluster: OpenStackResource = openstackResource({
  type: "openstack_containerinfra_cluster_v1",
  description: "A Kubernetes cluster that Magnum builds from a template. Deleting it also deletes its node groups.",
  schema: schema,
  timeouts: { create: "60m", update: "60m", delete: "60m" },
  derived: {
    updated_at: "always",
    labels: ["cluster_template_id"],
    coe_version: ["cluster_template_id"],
    container_version: ["cluster_template_id"],
    node_addresses: "always",
    master_addresses: ["cluster_template_id", "master_count"],
  },
  plan: planLabels,

  async create(cloud, { values, save }) {
    const template = values.cluster_template_id;
    const body = {
      ...withoutZeroes(toWire(schema, { ...values, ...flavorsFrom(cloud, values) })),
      // Magnum 2025.1 finds no template by its name here.
      cluster_template_id: isUuid(template) ? template : (await cloud.get(templates, template)).uuid,
      node_count: values.node_count,
      // Left out, it would be 60.
      create_timeout: values.create_timeout || null,
    };
    const { uuid } = await cloud.create(clusters, body, { needs: needsOfCount(values.node_count) });
    save({ id: uuid });
    await awaitBuilt(cloud, clusters, uuid);
  },

  async read(cloud, { state, imported, memory, warn }) {
    const found = await findBuilt(cloud, clusters, state.id);
    if (!found) return null;
    const groups = await defaultGroups(cloud, found.uuid);
    return {
      ...reportOf(found),
      node_count: groups ? groups.workers?.node_count : found.node_count,
      labels: readLabels(found, state.labels, memory),
      ...(state.create_timeout && { create_timeout: undefined }),
      ...(!imported &&
        (await isNameOfTemplate(cloud, state.cluster_template_id, found)) && { cluster_template_id: undefined }),
      // It is made once, so that whatever was configured with it stays as it is.
      kubeconfig: state.kubeconfig?.client_key ? undefined : ((await issueKubeconfig(cloud, found, warn)) ?? {}),
    };
  },

  async update(cloud, { prior: { id }, values, changed }) {
    if (changed.has("cluster_template_id")) await upgrade(cloud, id, values.cluster_template_id);
    if (changed.has("master_count") && values.master_count) {
      const masters = (await defaultGroups(cloud, id))?.masters;
      if (!masters)
        throw new Error("This cloud cannot resize a control plane. To replace the cluster, plan with -replace.");
      await resize(cloud, id, masters.uuid, values.master_count);
    }
    if (changed.has("node_count"))
      await resize(cloud, id, (await defaultGroups(cloud, id))?.workers?.uuid, values.node_count);
  },

  delete: (cloud, { state }) => removeFully(cloud, clusters, state.id),
});

const { merge_labels: _, ...clusterFields } = computedOnly(schema);

export const clusterData: OpenStackDataSource = openstackDataSource({
  type: "openstack_containerinfra_cluster_v1",
  description: "Finds a cluster. Every read signs a new key for `kubeconfig`.",
  schema: {
    ...clusterFields,
    id,
    name: nameToFind,
    node_count: int("The number of workers in all its node groups.").computed(),
  },
  async read(cloud, { config, warn }) {
    const found = await cloud.get(clusters, config.name);
    return {
      ...reportOf(found),
      name: config.name,
      kubeconfig: (await issueKubeconfig(cloud, found, warn)) ?? {},
    };
  },
});

function reportOf(found: Cluster): Report<Values<typeof schema> & { id: string }> {
  // Magnum always shows `merge_labels` as false.
  const { merge_labels: _, ...report } = fromWire(schema, found);
  return { ...report, ...stampsOf(found), id: found.uuid };
}

/** The two node groups that a cluster is made with, or `undefined` on a cloud from before node groups. */
async function defaultGroups(
  cloud: Cloud,
  id: string,
): Promise<{ masters?: NodeGroup; workers?: NodeGroup } | undefined> {
  if (!(await cloud.supports(clusters.service, NODE_GROUPS.microversion))) return undefined;
  const groups = (await cloud.list(nodeGroupsOf(id))).filter(({ is_default }) => is_default);
  return {
    masters: groups.find(({ role }) => role === "master"),
    workers: groups.find(({ role }) => role !== "master"),
  };
}

async function isNameOfTemplate(cloud: Cloud, given: string, { cluster_template_id }: Cluster): Promise<boolean> {
  if (isUuid(given) || !cluster_template_id) return false;
  return (await cloud.find(templates, cluster_template_id))?.name === given;
}

async function upgrade(cloud: Cloud, id: string, template: string): Promise<void> {
  const { uuid } = await cloud.get(templates, template);
  const hasTemplate = ({ cluster_template_id }: Cluster): boolean => cluster_template_id === uuid;
  const before = await onceChangeable(cloud, clusters, id);
  if (hasTemplate(before)) return;
  await cloud.call(clusters.service, {
    method: "POST",
    path: [...clusters.path, id, "actions", "upgrade"],
    body: { cluster_template: uuid, max_batch_size: 1 },
    needs: [{ microversion: "1.8", feature: "An upgrade" }],
    async tookEffect(looking) {
      const now = await looking.get(clusters, id);
      return hasTemplate(now) || now.status === "UPDATE_IN_PROGRESS";
    },
  });
  await awaitChange(cloud, clusters, before, hasTemplate);
}
