import { under } from "./under.ts";

export const containerInfra = {
  openstack_containerinfra_nodegroup_v1: { path: ({ id }) => `magnum/clusters/${id.replace("/", "/nodegroups/")}` },
  openstack_containerinfra_cluster_v1: under("magnum/clusters"),
  openstack_containerinfra_clustertemplate_v1: under("magnum/clustertemplates"),
};
