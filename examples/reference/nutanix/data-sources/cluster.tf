data "nutanix_cluster" "main" {
  name = "cluster-a"
}

output "cluster_id" {
  value = data.nutanix_cluster.main.id
}
