import { expect } from "vitest";
import type { Case } from "../../support/case.ts";

const hcl = `
data "nutanix_cluster" "a" {
  name = "cluster-a"
}
data "nutanix_cluster_v2" "a" {
  ext_id = data.nutanix_cluster.a.metadata.uuid
}
data "nutanix_clusters" "all" {}
data "nutanix_clusters_v2" "a" {
  filter = "name eq 'cluster-a'"
}
data "nutanix_hosts" "all" {}
data "nutanix_hosts_v2" "a" {
  filter   = "cluster/uuid eq '\${data.nutanix_cluster.a.id}'"
  order_by = "hostName"
}
data "nutanix_host" "first" {
  host_id = data.nutanix_hosts_v2.a.host_entities[0].ext_id
}
data "nutanix_host_v2" "first" {
  ext_id         = data.nutanix_host.first.id
  cluster_ext_id = data.nutanix_host.first.cluster_reference.uuid
}
data "nutanix_project" "default" {
  project_name = "default"
}
data "nutanix_project" "again" {
  project_id = data.nutanix_project.default.id
}

# The runner needs something to import and destroy.
resource "nutanix_category_v2" "cluster" {
  key   = var.name
  value = data.nutanix_cluster_v2.a.name
}
`;

export const nutanixClusters: Case = {
  name: "clusters, hosts and projects",
  steps: [
    {
      name: "are the same in both generations",
      hcl,
      async check({ api, state }) {
        const { id } = state("data.cluster.a");
        const cluster = await api.get(`clustermgmt/config/clusters/${id}`);
        const hostIds = cluster.nodes.nodeList.map(({ nodeUuid }) => nodeUuid).sort();
        expect(cluster.name).toBe("cluster-a");
        expect(state("data.cluster.a").service_list).toEqual(["AOS"]);
        expect(state("data.cluster_v2.a").config).toMatchObject([{ cluster_function: ["AOS"] }]);
        expect(state("data.clusters_v2.a").cluster_entities).toMatchObject([{ ext_id: id }]);
        expect(state("data.clusters.all").entities.map(({ name }) => name)).toContain("cluster-b");

        const hosts = state("data.hosts_v2.a").host_entities;
        expect(hosts.map(({ ext_id }) => ext_id).sort()).toEqual(hostIds);
        expect(state("data.hosts.all").entities.map(({ metadata }) => metadata.uuid)).toEqual(
          expect.arrayContaining(hostIds),
        );
        const [v3, v4] = [state("data.host.first"), state("data.host_v2.first")];
        expect(v4).toMatchObject({
          ...hosts[0],
          host_name: v3.name,
          memory_size_bytes: v3.memory_capacity_mib * 2 ** 20,
        });
        expect(v3.hypervisor.ip).toBe(v4.hypervisor[0].external_address[0].ipv4[0].value);

        expect(state("data.project.again").metadata).toEqual(state("data.project.default").metadata);
        expect(state("data.project.again")).toMatchObject({ name: "default", is_default: true });
      },
    },
  ],
};
