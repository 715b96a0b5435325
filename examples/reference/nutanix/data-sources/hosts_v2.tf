data "nutanix_cluster" "main" {
  name = "cluster-a"
}

data "nutanix_hosts_v2" "main" {
  filter = "cluster/uuid eq '${data.nutanix_cluster.main.id}'"
}

output "host_ids" {
  value = { for host in data.nutanix_hosts_v2.main.host_entities : host.host_name => host.ext_id }
}
