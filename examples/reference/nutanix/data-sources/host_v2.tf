data "nutanix_hosts_v2" "first" {
  limit = 1
}

data "nutanix_host_v2" "first" {
  ext_id         = data.nutanix_hosts_v2.first.host_entities[0].ext_id
  cluster_ext_id = data.nutanix_hosts_v2.first.host_entities[0].cluster_ext_id
}

output "memory_bytes" {
  value = data.nutanix_host_v2.first.memory_size_bytes
}
