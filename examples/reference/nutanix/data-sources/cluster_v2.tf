data "nutanix_cluster" "main" {
  name = "cluster-a"
}

data "nutanix_cluster_v2" "main" {
  ext_id = data.nutanix_cluster.main.id
}

output "host_ids" {
  value = data.nutanix_cluster_v2.main.nodes[0].node_list[*].node_uuid
}
