data "nutanix_hosts" "all" {}

data "nutanix_host" "first" {
  host_id = data.nutanix_hosts.all.entities[0].metadata.uuid
}

output "cluster_id" {
  value = data.nutanix_host.first.cluster_reference.uuid
}
