import { nodeImage } from "../../../cases/container-infra.case.ts";

const template = async ({ api }) => ({ name: "k8s", coe: "kubernetes", image: await nodeImage(api, "nodes") });
const templateId = async (cloud) => cloud.idOf("containerinfra_clustertemplate_v1", await template(cloud));

export const entries = [
  {
    type: "containerinfra_clustertemplate_v1",
    setUp: async (cloud) => ({
      config: { ...(await template(cloud)), no_proxy: "localhost" },
      edits: [{ name: "b", no_proxy: null, labels: { a: "1" } }],
      objects: "magnum/clustertemplates",
    }),
  },
  {
    type: "containerinfra_cluster_v1",
    isProvable: false,
    setUp: async (cloud) => ({
      config: { name: "web", cluster_template_id: await templateId(cloud) },
      edits: [{ node_count: 2, cluster_template_id: await templateId(cloud) }],
      objects: "magnum/clusters",
    }),
  },
  {
    type: "containerinfra_nodegroup_v1",
    async setUp(cloud) {
      const cluster_id = await cloud.idOf("containerinfra_cluster_v1", {
        cluster_template_id: await templateId(cloud),
      });
      return {
        config: { cluster_id, name: "extra", max_node_count: 1 },
        edits: [{ node_count: 2, min_node_count: 2, max_node_count: 3 }],
        objects: `magnum/clusters/${cluster_id}/nodegroups`,
      };
    },
  },
];
