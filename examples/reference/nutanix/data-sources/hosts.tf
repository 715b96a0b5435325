data "nutanix_hosts" "all" {}

output "host_names" {
  value = data.nutanix_hosts.all.entities[*].name
}
