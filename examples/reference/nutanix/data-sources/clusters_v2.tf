data "nutanix_clusters_v2" "main" {
  filter = "name eq 'cluster-a'"
}

output "cluster_id" {
  value = one(data.nutanix_clusters_v2.main.cluster_entities).ext_id
}
