data "nutanix_clusters" "all" {}

output "clusters_that_run_vms" {
  value = [for cluster in data.nutanix_clusters.all.entities : cluster.name if contains(cluster.service_list, "AOS")]
}
